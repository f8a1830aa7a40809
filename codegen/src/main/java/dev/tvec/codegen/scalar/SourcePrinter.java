package dev.tvec.codegen.scalar;

import static dev.tvec.codegen.scalar.Expressions.name;
import static dev.tvec.codegen.scalar.Expressions.typeName;

import dev.tvec.codegen.GeneratedClass;
import dev.tvec.codegen.Spills;
import dev.tvec.spi.Instruction;
import dev.tvec.spi.Instruction.Argument;
import dev.tvec.spi.Instruction.Carried;
import dev.tvec.spi.Instruction.Check;
import dev.tvec.spi.Instruction.Compress;
import dev.tvec.spi.Instruction.Compute;
import dev.tvec.spi.Instruction.Constant;
import dev.tvec.spi.Instruction.Copy;
import dev.tvec.spi.Instruction.Gather;
import dev.tvec.spi.Instruction.Lanes;
import dev.tvec.spi.Instruction.Length;
import dev.tvec.spi.Instruction.Load;
import dev.tvec.spi.Instruction.Patch;
import dev.tvec.spi.Instruction.Position;
import dev.tvec.spi.Instruction.PrefixSum;
import dev.tvec.spi.Instruction.Reduce;
import dev.tvec.spi.Instruction.Repeat;
import dev.tvec.spi.Instruction.Store;
import dev.tvec.spi.Instruction.Transpose;
import dev.tvec.spi.Instruction.When;
import dev.tvec.spi.Kernel;
import dev.tvec.spi.LaneType;
import dev.tvec.spi.Opcode;
import dev.tvec.spi.Value;
import dev.tvec.vip.Faults;
import dev.tvec.vip.Instructions;
import dev.tvec.vip.PrefixSums;
import dev.tvec.vip.Totals;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.DoubleBinaryOperator;
import org.jspecify.annotations.Nullable;

/** Prints a kernel as Java, with a local for each value, named as in the VIP listing. */
final class SourcePrinter {
  /** C2 neither unrolls nor vectorises a longer loop. */
  private static final int GREATEST_VECTORISED_BODY = 40;

  private final StringBuilder text = new StringBuilder();
  private final List<DoubleBinaryOperator> routines = new ArrayList<>();
  private int depth;
  private boolean insideLanes;
  private List<Reduce> reductions = List.of();

  /** If present, it stands for the offset of every varying load and store. */
  private @Nullable Value commonOffset;

  private SourcePrinter() {}

  static Source print(Kernel kernel) {
    SourcePrinter printer = new SourcePrinter();
    printer.braces(
        "public void run(Object[] buffers, long[] scalars)",
        () -> {
          for (int i = 0; i < kernel.buffers().size(); i++) {
            String array = typeName(kernel.buffers().get(i)) + "[]";
            printer.line(array + " b" + i + " = (" + array + ") buffers[" + i + "];");
          }
          printer.print(kernel.body());
        });
    String className = GeneratedClass.nameFor(SourcePrinter.class, kernel);
    return new Source(className, printer.text.toString(), printer.routines);
  }

  private void print(List<Instruction> block) {
    for (Instruction instruction : block) {
      switch (instruction) {
        case Constant(Value result, long bits) ->
            define(result, Expressions.literal(result.type(), bits));
        case Argument(Value result, int index) ->
            define(result, Expressions.decode(result.type(), "scalars[" + index + "]"));
        case Compute compute -> define(compute.result(), Expressions.of(compute));
        case Patch patch -> patch(patch);
        case Load(Value result, int buffer, Value offset) ->
            define(result, element(buffer, offset, result.varying()));
        case Store(int buffer, Value offset, Value value) ->
            line(element(buffer, offset, insideLanes) + " = " + name(value) + ";");
        case Length(Value result, int buffer) -> define(result, "b" + buffer + ".length");
        case Position(Value result) -> define(result, "i");
        case Gather(Value result, int buffer, Value index) ->
            define(result, element(buffer, index, false));
        case Reduce reduce -> reduce(reduce);
        case Check check -> check(check);
        case Compress compress -> compress(compress);
        case PrefixSum(int target, Value to, int source, Value from, Value count) ->
            line(
                "%s.write(b%s, %s, b%s, %s, %s);"
                    .formatted(
                        PrefixSums.class.getName(),
                        target,
                        name(to),
                        source,
                        name(from),
                        name(count)));
        case Copy copy -> copy(copy);
        case Transpose transpose -> transpose(transpose);
        case Lanes lanes -> lanes(lanes);
        case Repeat repeat -> repeat(repeat);
        case When(Value condition, List<Instruction> body) ->
            braces("if (" + name(condition) + ")", () -> print(body));
      }
    }
  }

