package dev.tvec.vip.build;

import static dev.tvec.spi.LaneType.BOOL;
import static dev.tvec.spi.LaneType.F32;
import static dev.tvec.spi.LaneType.F64;
import static dev.tvec.spi.LaneType.I16;
import static dev.tvec.spi.LaneType.I32;
import static dev.tvec.spi.LaneType.I64;
import static dev.tvec.spi.LaneType.I8;

import dev.tvec.spi.LaneType;
import dev.tvec.spi.Opcode;
import java.util.Optional;

/**
 * What the interpreter's loops compute in one lane, as Java over the operands {@code a}, {@code b}
 * and {@code c}. A tile holds {@code BOOL} (as 0 and 1), {@code I8} and {@code I16} as ints.
 *
 * <p>C2 vectorises no comparison, and a branch on data is mispredicted, so comparisons and choices
 * use arithmetic alone.
 */
final class LoopFormulas {
  private LoopFormulas() {}

  /** Empty if the opcode does not take a first operand of one type to a result of the other. */
  static Optional<String> of(Opcode opcode, LaneType from, LaneType to) {
    boolean bits = from == to && !to.isReal();
    boolean number = from == to && to != BOOL;
    boolean integer = bits && number;
    boolean real = number && to.isReal();
    boolean compares = from != BOOL && to == BOOL;
    int width = Byte.SIZE * to.bytes();
    String distance = width < Integer.SIZE ? "(b & " + (width - 1) + ")" : "b";
    String unsigned = width < Integer.SIZE ? "(a & " + (-1 >>> -width) + ")" : "a";
    String box = to == I64 ? "Long" : "Integer";
    return switch (opcode) {
      case CONVERT -> when(to != BOOL, cast(held(from), to, "a"));
      case REINTERPRET ->
          when(
              from.isReal() ? to == bitsOf(from) : to.isReal() && from == bitsOf(to),
              from.isReal() ? toBits(from, "a") : fromBits(to, "a"));
      case ADD -> when(number, wrapped(to, "a + b"));
      case SUB -> when(number, wrapped(to, "a - b"));
      case MUL -> when(number, wrapped(to, "a * b"));
      case DIV -> when(number, real ? "a / b" : "b == 0 ? 0 : " + wrapped(to, "a / b"));
      case REM -> when(integer, "b == 0 ? a : a % b");
      case MIN -> when(number, "Math.min(a, b)");
      case MAX -> when(number, "Math.max(a, b)");
      case NEG -> when(number, wrapped(to, "-a"));
      case ABS -> when(number, wrapped(to, "Math.abs(a)"));
      case SQRT -> when(real, cast(F64, to, "Math.sqrt(a)"));
      case FMA -> when(real, "Math.fma(a, b, c)");
      case AND -> when(bits, "a & b");
      case OR -> when(bits, "a | b");
      case XOR -> when(bits, "a ^ b");
      case NOT -> when(bits, to == BOOL ? "a ^ 1" : "~a");
      case SHL -> when(integer, wrapped(to, "a << " + distance));
      case SHR -> when(integer, "a >> " + distance);
      case USHR -> when(integer, wrapped(to, unsigned + " >>> " + distance));
      case ROTATE ->
          when(integer && to == held(to), box + ".rotateLeft(a, " + cast(to, I32, "b") + ")");
      case BIT_COUNT -> when(integer, box + ".bitCount(" + unsigned + ")");
      case LT -> when(compares, less(from));
      case GE -> when(compares, (from.isReal() ? ordered() : "1") + " ^ (" + less(from) + ")");
      case EQ -> when(compares, "1 ^ (" + unequal(from) + ")");
      case NE -> when(compares, unequal(from));
      // The decoder swaps their operands, so that fewer loops need compiling.
      case GT, LE -> Optional.empty();
      case SELECT ->
          when(
              from == BOOL,
              fromBits(
                  to, "%1$s ^ ((%2$s ^ %1$s) & -a)".formatted(toBits(to, "c"), toBits(to, "b"))));
    };
  }

  /** The type of the tile that holds such lanes. */
  static LaneType held(LaneType type) {
    return type.bytes() < Integer.BYTES ? I32 : type;
  }

  // A difference of reals is zero or NaN exactly if they are equal or unordered, and the cast takes
  // NaN to 0. The sign of |a| + |b| + 1 tells those two cases apart.

  private static String less(LaneType type) {
    return type.isReal()
        ? "(int) Math.signum(a - b) >>> 31"
        : signOf(type, "(a - b) ^ ((a ^ b) & ((a - b) ^ a))");
  }

  private static String unequal(LaneType type) {
    return type.isReal()
        ? "1 ^ " + ordered() + " ^ ((int) Math.signum(a - b) & 1)"
        : signOf(type, "(a ^ b) | -(a ^ b)");
  }

  private static String ordered() {
    return "(int) Math.signum(Math.abs(a) + Math.abs(b) + 1)";
  }

  private static String signOf(LaneType type, String value) {
    return type == I64 ? "(int) ((" + value + ") >>> 63)" : "(" + value + ") >>> 31";
  }

  private static LaneType bitsOf(LaneType real) {
    return real == F32 ? I32 : I64;
  }

  private static String toBits(LaneType type, String value) {
    String method = type == F32 ? "Float.floatToRawIntBits(" : "Double.doubleToRawLongBits(";
    return type.isReal() ? method + value + ")" : value;
  }

  private static String fromBits(LaneType type, String bits) {
    String method = type == F32 ? "Float.intBitsToFloat(" : "Double.longBitsToDouble(";
    return type.isReal() ? method + bits + ")" : bits;
  }

  private static String wrapped(LaneType type, String value) {
    String whole = value.contains(" ") ? "(" + value + ")" : value;
    return type == I8 || type == I16 ? cast(I32, type, whole) : value;
  }

  private static String cast(LaneType from, LaneType to, String value) {
    return from == to ? value : "(" + to.primitive() + ") " + value;
  }

  private static Optional<String> when(boolean defined, String formula) {
    return defined ? Optional.of(formula) : Optional.empty();
  }
}
