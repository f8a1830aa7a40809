package dev.tvec.vip.interpreter;

import dev.tvec.spi.LaneType;
import dev.tvec.spi.Opcode;
import dev.tvec.vip.interpreter.DecodedKernel.Action;

/** Chooses the action that carries out a uniform instruction. */
final class Actions {
  private Actions() {}

  static Action uniformLoad(LaneType type) {
    return switch (type) {
      case BOOL, I8, I16 -> Action.LOAD_NARROW;
      case I32 -> Action.LOAD_INT;
      case I64 -> Action.LOAD_LONG;
      case F32 -> Action.LOAD_FLOAT;
      case F64 -> Action.LOAD_DOUBLE;
    };
  }

  static Action uniform(Opcode opcode, LaneType from, LaneType to) {
    boolean real = from.isReal();
    boolean single = from == LaneType.F32;
    Action general = real ? Action.COMPUTE_REAL : Action.COMPUTE_INTEGER;
    return switch (opcode) {
      case CONVERT -> real || to.isReal() ? Action.CONVERT : Action.NARROW;
      case REINTERPRET -> Action.MOVE;
      case SELECT -> Action.SELECT;
      case AND -> Action.AND;
      case OR -> Action.OR;
      case ADD -> !real ? Action.ADD_INTEGER : single ? Action.ADD_FLOAT : Action.ADD_DOUBLE;
      case MUL -> !real ? Action.MUL_INTEGER : single ? Action.MUL_FLOAT : Action.MUL_DOUBLE;
      case SUB -> real ? general : Action.SUB_INTEGER;
      case MIN -> real ? general : Action.MIN_INTEGER;
      case MAX -> real ? general : Action.MAX_INTEGER;
      case LT -> real ? general : Action.LESS_INTEGER;
      case DIV, REM, NEG, ABS, SQRT, FMA, XOR, NOT, SHL, SHR, USHR, ROTATE, BIT_COUNT -> general;
      case LE, GT, GE, EQ, NE -> general;
    };
  }
}
