package dev.tvec.vip.interpreter;

import dev.tvec.spi.LaneType;
import dev.tvec.spi.Opcode;
import java.lang.reflect.Array;
import java.util.Random;

/** The meaning of each opcode as a Java expression on boxed values, and data to try it on. */
final class PlainJava {
  private static final double[] REALS = {
    0.0,
    -0.0,
    1,
    -1,
    0.5,
    3e9,
    -1e19,
    1e-45,
    2e-45,
    Double.MIN_VALUE,
    Float.MAX_VALUE,
    -Double.MAX_VALUE,
    Double.POSITIVE_INFINITY,
    Double.NEGATIVE_INFINITY,
    Double.NaN
  };
  private static final long[] INTEGERS = {
    0,
    1,
    -1,
    7,
    8,
    16,
    32,
    64,
    -128,
    -32768,
    Integer.MIN_VALUE,
    Integer.MAX_VALUE,
    Long.MIN_VALUE,
    Long.MAX_VALUE
  };

  private PlainJava() {}

  static Object array(LaneType type, int length, Random random) {
    Object array = Array.newInstance(type.primitive(), length);
    for (int i = 0; i < length; i++) {
      boolean edge = random.nextBoolean();
      Object value;
      if (type == LaneType.BOOL) {
        value = edge;
      } else if (type.isReal()) {
        value = cast(edge ? REALS[random.nextInt(REALS.length)] : random.nextGaussian() * 99, type);
      } else {
        value = cast(edge ? INTEGERS[random.nextInt(INTEGERS.length)] : random.nextLong(), type);
      }
      Array.set(array, i, value);
    }
    return array;
  }

  static Object cast(Object value, LaneType type) {
    Number number =
        value instanceof Boolean truth ? Integer.valueOf(truth ? 1 : 0) : (Number) value;
    return switch (type) {
      case BOOL -> (Object) ((number.intValue() & 1) == 1);
      case I8 -> (Object) number.byteValue();
      case I16 -> (Object) number.shortValue();
      case I32 -> (Object) number.intValue();
      case I64 -> (Object) number.longValue();
      case F32 -> (Object) number.floatValue();
      case F64 -> (Object) number.doubleValue();
    };
  }

  static Object apply(Opcode opcode, LaneType from, LaneType to, Object a, Object b, Object c) {
    if (opcode == Opcode.CONVERT) {
      return cast(a, to);
    } else if (opcode == Opcode.SELECT) {
      return (boolean) a ? b : c;
    } else if (opcode == Opcode.REINTERPRET) {
      return switch (a) {
        case Float real -> (Object) Float.floatToRawIntBits(real);
        case Double real -> (Object) Double.doubleToRawLongBits(real);
        case Integer bits -> (Object) Float.intBitsToFloat(bits);
        default -> (Object) Double.longBitsToDouble((long) a);
      };
    } else if (from == LaneType.F32) {
      return floats(opcode, (float) a, (float) b, (float) c);
    } else if (from == LaneType.F64) {
      return doubles(opcode, (double) a, (double) b, (double) c);
    }
    return cast(
        integers(opcode, from, (long) cast(a, LaneType.I64), (long) cast(b, LaneType.I64)), to);
  }

  private static Object floats(Opcode opcode, float a, float b, float c) {
    return switch (opcode) {
      case ADD -> a + b;
      case SUB -> a - b;
      case MUL -> a * b;
      case DIV -> a / b;
      case FMA -> Math.fma(a, b, c);
      default -> {
        Object wide = doubles(opcode, a, b, c);
        yield wide instanceof Boolean ? wide : cast(wide, LaneType.F32);
      }
    };
  }

  private static Object doubles(Opcode opcode, double a, double b, double c) {
    return switch (opcode) {
      case ADD -> a + b;
      case SUB -> a - b;
      case MUL -> a * b;
      case DIV -> a / b;
      case MIN -> Math.min(a, b);
      case MAX -> Math.max(a, b);
      case NEG -> -a;
      case ABS -> Math.abs(a);
      case SQRT -> Math.sqrt(a);
      case FMA -> Math.fma(a, b, c);
      case LT -> a < b;
      case LE -> a <= b;
      case GT -> a > b;
      case GE -> a >= b;
      case EQ -> a == b;
      case NE -> a != b;
      default -> throw new AssertionError(opcode);
    };
  }

  private static Object integers(Opcode opcode, LaneType type, long a, long b) {
    int width = 8 * type.bytes();
    int distance = Math.floorMod(b, width);
    long unsigned = width == 64 ? a : a & ((1L << width) - 1);
    return switch (opcode) {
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
      case NOT -> ~a;
      case SHL -> a << distance;
      case SHR -> a >> distance;
      case USHR -> unsigned >>> distance;
      case ROTATE ->
          width == 64 ? Long.rotateLeft(a, distance) : Integer.rotateLeft((int) a, distance);
      case BIT_COUNT -> Long.bitCount(unsigned);
      case LT -> a < b;
      case LE -> a <= b;
      case GT -> a > b;
      case GE -> a >= b;
      case EQ -> a == b;
      case NE -> a != b;
      default -> throw new AssertionError(opcode);
    };
  }
}