  private String element(int buffer, Value offset, boolean varying) {
    String index =
        varying ? name(commonOffset == null ? offset : commonOffset) + " + i" : name(offset);
    return "b" + buffer + "[" + index + "]";
  }

  private void patch(Patch patch) {
    StringJoiner call =
        new StringJoiner(", ", "routines[" + routines.size() + "].applyAsDouble(", ")");
    routines.add(patch.routine());
    for (Value operand : List.of(patch.first(), patch.second())) {
      call.add(Expressions.convert(operand.type(), LaneType.F64, name(operand)));
    }
    String answer = Expressions.convert(LaneType.F64, patch.result().type(), call.toString());
    define(patch.result(), name(patch.rare()) + " ? " + answer + " : " + name(patch.usual()));
  }

  private int totalsOf(Reduce reduce) {
    return Spills.totalsOf(reductions.indexOf(reduce));
  }

  private void startTotals(Reduce reduce, Value count) {
    LaneType type = reduce.result().type();
    String result = name(reduce.result());
    define(reduce.result(), Expressions.literal(type, Totals.identity(reduce.opcode(), type)));
    if (Totals.rounds(reduce)) {
      String array = typeName(type) + "[]";
      line(
          "%s %sTotals = (%s) %s.of(%s);"
              .formatted(array, result, array, Spills.class.getName(), type.ordinal()));
      line("int %sMask = %s.mask(%s);".formatted(result, Totals.class.getName(), name(count)));
      int first = totalsOf(reduce);
      line(
          "java.util.Arrays.fill(%sTotals, %s, %s, %s);"
              .formatted(result, first, first + Reduce.WIDTH, result));
    }
  }

  private void reduce(Reduce reduce) {
    Value result = reduce.result();
    String total =
        "%sTotals[%s + (i & %sMask)]".formatted(name(result), totalsOf(reduce), name(result));
    String next =
        Expressions.of(new Compute(result, reduce.opcode(), List.of(result, reduce.value())));
    if (Totals.rounds(reduce)) {
      line(name(result) + " = " + total + ";");
    }
    line((Totals.rounds(reduce) ? total : name(result)) + " = " + next + ";");
  }

  private void finishTotals(Reduce reduce) {
    if (Totals.rounds(reduce)) {
      String result = name(reduce.result());
      line(
          "%s.finish(%s.%s, %sTotals, %s);"
              .formatted(
                  Totals.class.getName(),
                  Opcode.class.getName(),
                  reduce.opcode(),
                  result,
                  totalsOf(reduce)));
      line("%s = %sTotals[%s];".formatted(result, result, totalsOf(reduce)));
    }
  }

  private void check(Check check) {
    String element =
        name(check.origin()) + (insideLanes ? " + (long) i * " + name(check.stride()) : "");
    line(
        "if (%s) %s.note(b%s, %s, %s, %s, (long) %s);"
            .formatted(
                name(check.bad()),
                Faults.class.getName(),
                check.report(),
                check.place(),
                name(check.round()),
                element,
                name(check.value())));
  }

  private void compress(Compress compress) {
    String kept = name(compress.result());
    define(compress.result(), "0");
    eachPosition(
        compress.count(),
        () -> {
          line("boolean keep = " + element(compress.mask(), compress.maskOffset(), true) + ";");
          String source = element(compress.source(), compress.sourceOffset(), true);
          line("b" + compress.target() + "[" + kept + "] = " + source + ";");
          line(kept + " += keep ? 1 : 0;");
        });
  }

  private void copy(Copy copy) {
    braces(
        "for (int i = 0; i < " + name(copy.count()) + "; i++)",
        () -> {
          for (int way = 0; way < copy.ways(); way++) {
            String to = name(copy.targetOffset()) + " + " + way + " + i * " + copy.ways();
            String from = name(copy.sourceOffset()) + " + " + way + " * " + name(copy.gap());
            line(
                "b%s[%s] = b%s[%s + i * %s];"
                    .formatted(copy.target(), to, copy.source(), from, copy.step()));
          }
        });
  }

