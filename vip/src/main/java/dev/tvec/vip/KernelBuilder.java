package dev.tvec.vip;

import dev.tvec.mm.ElementType;
import dev.tvec.spi.Instruction;
import dev.tvec.spi.Instruction.Carried;
import dev.tvec.spi.Kernel;
import dev.tvec.spi.LaneType;
import dev.tvec.spi.Opcode;
import dev.tvec.spi.Value;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.DoubleBinaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Writes a kernel in the order that it reads. Arithmetic is total, so the builder numbers equal
 * values once and places each in the outermost block where its operands exist: invariants leave
 * their loops by themselves.
 */
public final class KernelBuilder {
  /** What one round of a loop leaves: the variables' next values, and whether to go on. */
  public record Round(List<Value> next, @Nullable Value proceed) {}

  private static final class Block {
    final List<Instruction> body = new ArrayList<>();
    final Map<List<Object>, Value> known = new HashMap<>();
  }

  private final List<LaneType> buffers = new ArrayList<>();
  private final List<Kernel.Parameter> parameters = new ArrayList<>();
  private final List<Block> open = new ArrayList<>(List.of(new Block()));
  private final List<Integer> depths = new ArrayList<>();

  /** By id, the varying arithmetic. */
  private final Map<Integer, Instruction.Compute> definitions = new HashMap<>();

  private boolean hasDeadCode;
  private boolean insideLanes;
  private int lanesDepth;

  /** The lanes that hold elements of this type. */
  public static LaneType laneType(ElementType type) {
    return LaneType.valueOf(type.name());
  }

  /** Declares the next array argument. */
  public int buffer(LaneType type) {
    buffers.add(type);
    return buffers.size() - 1;
  }

  public LaneType typeOf(int buffer) {
    return buffers.get(buffer);
  }

  /** Declares the next scalar argument, with its range in sample calls. */
  public Value parameter(LaneType type, int least, int greatest) {
    Value result = define(type, false, 0);
    open.getFirst().body.add(new Instruction.Argument(result, parameters.size()));
    parameters.add(new Kernel.Parameter(type, least, greatest));
    return result;
  }

  /** The length of an array argument. */
  public Value length(int buffer) {
    Block top = open.getFirst();
    Value result = top.known.get(List.of(buffer));
    if (result == null) {
      result = define(LaneType.I32, false, 0);
      top.body.add(new Instruction.Length(result, buffer));
      top.known.put(List.of(buffer), result);
    }
    return result;
  }

  /** A constant with the given encoding. */
  public Value constant(LaneType type, long bits) {
    Block top = open.getFirst();
    List<Object> key = List.of(type, bits);
    Value result = top.known.get(key);
    if (result == null) {
      result = define(type, false, 0);
      top.body.add(new Instruction.Constant(result, bits));
      top.known.put(key, result);
    }
    return result;
  }

  public Value integer(int value) {
    return constant(LaneType.I32, value);
  }

  /** A real constant, rounded to {@code type}. */
  public Value real(LaneType type, double value) {
    return constant(
        type,
        type == LaneType.F32
            ? Float.floatToRawIntBits((float) value)
            : Double.doubleToRawLongBits(value));
  }

  /** Any opcode whose result type follows from its operands. */
  public Value compute(Opcode opcode, Value... operands) {
    boolean compares = opcode.compareTo(Opcode.LT) >= 0 && opcode.compareTo(Opcode.NE) <= 0;
    return compute(
        opcode, compares ? LaneType.BOOL : operands[operands.length - 1].type(), operands);
  }

  private Value compute(Opcode opcode, LaneType type, Value... operands) {
    List<Object> key = new ArrayList<>(List.of(opcode, type));
    for (Value operand : operands) {
      key.add(operand.id());
    }
    int depth = depthOf(operands);
    Block block = open.get(depth);
    Value result = block.known.get(key);
    if (result == null) {
      result = define(type, anyVaries(operands), depth);
      Instruction.Compute compute = new Instruction.Compute(result, opcode, List.of(operands));
      block.body.add(compute);
      block.known.put(key, result);
      if (result.varying()) {
        definitions.put(result.id(), compute);
      }
    }
    return result;
  }

  public Value convert(Value value, LaneType type) {
    return value.type() == type ? value : compute(Opcode.CONVERT, type, value);
  }

