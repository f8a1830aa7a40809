package dev.tvec.vip;

import dev.tvec.spi.Instruction;
import dev.tvec.spi.Instruction.Carried;
import dev.tvec.spi.Kernel;
import dev.tvec.spi.LaneType;
import dev.tvec.spi.Value;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;

/** Writes a kernel for people. Varying values are named {@code v1}, uniform ones {@code u1}. */
public final class KernelPrinter {
  private final StringBuilder text = new StringBuilder();
  private final Kernel kernel;
  private int depth;

  private KernelPrinter(Kernel kernel) {
    this.kernel = kernel;
  }

  /** {@return the kernel, one instruction on each line} */
  public static String print(Kernel kernel) {
    StringJoiner buffers = new StringJoiner(", ", "(", ")");
    for (int index = 0; index < kernel.buffers().size(); index++) {
      buffers.add("b" + index + ": " + kernel.buffers().get(index) + "[]");
    }
    KernelPrinter printer = new KernelPrinter(kernel);
    printer.block("kernel \"" + kernel.name() + "\" " + buffers, kernel.body(), List.of());
    return printer.text.toString();
  }

  static String name(Value value) {
    return (value.varying() ? "v" : "u") + value.id();
  }

  private void block(String header, List<Instruction> body, List<String> ending) {
    line(header + " {");
    depth++;
    body.forEach(this::instruction);
    ending.forEach(this::line);
    depth--;
    line("}");
  }

  private void instruction(Instruction instruction) {
    switch (instruction) {
      case Instruction.Constant constant ->
          define(constant.result(), literal(constant.result().type(), constant.bits()));
      case Instruction.Argument argument -> define(argument.result(), argument(argument.index()));
      case Instruction.Compute compute ->
          define(
              compute.result(),
              compute.opcode().name().toLowerCase(Locale.ROOT) + " " + names(compute.operands()));
      case Instruction.Patch patch ->
          define(
              patch.result(),
              "patch %s ? routine(%s) : %s"
                  .formatted(
                      name(patch.rare()),
                      names(List.of(patch.first(), patch.second())),
                      name(patch.usual())));
      case Instruction.Load load ->
          define(load.result(), "load " + element(load.buffer(), load.offset()));
      case Instruction.Store store ->
          line("store " + element(store.buffer(), store.offset()) + ", " + name(store.value()));
      case Instruction.Length length -> define(length.result(), "length b" + length.buffer());
      case Instruction.Position position -> define(position.result(), "position");
      case Instruction.Gather gather ->
          define(gather.result(), "gather " + element(gather.buffer(), gather.index()));
      case Instruction.Reduce reduce ->
          define(
              reduce.result(),
              "reduce "
                  + reduce.opcode().name().toLowerCase(Locale.ROOT)
                  + " "
                  + name(reduce.value()));
      case Instruction.Check check ->
          line(
              "fault where %s: %s at %s by %s in round %s, into b%s[%s]"
                  .formatted(
                      name(check.bad()),
                      name(check.value()),
                      name(check.origin()),
                      name(check.stride()),
                      name(check.round()),
                      check.report(),
                      check.place()));
      case Instruction.Compress compress ->
          define(
              compress.result(),
              "compress %s of %s where %s into b%s"
                  .formatted(
                      name(compress.count()),
                      element(compress.source(), compress.sourceOffset()),
                      element(compress.mask(), compress.maskOffset()),
                      compress.target()));
      case Instruction.PrefixSum sum ->
          line(
              "prefix sum %s of %s into %s"
                  .formatted(
                      name(sum.count()),
                      element(sum.source(), sum.sourceOffset()),
                      element(sum.target(), sum.targetOffset())));
      case Instruction.Copy copy ->
          line(
              "copy %s of %s by %s into %s%s"
                  .formatted(
                      name(copy.count()),
                      element(copy.source(), copy.sourceOffset()),
                      copy.step(),
                      element(copy.target(), copy.targetOffset()),
                      copy.ways() == 1
                          ? ""
                          : ", " + copy.ways() + " ways " + name(copy.gap()) + " apart"));
      case Instruction.Transpose it ->
          line(
              "transpose %s rows of %s, %s apart, into %s rows of %s, %s apart"
                  .formatted(
                      name(it.columns()),
                      element(it.source(), it.sourceOffset()),
                      name(it.sourceGap()),
                      name(it.rows()),
                      element(it.target(), it.targetOffset()),
                      name(it.targetGap())));
      case Instruction.Lanes lanes ->
          block(
              "lanes " + name(lanes.count()) + (lanes.repeatable() ? " repeatable" : ""),
              lanes.body(),
              List.of());
      case Instruction.When when -> block("when " + name(when.condition()), when.body(), List.of());
      case Instruction.Repeat repeat -> repeat(repeat);
    }
  }

  private void repeat(Instruction.Repeat repeat) {
    StringJoiner initial = new StringJoiner(", ", " with ", "").setEmptyValue("");
    StringJoiner next = new StringJoiner(", ", "next ", "").setEmptyValue("");
    for (Carried carried : repeat.carried()) {
      Value variable = carried.variable();
      initial.add(name(variable) + ": " + variable.type() + " = " + name(carried.initial()));
      next.add(name(variable) + " = " + name(carried.next()));
    }
    Value proceed = repeat.proceed();
    block(
        "repeat %s from %s below %s%s"
            .formatted(name(repeat.counter()), name(repeat.from()), name(repeat.to()), initial),
        repeat.body(),
        List.of(next.toString(), proceed == null ? "" : "while any " + name(proceed)));
  }

  private String argument(int index) {
    // The verifier's messages print kernels that are not well formed.
    if (index < 0 || index >= kernel.parameters().size()) {
      return "argument " + index;
    }
    Kernel.Parameter parameter = kernel.parameters().get(index);
    return "argument " + index + "  // samples " + parameter.least() + ".." + parameter.greatest();
  }

  private static String literal(LaneType type, long bits) {
    return switch (type) {
      case BOOL -> Boolean.toString(bits != 0);
      case I8, I16, I32, I64 -> Long.toString(bits);
      case F32 -> Float.toString(Float.intBitsToFloat((int) bits));
      case F64 -> Double.toString(Double.longBitsToDouble(bits));
    };
  }

  private static String element(int buffer, Value offset) {
    return "b" + buffer + "[" + name(offset) + "]";
  }

  private static String names(List<Value> values) {
    return String.join(", ", values.stream().map(KernelPrinter::name).toList());
  }

  private void define(Value result, String expression) {
    line(name(result) + ": " + result.type() + " = " + expression);
  }

  private void line(String line) {
    if (!line.isEmpty()) {
      text.repeat("  ", depth).append(line).append('\n');
    }
  }
}
