package dev.tvec.opencl;

import dev.tvec.spi.Instruction;
import dev.tvec.spi.LaneType;
import dev.tvec.spi.Opcode;
import dev.tvec.spi.Value;

/**
 * VIP's arithmetic in OpenCL C, with Java's bits. Integers wrap, so they are added and shifted as
 * unsigned ones, and narrowed by the assignment.
 */
final class OpenClOperators {
  private OpenClOperators() {}

  static String nameOf(LaneType type) {
    return switch (type) {
      case BOOL -> "bool";
      case I8 -> "char";
      case I16 -> "short";
      case I32 -> "int";
      case I64 -> "long";
      case F32 -> "float";
      case F64 -> "double";
    };
  }

  static String nameOf(Value value) {
    return "v" + value.id();
  }

  /** The value that 64 bits encode. */
  static String decode(LaneType type, String bits) {
    return type == LaneType.F32
        ? "as_float((uint) " + bits + ")"
        : type == LaneType.F64 ? "as_double(" + bits + ")" : bits;
  }

  static String of(Instruction.Compute compute) {
    LaneType from = compute.operands().getFirst().type();
    String text =
        template(compute.opcode(), from, compute.result().type())
            .replace("$T", nameOf(compute.result().type()))
            .replace("$U", from == LaneType.I64 ? "(ulong)" : "(uint)")
            .replace("$Z", "(u" + nameOf(from) + ")")
            .replace("$M", Integer.toString(from.bytes() * Byte.SIZE - 1));
    for (int i = 0; i < compute.operands().size(); i++) {
      text = text.replace("$" + i, nameOf(compute.operands().get(i)));
    }
    return text;
  }

  /**
   * $0 to $2 are the operands and $T the result's type. $U casts to an unsigned type that C does
   * not promote, and $Z to the one of just that width, whose highest bit is number $M.
   */
  private static String template(Opcode opcode, LaneType from, LaneType to) {
    boolean real = from.isReal();
    return switch (opcode) {
      case CONVERT ->
          !real || to.isReal()
              ? "($T) $0"
              : to == LaneType.I64
                  ? "isnan($0) ? 0 : convert_long_sat($0)"
                  : "isnan($0) ? 0 : convert_int_sat($0)";
      case REINTERPRET -> "as_$T($0)";
      case ADD -> real ? "$0 + $1" : "$U $0 + $U $1";
      case SUB -> real ? "$0 - $1" : "$U $0 - $U $1";
      case MUL -> real ? "$0 * $1" : "$U $0 * $U $1";
      case DIV -> real ? "$0 / $1" : "$1 == 0 ? 0 : $1 == -1 ? ($T) -$U $0 : $0 / $1";
      case REM -> "$1 == 0 ? $0 : $1 == -1 ? 0 : $0 % $1";
      case MIN ->
          real ? "$0 != $0 || $0 < $1 || ($0 == $1 && signbit($0)) ? $0 : $1" : "$0 < $1 ? $0 : $1";
      case MAX ->
          real ? "$0 != $0 || $0 > $1 || ($0 == $1 && signbit($1)) ? $0 : $1" : "$0 > $1 ? $0 : $1";
      case NEG -> real ? "-$0" : "-$U $0";
      case ABS -> real ? "fabs($0)" : "$0 < 0 ? -$U $0 : $U $0";
      case SQRT -> "sqrt($0)";
      case FMA -> "fma($0, $1, $2)";
      case AND -> "$0 & $1";
      case OR -> "$0 | $1";
      case XOR -> "$0 ^ $1";
      case NOT -> from == LaneType.BOOL ? "!$0" : "~$0";
      case SHL -> "$U $0 << ($1 & $M)";
      case SHR -> "$0 >> ($1 & $M)";
      case USHR -> "$Z $0 >> ($1 & $M)";
      case ROTATE -> "rotate($Z $0, $Z $1)";
      case BIT_COUNT -> "popcount($Z $0)";
      case LT -> "$0 < $1";
      case LE -> "$0 <= $1";
      case GT -> "$0 > $1";
      case GE -> "$0 >= $1";
      case EQ -> "$0 == $1";
      case NE -> "$0 != $1";
      case SELECT -> "$0 ? $1 : $2";
    };
  }
}