  public Value reinterpret(Value value, LaneType type) {
    Instruction.Compute source = definitions.get(value.id());
    return source != null && source.opcode() == Opcode.REINTERPRET
        ? source.operands().getFirst()
        : compute(Opcode.REINTERPRET, type, value);
  }

  public Value add(Value left, Value right) {
    return compute(Opcode.ADD, left, right);
  }

  public Value add(Value left, int right) {
    return right == 0 ? left : add(left, constant(left.type(), right));
  }

  /** The quotient rounded up, of integers that are not negative. */
  public Value ceilDivide(Value value, Value divisor) {
    return compute(Opcode.DIV, add(value, add(divisor, -1)), divisor);
  }

  public Value multiply(Value left, Value right) {
    return compute(Opcode.MUL, left, right);
  }

  public Value patch(
      Value rare, Value usual, DoubleBinaryOperator routine, Value first, Value second) {
    int depth = depthOf(rare, usual, first, second);
    Value result = define(usual.type(), anyVaries(rare, usual, first, second), depth);
    open.get(depth).body.add(new Instruction.Patch(result, rare, usual, routine, first, second));
    return result;
  }

  /** One element for each position inside {@link #lanes}; one element outside. */
  public Value load(int buffer, Value offset) {
    return load(buffer, offset, insideLanes);
  }

  private Value load(int buffer, Value offset, boolean varying) {
    Value result = define(buffers.get(buffer), varying, open.size() - 1);
    open.getLast().body.add(new Instruction.Load(result, buffer, offset));
    return result;
  }

  /** One element, wherever it stands. */
  public Value loadUniform(int buffer, Value offset) {
    return load(buffer, offset, false);
  }

  /**
   * A load from a buffer that the kernel does not write. Like arithmetic, it is made once, and in
   * the outermost block where its offset exists.
   */
  public Value read(int buffer, Value offset, boolean varying) {
    int depth = Math.max(depthOf(offset), varying ? lanesDepth : 0);
    Block block = open.get(depth);
    List<Object> key = List.of(buffer, offset.id(), varying);
    Value result = block.known.get(key);
    if (result == null) {
      result = define(buffers.get(buffer), varying, depth);
      block.body.add(new Instruction.Load(result, buffer, offset));
      block.known.put(key, result);
    }
    return result;
  }

  /** As {@link #read}, at an index that may vary. */
  public Value gather(int buffer, Value index) {
    if (!index.varying()) {
      return read(buffer, index, false);
    }
    int depth = depthOf(index);
    Value result = define(buffers.get(buffer), true, depth);
    open.get(depth).body.add(new Instruction.Gather(result, buffer, index));
    return result;
  }

  /** Only inside {@link #lanes}. */
  public Value position() {
    Block block = open.get(lanesDepth);
    Value result = block.known.get(List.of());
    if (result == null) {
      result = define(LaneType.I32, true, lanesDepth);
      block.body.add(new Instruction.Position(result));
      block.known.put(List.of(), result);
    }
    return result;
  }

  /**
   * The first lane of an index, if it is plainly that plus each lane's position; otherwise null.
   */
  public @Nullable Value startOfRun(Value index) {
    Instruction.Compute sum = definitions.get(index.id());
    if (sum == null
        || (sum.opcode() != Opcode.ADD && sum.opcode() != Opcode.CONVERT)
        || index.type().isReal()
        || index.type().bytes() < Integer.BYTES) {
      return index.varying() && index.equals(open.get(lanesDepth).known.get(List.of()))
          ? integer(0)
          : null;
    }
    Value first = sum.operands().getFirst();
    Value last = sum.operands().getLast();
    boolean adds = sum.opcode() == Opcode.ADD;
    Value start =
        adds && first.varying() && last.varying()
            ? null
            : startOfRun(first.varying() ? first : last);
    return start == null
        ? null
        : adds ? add(start, first.varying() ? last : first) : convert(start, index.type());
  }

  /** Only directly inside {@link #lanes}. The result is for use after them. */
  public Value reduce(Opcode opcode, Value value) {
    Value result = define(value.type(), false, lanesDepth - 1);
    open.getLast().body.add(new Instruction.Reduce(result, opcode, value));
    return result;
  }

  /** Adds an instruction that defines no value. */
  public void add(Instruction instruction) {
    open.getLast().body.add(instruction);
  }

