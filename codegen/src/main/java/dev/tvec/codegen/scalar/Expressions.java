package dev.tvec.codegen.scalar;

import dev.tvec.spi.Instruction.Compute;
import dev.tvec.spi.LaneType;
import dev.tvec.spi.Opcode;
import dev.tvec.spi.Value;
import dev.tvec.vip.Fma;
import java.util.List;

/**
 * Each opcode as a Java expression. Javassist neither widens arguments nor narrows on assignment,
 * so every such cast is printed.
 */
final class Expressions {
  private Expressions() {}

  static String name(Value value) {
    return "v" + value.id();
  }

  static String typeName(LaneType type) {
    return type.primitive().getName();
  }

  static String literal(LaneType type, long bits) {
    return switch (type) {
      case BOOL -> Boolean.toString(bits != 0);
      case I8, I16 -> cast(type, Long.toString(bits));
      case I32 -> Long.toString(bits);
      case I64 -> bits + "L";
      case F32 -> {
        float value = Float.intBitsToFloat((int) bits);
        yield isPlain(value) ? value + "f" : decode(type, bits + "L");
      }
      case F64 -> {
        double value = Double.longBitsToDouble(bits);
        yield isPlain(value) ? Double.toString(value) : decode(type, bits + "L");
      }
    };
  }

  /** Javassist's constant pool would confuse the two zeros. */
  private static boolean isPlain(double value) {
    return Double.isFinite(value) && Double.compare(value, -0.0) != 0;
  }

  /** A scalar from the {@code long} expression that encodes it. */
  static String decode(LaneType type, String bits) {
    return switch (type) {
      case BOOL -> bits + " != 0L";
      case I8, I16, I32 -> convert(LaneType.I64, type, bits);
      case I64 -> bits;
      case F32 -> reinterpret(type, "(int) " + bits);
      case F64 -> reinterpret(type, bits);
    };
  }

  static String convert(LaneType from, LaneType to, String value) {
    if (from == to) {
      return value;
    }
    if (from == LaneType.BOOL) {
      return cast(to, "(" + value + " ? 1 : 0)");
    }
    return cast(to, isNarrow(to) ? "(int) " + value : value);
  }

  static String of(Compute compute) {
    LaneType type = compute.result().type();
    List<Value> operands = compute.operands();
    String a = name(operands.getFirst());
    String b = name(operands.get(Math.min(1, operands.size() - 1)));
    String c = name(operands.getLast());
    boolean bool = type == LaneType.BOOL;
    String box = type == LaneType.I64 ? "Long" : "Integer";
    String expression =
        switch (compute.opcode()) {
          case CONVERT -> convert(operands.getFirst().type(), type, a);
          case REINTERPRET -> reinterpret(type, a);
          case ADD -> a + " + " + b;
          case SUB -> a + " - " + b;
          case MUL -> a + " * " + b;
          case DIV -> (type.isReal() ? "" : b + " == 0 ? " + zero(type) + " : ") + a + " / " + b;
          case REM -> b + " == 0 ? " + widen(type, a) + " : " + a + " % " + b;
          case MIN -> "Math.min(" + widen(type, a) + ", " + widen(type, b) + ")";
          case MAX -> "Math.max(" + widen(type, a) + ", " + widen(type, b) + ")";
          case NEG -> "-" + a;
          case ABS -> "Math.abs(" + widen(type, a) + ")";
          case SQRT ->
              convert(LaneType.F64, type, "Math.sqrt(" + convert(type, LaneType.F64, a) + ")");
          case FMA ->
              (Fma.IS_FAST ? "Math.fma(" : Fma.class.getName() + ".of(")
                  + a
                  + ", "
                  + b
                  + ", "
                  + c
                  + ")";
          case AND -> a + " & " + b;
          case OR -> a + " | " + b;
          case XOR -> a + " ^ " + b;
          case NOT -> bool ? a + " ^ true" : "~" + a;
          case SHL -> a + " << " + distance(type, b);
          case SHR -> a + " >> " + distance(type, b);
          case USHR -> unsigned(type, a) + " >>> " + distance(type, b);
          case ROTATE -> box + ".rotateLeft(" + a + ", " + distance(type, b) + ")";
          case BIT_COUNT ->
              (type == LaneType.I64 ? "(long) " : "")
                  + box
                  + ".bitCount("
                  + unsigned(type, a)
                  + ")";
          case LT -> a + " < " + b;
          case LE -> a + " <= " + b;
          case GT -> a + " > " + b;
          case GE -> a + " >= " + b;
          case EQ -> a + " == " + b;
          case NE -> a + " != " + b;
          // Both arms are already computed, so C2 can use a conditional move.
          case SELECT -> a + " ? " + b + " : " + c;
        };
    return isNarrow(type) && compute.opcode() != Opcode.CONVERT
        ? cast(type, "(" + expression + ")")
        : expression;
  }

  private static String reinterpret(LaneType to, String value) {
    String method =
        switch (to) {
          case F32 -> "Float.intBitsToFloat";
          case F64 -> "Double.longBitsToDouble";
          case I32 -> "Float.floatToRawIntBits";
          case I64 -> "Double.doubleToRawLongBits";
          case BOOL, I8, I16 -> throw new IllegalArgumentException("No real has the size of " + to);
        };
    return method + "(" + value + ")";
  }

  private static boolean isNarrow(LaneType type) {
    return type == LaneType.I8 || type == LaneType.I16;
  }

  private static String cast(LaneType type, String value) {
    return "(" + typeName(type) + ") " + value;
  }

  private static String zero(LaneType type) {
    return type == LaneType.I64 ? "0L" : "0";
  }

  private static String widen(LaneType type, String value) {
    return isNarrow(type) ? "(int) " + value : value;
  }

  private static String unsigned(LaneType type, String value) {
    return isNarrow(type) ? "(" + value + (type == LaneType.I8 ? " & 0xFF)" : " & 0xFFFF)") : value;
  }

  private static String distance(LaneType type, String count) {
    return isNarrow(type)
        ? "(" + count + " & " + (type.bytes() * Byte.SIZE - 1) + ")"
        : convert(type, LaneType.I32, count);
  }
}
