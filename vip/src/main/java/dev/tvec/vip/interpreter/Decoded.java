package dev.tvec.vip.interpreter;

import dev.tvec.mm.ElementType;
import dev.tvec.spi.Instruction;
import dev.tvec.spi.LaneType;
import dev.tvec.spi.Opcode;
import dev.tvec.vip.Launcher;
import dev.tvec.vip.interpreter.DecodedKernel.Action;
import java.util.function.DoubleBinaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * One decoded instruction, whose meaning never changes once its {@link DecodedKernel} exists. While
 * decoding, {@code result} and the operands are virtual registers; {@link RegisterAllocator} then
 * turns each into an index of the frame's uniform values or of its tiles.
 */
final class Decoded {
  /** Stands for an absent result or operand. */
  static final int NONE = -1;

  final Action action;
  final boolean isOnTiles;

  /** A {@link Priming} gives way to its loop while the kernel runs. */
  Unit unit;

  int result;
  int first;
  int second;
  int third = NONE;
  int fourth = NONE;
  int fifth = NONE;
  int sixth = NONE;

  Opcode opcode = Opcode.CONVERT;
  LaneType type = LaneType.I64;
  LaneType operandType = LaneType.I64;

  /**
   * A buffer's or an argument's index, or the bits of a {@code long} that an integer leaves over.
   */
  int immediate;

  int sourceBuffer;
  int maskBuffer;
  @Nullable ElementType element;
  @Nullable DoubleBinaryOperator routine;

  /** The loop of a {@code TILE_SELECT}, for a mask that is mixed. */
  @Nullable Unit blend;

  @Nullable Launcher idiom;

  Instruction.@Nullable Copy copy;
  Decoded next = this;

  /** The other end of a loop or a condition. A jump goes on with the step after it. */
  Decoded partner = this;

  Decoded(Action action, int result, int first, int second) {
    this.action = action;
    this.isOnTiles = action.name().startsWith("TILE_");
    this.unit = Unit.of(action);
    this.result = result;
    this.first = first;
    this.second = second;
  }

  boolean reads(int register) {
    return first == register
        || second == register
        || third == register
        || fourth == register
        || fifth == register
        || sixth == register;
  }

  void rename(int from, int to) {
    result = result == from ? to : result;
    first = first == from ? to : first;
    second = second == from ? to : second;
    third = third == from ? to : third;
    fourth = fourth == from ? to : fourth;
    fifth = fifth == from ? to : fifth;
    sixth = sixth == from ? to : sixth;
  }
}
