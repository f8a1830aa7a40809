package dev.tvec.opencl;

import dev.tvec.spi.Instruction;
import dev.tvec.spi.Kernel;
import dev.tvec.spi.LaneType;
import dev.tvec.spi.Value;
import dev.tvec.vip.Instructions;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Prints a grid kernel as OpenCL C. Each scalar argument arrives as 64 bits, and the first is the
 * number of items.
 */
final class OpenClPrinter {
  static final String ENTRY = "tvec";

  private final StringBuilder text = new StringBuilder();
  private int depth;

  private OpenClPrinter() {}

  static String print(Kernel kernel) {
    List<Instruction> all = Instructions.flatten(kernel.body());
    OpenClPrinter printer = new OpenClPrinter();
    printer.line("#pragma OPENCL FP_CONTRACT OFF");
    if (all.stream()
        .flatMap(each -> Instructions.results(each).stream())
        .anyMatch(value -> value.type() == LaneType.F64)) {
      printer.line("#pragma OPENCL EXTENSION cl_khr_fp64 : enable");
    }
    Set<Integer> written = new HashSet<>(Set.of(0));
    for (Instruction instruction : all) {
      if (instruction instanceof Instruction.Store store) {
        written.add(store.buffer());
      }
    }
    List<String> parameters = new ArrayList<>();
    for (LaneType type : kernel.buffers()) {
      int number = parameters.size();
      parameters.add(
          "global %s%s *restrict b%d"
              .formatted(
                  written.contains(number) ? "" : "const ",
                  type == LaneType.BOOL ? "uchar" : OpenClOperators.nameOf(type),
                  number));
    }
    IntStream.range(0, kernel.parameters().size()).forEach(i -> parameters.add("long a" + i));
    printer.block(
        "kernel void " + ENTRY + "(" + String.join(", ", parameters) + ")",
        () -> {
          printer.line("if (get_global_id(0) >= a0) return;");
          kernel.body().forEach(printer::print);
        });
    return printer.text.toString();
  }

  private void print(Instruction instruction) {
    switch (instruction) {
      case Instruction.Constant it ->
          define(
              it.result(),
              OpenClOperators.decode(
                  it.result().type(), "0x" + Long.toHexString(it.bits()) + "UL"));
      case Instruction.Argument it ->
          define(
              it.result(),
              it.index() == 0
                  ? "get_global_id(0)"
                  : OpenClOperators.decode(it.result().type(), "a" + it.index()));
      case Instruction.Compute it -> define(it.result(), OpenClOperators.of(it));
      case Instruction.Load it -> define(it.result(), element(it.buffer(), it.offset()));
      case Instruction.Store it ->
          line(element(it.buffer(), it.offset()) + " = " + name(it.value()) + ";");
      case Instruction.Patch it -> {
        line("if (" + name(it.rare()) + ") b0[0] = 1;");
        define(it.result(), name(it.usual()));
      }
      case Instruction.When it ->
          block("if (" + name(it.condition()) + ")", () -> it.body().forEach(this::print));
      case Instruction.Repeat it -> repeat(it);
      case Instruction.Length _,
          Instruction.Position _,
          Instruction.Gather _,
          Instruction.Reduce _,
          Instruction.Check _,
          Instruction.Compress _,
          Instruction.PrefixSum _,
          Instruction.Copy _,
          Instruction.Transpose _,
          Instruction.Lanes _ ->
          throw new IllegalArgumentException("a grid kernel has no " + instruction);
    }
  }

  private void repeat(Instruction.Repeat loop) {
    loop.carried().forEach(each -> define(each.variable(), name(each.initial())));
    String counter = name(loop.counter());
    block(
        "for (%s %s = %s; %s < %s; %s++)"
            .formatted(
                OpenClOperators.nameOf(loop.counter().type()),
                counter,
                name(loop.from()),
                counter,
                name(loop.to()),
                counter),
        () -> {
          loop.body().forEach(this::print);
          // The variables change all at once, and the condition may be one of them.
          if (loop.proceed() != null) {
            line("bool proceed = " + name(loop.proceed()) + ";");
          }
          loop.carried()
              .forEach(
                  each ->
                      line(
                          OpenClOperators.nameOf(each.next().type())
                              + " n"
                              + each.variable().id()
                              + " = "
                              + name(each.next())
                              + ";"));
          loop.carried()
              .forEach(each -> line(name(each.variable()) + " = n" + each.variable().id() + ";"));
          if (loop.proceed() != null) {
            line("if (!proceed) break;");
          }
        });
  }

  private static String name(Value value) {
    return OpenClOperators.nameOf(value);
  }

  private static String element(int buffer, Value offset) {
    return "b" + buffer + "[" + name(offset) + "]";
  }

  private void define(Value value, String expression) {
    line(OpenClOperators.nameOf(value.type()) + " " + name(value) + " = " + expression + ";");
  }

  private void block(String head, Runnable body) {
    line(head + " {");
    depth++;
    body.run();
    depth--;
    line("}");
  }

  private void line(String line) {
    text.repeat("  ", depth).append(line).append('\n');
  }
}
