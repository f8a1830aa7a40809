package dev.tvec.vip.interpreter;

import dev.tvec.spi.LaneType;
import dev.tvec.vip.Fma;
import java.util.Objects;

/** Arithmetic on single values, in the 64-bit encoding of {@link LaneType}. */
final class Uniforms {
  private Uniforms() {}

  /** Any opcode on integers or on {@code BOOL}. */
  static long integer(Decoded step, long a, long b) {
    int spare = step.immediate;
    int width = Long.SIZE - spare;
    int distance = (int) b & (width - 1);
    long unsigned = a & (-1L >>> spare);
    long exact =
        switch (step.opcode) {
          case ADD -> a + b;
          case SUB -> a - b;
          case MUL -> a * b;
          case DIV -> b == 0 ? 0 : a / b;
          case REM -> b == 0 ? a : a % b;
          case MIN -> Math.min(a, b);
          case MAX -> Math.max(a, b);
          case NEG -> -a;
          case ABS -> Math.abs(a);
          case AND -> a & b;
          case OR -> a | b;
          case XOR -> a ^ b;
          case NOT -> step.type == LaneType.BOOL ? a ^ 1 : ~a;
          case SHL -> a << distance;
          case SHR -> a >> distance;
          case USHR -> unsigned >>> distance;
          case ROTATE -> (a << distance) | (unsigned >>> (width - distance));
          case BIT_COUNT -> Long.bitCount(unsigned);
          case LT -> truth(a < b);
          case LE -> truth(a <= b);
          case GT -> truth(a > b);
          case GE -> truth(a >= b);
          case EQ -> truth(a == b);
          case NE -> truth(a != b);
          case CONVERT, REINTERPRET, SELECT, SQRT, FMA -> throw undefined(step);
        };
    return (exact << spare) >> spare;
  }

  /**
   * Any opcode on reals. A double has over twice a float's digits, so rounding through it gives the
   * float's own answer, for all but FMA.
   */
  static long real(Decoded step, long first, long second, long third) {
    LaneType type = step.operandType;
    double a = widen(type, first);
    double b = widen(type, second);
    return switch (step.opcode) {
      case ADD -> encode(type, a + b);
      case SUB -> encode(type, a - b);
      case MUL -> encode(type, a * b);
      case DIV -> encode(type, a / b);
      case MIN -> encode(type, Math.min(a, b));
      case MAX -> encode(type, Math.max(a, b));
      case NEG -> encode(type, -a);
      case ABS -> encode(type, Math.abs(a));
      case SQRT -> encode(type, Math.sqrt(a));
      case FMA -> {
        double c = widen(type, third);
        yield type == LaneType.F32
            ? Float.floatToRawIntBits(Fma.of((float) a, (float) b, (float) c))
            : Double.doubleToRawLongBits(Fma.of(a, b, c));
      }
      case LT -> truth(a < b);
      case LE -> truth(a <= b);
      case GT -> truth(a > b);
      case GE -> truth(a >= b);
      case EQ -> truth(a == b);
      case NE -> truth(a != b);
      case CONVERT,
          REINTERPRET,
          SELECT,
          REM,
          AND,
          OR,
          XOR,
          NOT,
          SHL,
          SHR,
          USHR,
          ROTATE,
          BIT_COUNT ->
          throw undefined(step);
    };
  }

  /** A conversion from or to a real. */
  static long convert(Decoded step, long bits) {
    if (!step.operandType.isReal()) {
      return step.type == LaneType.F32
          ? Float.floatToRawIntBits((float) bits)
          : Double.doubleToRawLongBits((double) bits);
    }
    double value = widen(step.operandType, bits);
    return switch (step.type) {
      case I8 -> (byte) value;
      case I16 -> (short) value;
      case I32 -> (int) value;
      case I64 -> (long) value;
      case F32, F64 -> encode(step.type, value);
      case BOOL -> throw undefined(step);
    };
  }

  /** A patch whose routine's operands are already {@code F64}. */
  static long patch(Decoded step, long[] values) {
    if (values[step.first] == 0) {
      return values[step.second];
    }
    double first = Double.longBitsToDouble(values[step.third]);
    double second = Double.longBitsToDouble(values[step.fourth]);
    return encode(step.type, Objects.requireNonNull(step.routine).applyAsDouble(first, second));
  }

  static IllegalArgumentException undefined(Decoded step) {
    return new IllegalArgumentException(
        step.opcode + " is not defined from " + step.operandType + " to " + step.type);
  }

  private static double widen(LaneType type, long bits) {
    return type == LaneType.F32 ? Float.intBitsToFloat((int) bits) : Double.longBitsToDouble(bits);
  }

  static long encode(LaneType type, double value) {
    return type == LaneType.F32
        ? Float.floatToRawIntBits((float) value)
        : Double.doubleToRawLongBits(value);
  }

  private static long truth(boolean value) {
    return value ? 1 : 0;
  }
}