  private void transpose(Transpose it) {
    String to = name(it.targetOffset()) + " + r * " + name(it.targetGap()) + " + c";
    String from = name(it.sourceOffset()) + " + c * " + name(it.sourceGap()) + " + r";
    braces(
        "for (int r = 0; r < " + name(it.rows()) + "; r++)",
        () ->
            braces(
                "for (int c = 0; c < " + name(it.columns()) + "; c++)",
                () -> line("b%s[%s] = b%s[%s];".formatted(it.target(), to, it.source(), from))));
  }

  /**
   * C2 vectorises a loop only if it sees that its arrays, which may be one, share an index. So a
   * short loop gets a second copy for when the offsets turn out equal.
   */
  private void lanes(Lanes lanes) {
    Runnable loop = () -> eachPosition(lanes.count(), () -> print(lanes.body()));
    List<Value> offsets = offsetsIfVectorisable(lanes.body());
    reductions = Instructions.reductions(lanes.body());
    reductions.forEach(reduce -> startTotals(reduce, lanes.count()));
    insideLanes = true;
    if (offsets.size() < 2) {
      loop.run();
    } else {
      StringJoiner equal = new StringJoiner(" && ", "if (", ")");
      for (Value offset : offsets.subList(1, offsets.size())) {
        equal.add(name(offset) + " == " + name(offsets.getFirst()));
      }
      commonOffset = offsets.getFirst();
      braces(equal.toString(), loop);
      commonOffset = null;
      braces("else", loop);
    }
    insideLanes = false;
    reductions.forEach(this::finishTotals);
  }

  private static List<Value> offsetsIfVectorisable(List<Instruction> body) {
    Set<Value> offsets = new LinkedHashSet<>();
    for (Instruction instruction : body) {
      if (instruction instanceof Load load && load.result().varying()) {
        offsets.add(load.offset());
      } else if (instruction instanceof Store store) {
        offsets.add(store.offset());
      } else if (!(instruction instanceof Compute)) {
        return List.of();
      }
    }
    return body.size() <= GREATEST_VECTORISED_BODY && Instructions.inputs(body).containsAll(offsets)
        ? List.copyOf(offsets)
        : List.of();
  }

  private void eachPosition(Value count, Runnable body) {
    braces("for (int i = 0; i < " + name(count) + "; i++)", body);
  }

  private void repeat(Repeat repeat) {
    for (Carried carried : repeat.carried()) {
      define(carried.variable(), name(carried.initial()));
    }
    String counter = name(repeat.counter());
    String start = typeName(repeat.counter().type()) + " " + counter + " = " + name(repeat.from());
    braces(
        "for (" + start + "; " + counter + " < " + name(repeat.to()) + "; " + counter + "++)",
        () -> {
          print(repeat.body());
          endRound(repeat);
        });
  }

  /** The variables change at once, so one that is still to be read is copied first. */
  private void endRound(Repeat repeat) {
    List<Value> read = new ArrayList<>();
    for (Carried carried : repeat.carried()) {
      read.add(carried.next());
    }
    Value proceed = repeat.proceed();
    if (proceed != null) {
      read.add(proceed);
    }
    Map<Value, String> copies = new HashMap<>();
    for (Carried carried : repeat.carried()) {
      Value variable = carried.variable();
      if (read.contains(variable)) {
        String copy = name(variable) + "Before";
        copies.put(variable, copy);
        line(typeName(variable.type()) + " " + copy + " = " + name(variable) + ";");
      }
    }
    for (Carried carried : repeat.carried()) {
      Value next = carried.next();
      line(name(carried.variable()) + " = " + copies.getOrDefault(next, name(next)) + ";");
    }
    if (proceed != null) {
      line("if (!" + copies.getOrDefault(proceed, name(proceed)) + ") break;");
    }
  }

  private void define(Value value, String expression) {
    line(typeName(value.type()) + " " + name(value) + " = " + expression + ";");
  }

  private void braces(String head, Runnable body) {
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
