package dev.tvec.spi;

import java.util.List;
import java.util.function.DoubleBinaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * One instruction of VIP, the virtual vector instruction set. Offsets and lane counts are uniform
 * {@code I32} values. A kernel never reaches outside its buffers.
 *
 * <p>Later releases may add instructions and opcodes. A backend declines a kernel that holds one it
 * does not know.
 */
public sealed interface Instruction {
  /** A uniform constant, encoded as {@link LaneType} describes. */
  record Constant(Value result, long bits) implements Instruction {}

  /** The kernel's scalar argument {@code index}, uniform. */
  record Argument(Value result, int index) implements Instruction {}

  /**
   * The length of an array argument, a uniform {@code I32}. Never inside {@link Lanes}. A JIT
   * merges a test against it with its own check of the index.
   */
  record Length(Value result, int buffer) implements Instruction {}

  /** Lane-wise arithmetic. The result varies exactly when an operand does. */
  record Compute(Value result, Opcode opcode, List<Value> operands) implements Instruction {}

  /**
   * {@code rare ? routine(first, second) : usual} in each lane, for inputs too rare to deserve
   * vector code. The real operands widen to {@code double} and the routine's answer narrows to the
   * result's type. The routine is pure. The result varies exactly when an operand does.
   */
  record Patch(
      Value result,
      Value rare,
      Value usual,
      DoubleBinaryOperator routine,
      Value first,
      Value second)
      implements Instruction {}

  /**
   * Reads {@code buffer[offset]} if the result is uniform, else {@code buffer[offset + position]}.
   */
  record Load(Value result, int buffer, Value offset) implements Instruction {}

  /** Writes {@code buffer[offset + position]} inside {@link Lanes}, else {@code buffer[offset]}. */
  record Store(int buffer, Value offset, Value value) implements Instruction {}

  /** Each lane's position in the enclosing {@link Lanes}, a varying {@code I32}. */
  record Position(Value result) implements Instruction {}

  /** Reads {@code buffer[index]} in each lane, for a varying {@code I32} index. */
  record Gather(Value result, int buffer, Value index) implements Instruction {}

  /**
   * Combines {@code value} over all positions of the {@link Lanes} whose body it stands in. The
   * uniform result is visible after that {@code Lanes}, and not within it. Each position counts
   * once, even if it runs twice.
   *
   * <p>There are {@link #WIDTH} totals, which start as the opcode's identity (+0 for a sum). In
   * ascending order, each position goes to the total with its number modulo the width. Then the
   * upper half of the totals is combined with the lower half, until one is left. Fewer positions
   * than the width all go to the first total, and so combine in sequence.
   *
   * @param opcode {@code ADD}, {@code MUL}, {@code MIN} or {@code MAX}
   * @param value a number of 32 or 64 bits
   */
  record Reduce(Value result, Opcode opcode, Value value) implements Instruction {
    public static final int WIDTH = 16;

    /** The most in one {@link Lanes}. */
    public static final int MOST = 32;
  }

  /**
   * Notes the first fault. The {@code I64} buffer {@code report} has a round, an element's number
   * and a value, from index {@code place} on. A lane where {@code bad} is true writes its own three
   * there if its round is lower, or is equal and its element is lower. Its element is {@code origin
   * + position * stride}, or just {@code origin} outside {@link Lanes}.
   *
   * @param round a uniform {@code I64}, as are {@code origin} and {@code stride}
   * @param value an {@code I32} or {@code I64}
   */
  record Check(
      Value bad, int report, int place, Value round, Value origin, Value stride, Value value)
      implements Instruction {
    /** The elements of {@code report} that it uses. */
    public static final int WORDS = 3;
  }

  /**
   * Copies {@code source[sourceOffset + i]}, for each {@code i} below {@code count} where {@code
   * mask[maskOffset + i]} is true, in order to the start of {@code target}. The uniform {@code I32}
   * result is how many. It may spoil the rest of the first {@code count} elements of {@code
   * target}. Never inside {@link Lanes}.
   */
  record Compress(
      Value result,
      int target,
      int source,
      Value sourceOffset,
      int mask,
      Value maskOffset,
      Value count)
      implements Instruction {}

  /**
   * Writes the running sums of {@code count} elements of {@code source} to {@code target}, starting
   * anew after each {@link #GROUP}. A group is summed by halves: each half alone, in the same way,
   * and then the first half's last sum is added to each of the second half's. A short last group is
   * the start of a whole one. The ranges do not overlap, and their type is a number of 32 or 64
   * bits. Never inside {@link Lanes}.
   */
  record PrefixSum(int target, Value targetOffset, int source, Value sourceOffset, Value count)
      implements Instruction {
    public static final int GROUP = 64;
  }

  /**
   * A strided or interleaving copy: {@code target[targetOffset + i * ways + w] =
   * source[sourceOffset + w * gap + i * step]}, for each {@code i} below {@code count} and {@code
   * w} below {@code ways}. The ranges do not overlap, and their type is a number. Never inside
   * {@link Lanes}.
   *
   * @param ways at least 1
   * @param step not 0
   */
  record Copy(
      int target,
      Value targetOffset,
      int source,
      Value sourceOffset,
      Value gap,
      Value count,
      int ways,
      int step)
      implements Instruction {}

  /**
   * {@code target[targetOffset + r * targetGap + c] = source[sourceOffset + c * sourceGap + r]},
   * for each {@code r} below {@code rows} and {@code c} below {@code columns}. No two of those
   * places are the same in the target, and none is in the source. Their type is a number. Never
   * inside {@link Lanes}.
   */
  record Transpose(
      int target,
      Value targetOffset,
      Value targetGap,
      int source,
      Value sourceOffset,
      Value sourceGap,
      Value rows,
      Value columns)
      implements Instruction {}

  /**
   * Runs {@code body} for each position from 0 below {@code count}, in groups of any size and in
   * any order: no position reads what another writes. It does not nest.
   *
   * @param repeatable whether a position may run twice, so that the last group can overlap the one
   *     before it
   */
  record Lanes(Value count, boolean repeatable, List<Instruction> body) implements Instruction {}

  /**
   * Runs {@code body} for each {@code counter} from {@code from} below {@code to}, all uniform and
   * of one type, {@code I32} or {@code I64}.
   *
   * @param proceed if present, a {@code BOOL} of the body. After a round in which it is false in
   *     every lane of the group, the loop ends. Further rounds change nothing in a lane where it
   *     was false, so the result does not depend on the size of the group.
   */
  record Repeat(
      Value counter,
      Value from,
      Value to,
      List<Carried> carried,
      List<Instruction> body,
      @Nullable Value proceed)
      implements Instruction {}

  /** Runs {@code body} if the uniform {@code BOOL} is true. Never inside {@link Lanes}. */
  record When(Value condition, List<Instruction> body) implements Instruction {}

  /**
   * A variable of a {@link Repeat}. It starts as {@code initial}, and all of a loop's variables
   * take their {@code next} at once when a round ends. It stays visible after the loop, with its
   * last value.
   */
  record Carried(Value variable, Value initial, Value next) {}
}
