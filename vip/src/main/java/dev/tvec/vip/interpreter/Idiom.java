package dev.tvec.vip.interpreter;

import dev.tvec.ir.Accuracy;
import dev.tvec.ir.Operator;
import dev.tvec.spi.Instruction;
import dev.tvec.spi.Instruction.Compute;
import dev.tvec.spi.Instruction.Constant;
import dev.tvec.spi.Instruction.Patch;
import dev.tvec.spi.Kernel;
import dev.tvec.spi.LaneType;
import dev.tvec.spi.Opcode;
import dev.tvec.spi.Value;
import dev.tvec.vip.Instructions;
import dev.tvec.vip.KernelBuilder;
import dev.tvec.vip.math.Expansions;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An operator that the interpreter's plain loops do slowly, with a kernel that does it to whole
 * tiles. Once that has generated code, every new kernel can call it.
 */
public final class Idiom {
  /**
   * Most programs come to use these, and their plain loops are slow, at least until C2 has them.
   */
  private static final Set<Operator> COMMON =
      EnumSet.of(
          Operator.SELECT,
          Operator.LT,
          Operator.LE,
          Operator.GT,
          Operator.GE,
          Operator.EQ,
          Operator.MIN,
          Operator.MAX);

  /** The others that take several steps, besides those that approximate. */
  private static final Set<Operator> COMPOUND =
      EnumSet.of(
          Operator.FLOOR,
          Operator.CEIL,
          Operator.RINT,
          Operator.SCALE,
          Operator.ERFC,
          Operator.NORMAL_CDF,
          Operator.NORMAL_QUANTILE,
          Operator.LOG_GAMMA);

  private static final List<Idiom> ALL = list();

  private final Operator operator;
  private final LaneType type;
  private final Kernel kernel;
  private final List<Value> inputs = new ArrayList<>();
  private final List<Value> results = new ArrayList<>();
  private final Map<Value, Instruction> definitions;

  private Idiom(Operator operator, Accuracy accuracy, LaneType type) {
    this.operator = operator;
    this.type = type;
    KernelBuilder builder = new KernelBuilder();
    builder.lanes(
        builder.parameter(LaneType.I32, 1, RegisterFile.TILE),
        false,
        () -> {
          // A tile holds its booleans as integers.
          Value zero = builder.integer(0);
          for (int i = 0; i < operator.arity(); i++) {
            inputs.add(
                operator == Operator.SELECT && i == 0
                    ? builder.compute(
                        Opcode.NE, builder.load(builder.buffer(LaneType.I32), zero), zero)
                    : builder.load(builder.buffer(type), zero));
          }
          Value result = Expansions.emit(builder, operator, accuracy, type, inputs);
          Value stored =
              builder.convert(result, result.type() == LaneType.BOOL ? LaneType.I32 : type);
          builder.store(builder.buffer(stored.type()), zero, stored);
          results.add(result);
        });
    kernel = builder.build("shared " + operator.name().toLowerCase(Locale.ROOT) + " " + type);
    definitions = definitionsIn(kernel);
  }

  /** The longest first, since they contain the others. The first call takes some milliseconds. */
  public static List<Idiom> all() {
    return ALL;
  }

  private static List<Idiom> list() {
    List<Idiom> all = new ArrayList<>();
    for (Operator operator : Operator.values()) {
      for (Accuracy accuracy : Accuracy.values()) {
        if (operator.has(Operator.Trait.APPROXIMATES)
            || (accuracy == Accuracy.STANDARD
                && (COMMON.contains(operator) || COMPOUND.contains(operator)))) {
          all.add(new Idiom(operator, accuracy, LaneType.F32));
          all.add(new Idiom(operator, accuracy, LaneType.F64));
        }
      }
    }
    all.sort(Comparator.comparingInt(idiom -> -idiom.definitions.size()));
    return List.copyOf(all);
  }

  /**
   * This, and the common ones of its type; or none, since a common one alone does not repay them.
   */
  public Stream<Idiom> worthLearning() {
    return COMMON.contains(operator)
        ? Stream.empty()
        : all().stream()
            .filter(it -> it.equals(this) || (it.type == type && COMMON.contains(it.operator)));
  }

  /**
   * Its buffers are the operands and then the result, which may be one of them. Its scalar is the
   * count.
   */
  public Kernel kernel() {
    return kernel;
  }

  static Map<Value, Instruction> definitionsIn(Kernel kernel) {
    Map<Value, Instruction> definitions = new LinkedHashMap<>();
    for (Instruction instruction : Instructions.flatten(kernel.body())) {
      if (instruction instanceof Compute compute) {
        definitions.put(compute.result(), compute);
      } else if (instruction instanceof Patch patch) {
        definitions.put(patch.result(), patch);
      } else if (instruction instanceof Constant constant) {
        definitions.put(constant.result(), constant);
      }
    }
    return definitions;
  }

  /**
   * The operands for which this gives {@code value}, or null. {@code theirs} defines that value.
   */
  @Nullable List<Value> operandsOf(Value value, Map<Value, Instruction> theirs) {
    if (!areAlike(definitions.get(results.getFirst()), theirs.get(value))) {
      return null;
    }
    Map<Value, Value> twins = new HashMap<>();
    return matches(results.getFirst(), value, theirs, twins) && twins.keySet().containsAll(inputs)
        ? inputs.stream().map(twins::get).toList()
        : null;
  }

  private boolean matches(
      Value own, Value other, Map<Value, Instruction> theirs, Map<Value, Value> twins) {
    Value twin = twins.putIfAbsent(own, other);
    if (twin != null) {
      return twin.equals(other);
    }
    if (own.type() != other.type()) {
      return false;
    }
    if (inputs.contains(own)) {
      return true;
    }
    Instruction pattern = definitions.get(own);
    Instruction found = theirs.get(other);
    if (pattern == null || found == null || !areAlike(pattern, found)) {
      return false;
    }
    List<Value> operands = Instructions.operands(pattern);
    List<Value> others = Instructions.operands(found);
    for (int i = 0; i < operands.size(); i++) {
      if (!matches(operands.get(i), others.get(i), theirs, twins)) {
        return false;
      }
    }
    return true;
  }

  private static boolean areAlike(@Nullable Instruction one, @Nullable Instruction other) {
    return (one instanceof Compute a && other instanceof Compute b && a.opcode() == b.opcode())
        || (one instanceof Constant c && other instanceof Constant d && c.bits() == d.bits())
        || (one instanceof Patch e && other instanceof Patch f && e.routine().equals(f.routine()));
  }
}
