package dev.tvec.conformance;

import dev.tvec.spi.Instruction;
import dev.tvec.spi.Instruction.Carried;
import dev.tvec.spi.Kernel;
import dev.tvec.spi.LaneType;
import dev.tvec.spi.Opcode;
import dev.tvec.spi.Value;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.DoubleBinaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Writes a kernel exactly as told: nothing is merged or hoisted, so backends meet every placement.
 */
final class Sketch {
  /** The next values of a loop's variables, and whether to go on. */
  record Round(List<Value> next, @Nullable Value proceed) {
    static Round of(Value... next) {
      return new Round(List.of(next), null);
    }
  }

  private final List<LaneType> buffers = new ArrayList<>();
  private final List<Kernel.Parameter> parameters = new ArrayList<>();
  private List<Instruction> block = new ArrayList<>();
  private int values;
  private boolean insideLanes;

  /** The kernel that {@code body} writes for one type, with that type after its name. */
  static Kernel sketch(String name, LaneType type, BiConsumer<Sketch, LaneType> body) {
    Sketch sketch = new Sketch();
    body.accept(sketch, type);
    return sketch.build(name + " " + type);
  }

  int buffer(LaneType type) {
    buffers.add(type);
    return buffers.size() - 1;
  }

  Value parameter(LaneType type, int least, int greatest) {
    Value result = define(type, false);
    block.add(new Instruction.Argument(result, parameters.size()));
    parameters.add(new Kernel.Parameter(type, least, greatest));
    return result;
  }

  /** The first parameter of most kernels. */
  Value count() {
    return parameter(LaneType.I32, 0, CallData.GREATEST_COUNT);
  }

  Value offset() {
    return parameter(LaneType.I32, 0, 9);
  }

  Value constant(LaneType type, long bits) {
    Value result = define(type, false);
    block.add(new Instruction.Constant(result, bits));
    return result;
  }

  Value number(LaneType type, int number) {
    return constant(type, CallData.encode(type, number));
  }

  Value integer(int number) {
    return number(LaneType.I32, number);
  }

  Value compute(Opcode opcode, LaneType type, Value... operands) {
    Value result = define(type, Arrays.stream(operands).anyMatch(Value::varying));
    block.add(new Instruction.Compute(result, opcode, List.of(operands)));
    return result;
  }

  /** An opcode whose result has the type of its last operand. */
  Value compute(Opcode opcode, Value... operands) {
    return compute(opcode, operands[operands.length - 1].type(), operands);
  }

  /** An operator of every type for which running twice, or out of order, shows. */
  Value combine(Value left, Value right) {
    return compute(left.type() == LaneType.BOOL ? Opcode.XOR : Opcode.SUB, left, right);
  }

  Value test(Opcode opcode, Value left, Value right) {
    return compute(opcode, LaneType.BOOL, left, right);
  }

  Value convert(Value value, LaneType type) {
    if (value.type() == type) {
      return value;
    }
    return type == LaneType.BOOL
        ? test(Opcode.GT, value, number(value.type(), 0))
        : compute(Opcode.CONVERT, type, value);
  }

  Value patch(Value rare, Value usual, DoubleBinaryOperator routine, Value first, Value second) {
    boolean varying = rare.varying() || usual.varying() || first.varying() || second.varying();
    Value result = define(usual.type(), varying);
    block.add(new Instruction.Patch(result, rare, usual, routine, first, second));
    return result;
  }

  Value load(int buffer, Value offset) {
    return load(buffer, offset, insideLanes);
  }

  Value load(int buffer, Value offset, boolean varying) {
    Value result = define(buffers.get(buffer), varying);
    block.add(new Instruction.Load(result, buffer, offset));
    return result;
  }

  Value position() {
    Value result = define(LaneType.I32, true);
    block.add(new Instruction.Position(result));
    return result;
  }

  Value length(int buffer) {
    Value result = define(LaneType.I32, false);
    block.add(new Instruction.Length(result, buffer));
    return result;
  }

  Value gather(int buffer, Value index) {
    Value result = define(buffers.get(buffer), true);
    block.add(new Instruction.Gather(result, buffer, index));
    return result;
  }

  /** The result is for use after the lanes. */
  Value reduce(Opcode opcode, Value value) {
    Value result = define(value.type(), false);
    block.add(new Instruction.Reduce(result, opcode, value));
    return result;
  }

  void check(Instruction.Check check) {
    block.add(check);
  }

  void store(int buffer, Value offset, Value value) {
    block.add(new Instruction.Store(buffer, offset, value));
  }

  /** Stores into a new buffer. */
  void output(Value offset, Value value) {
    store(buffer(value.type()), offset, value);
  }

  void prefixSum(int target, Value targetOffset, int source, Value sourceOffset, Value count) {
    block.add(new Instruction.PrefixSum(target, targetOffset, source, sourceOffset, count));
  }

  void copy(Instruction copy) {
    block.add(copy);
  }

  Value compress(int target, int source, Value sourceOffset, Value maskOffset, Value count) {
    Value result = define(LaneType.I32, false);
    int mask = buffer(LaneType.BOOL);
    block.add(
        new Instruction.Compress(result, target, source, sourceOffset, mask, maskOffset, count));
    return result;
  }

  void lanes(Value count, boolean repeatable, Runnable body) {
    insideLanes = true;
    List<Instruction> inside = nested(body);
    insideLanes = false;
    block.add(new Instruction.Lanes(count, repeatable, inside));
  }

  void when(Value condition, Runnable body) {
    List<Instruction> inside = nested(body);
    block.add(new Instruction.When(condition, inside));
  }

  /** A loop from zero, whose variables vary inside {@link #lanes}; returns their last values. */
  List<Value> repeat(Value to, List<Value> initial, BiFunction<Value, List<Value>, Round> body) {
    Value from = number(to.type(), 0);
    Value counter = define(to.type(), false);
    List<Value> variables =
        initial.stream().map(start -> define(start.type(), insideLanes)).toList();
    List<Instruction> outer = block;
    block = new ArrayList<>();
    Round round = body.apply(counter, variables);
    List<Carried> carried = new ArrayList<>();
    for (int i = 0; i < variables.size(); i++) {
      carried.add(new Carried(variables.get(i), initial.get(i), round.next().get(i)));
    }
    outer.add(new Instruction.Repeat(counter, from, to, carried, block, round.proceed()));
    block = outer;
    return variables;
  }

  void each(Value to, Consumer<Value> body) {
    repeat(
        to,
        List.of(),
        (counter, _) -> {
          body.accept(counter);
          return Round.of();
        });
  }

  Kernel build(String name) {
    return new Kernel(name, buffers, parameters, block);
  }

  private List<Instruction> nested(Runnable body) {
    List<Instruction> outer = block;
    List<Instruction> inner = new ArrayList<>();
    block = inner;
    body.run();
    block = outer;
    return inner;
  }

  private Value define(LaneType type, boolean varying) {
    return new Value(values++, type, varying);
  }
}