  public Value select(Value condition, Value chosen, Value otherwise) {
    return compute(Opcode.SELECT, condition, chosen, otherwise);
  }

  public Value subtract(Value left, Value right) {
    return compute(Opcode.SUB, left, right);
  }

  public void store(int buffer, Value offset, Value value) {
    open.getLast().body.add(new Instruction.Store(buffer, offset, value));
  }

  public Value compress(
      int target, int source, Value sourceOffset, int mask, Value maskOffset, Value count) {
    Value result = define(LaneType.I32, false, open.size() - 1);
    open.getLast()
        .body
        .add(
            new Instruction.Compress(
                result, target, source, sourceOffset, mask, maskOffset, count));
    return result;
  }

  public void prefixSum(
      int target, Value targetOffset, int source, Value sourceOffset, Value count) {
    open.getLast()
        .body
        .add(new Instruction.PrefixSum(target, targetOffset, source, sourceOffset, count));
  }

  public void lanes(Value count, boolean repeatable, Runnable body) {
    insideLanes = true;
    lanesDepth = open.size();
    List<Instruction> inside = block(body);
    insideLanes = false;
    open.getLast().body.add(new Instruction.Lanes(count, repeatable, inside));
  }

  public void when(Value condition, Runnable body) {
    List<Instruction> inside = block(body);
    open.getLast().body.add(new Instruction.When(condition, inside));
  }

  /** Runs {@code body} if {@code 0 <= index < limit}, for a limit that is not negative. */
  public void whenWithin(Value index, Value limit, Runnable body) {
    when(
        compute(Opcode.GE, index, constant(index.type(), 0)),
        () -> when(compute(Opcode.LT, index, limit), body));
  }

  /** A loop without variables. */
  public void each(Value from, Value to, Consumer<Value> body) {
    repeat(
        from,
        to,
        List.of(),
        (counter, none) -> {
          body.accept(counter);
          return none;
        });
  }

  /** A loop whose variables vary inside {@link #lanes}; returns their last values. */
  public List<Value> repeat(
      Value from, Value to, List<Value> initial, BiFunction<Value, List<Value>, List<Value>> body) {
    return repeatWhile(
        from, to, initial, (counter, now) -> new Round(body.apply(counter, now), null));
  }

  /** Like {@link #repeat}, for a loop that may end early. */
  public List<Value> repeatWhile(
      Value from, Value to, List<Value> initial, BiFunction<Value, List<Value>, Round> body) {
    int depth = open.size();
    Value counter = define(from.type(), false, depth);
    List<Value> variables = new ArrayList<>();
    for (Value start : initial) {
      variables.add(define(start.type(), insideLanes, depth));
    }
    open.add(new Block());
    Round round = body.apply(counter, variables);
    List<Instruction> inside = List.copyOf(open.removeLast().body);
    List<Carried> carried = new ArrayList<>();
    for (int i = 0; i < variables.size(); i++) {
      carried.add(new Carried(variables.get(i), initial.get(i), round.next().get(i)));
      depths.set(variables.get(i).id(), depth - 1);
    }
    open.getLast()
        .body
        .add(
            new Instruction.Repeat(
                counter, from, to, List.copyOf(carried), inside, round.proceed()));
    return variables;
  }

  /** The number of values so far, which is what a method's size limit counts. */
  public int size() {
    return depths.size();
  }

  public Kernel build(String name) {
    return new Kernel(
        name,
        List.copyOf(buffers),
        List.copyOf(parameters),
        hasDeadCode
            ? DeadCode.removeFrom(open.getFirst().body)
            : List.copyOf(open.getFirst().body));
  }

  /** Says that some arithmetic was written in vain. Looking for it would slow down a first call. */
  public void expectDeadCode() {
    hasDeadCode = true;
  }

  private List<Instruction> block(Runnable body) {
    open.add(new Block());
    body.run();
    return List.copyOf(open.removeLast().body);
  }

  private Value define(LaneType type, boolean varying, int depth) {
    depths.add(depth);
    return new Value(depths.size() - 1, type, varying);
  }

  private int depthOf(Value... operands) {
    int depth = 0;
    for (Value operand : operands) {
      depth = Math.max(depth, depths.get(operand.id()));
    }
    return depth;
  }

  private static boolean anyVaries(Value... operands) {
    for (Value operand : operands) {
      if (operand.varying()) {
        return true;
      }
    }
    return false;
  }
}
