package dev.tvec.codegen.vector;

import static dev.tvec.spi.LaneType.BOOL;
import static dev.tvec.spi.LaneType.F32;
import static dev.tvec.spi.LaneType.F64;
import static dev.tvec.spi.LaneType.I16;
import static dev.tvec.spi.LaneType.I32;
import static dev.tvec.spi.LaneType.I64;
import static dev.tvec.spi.LaneType.I8;
import static dev.tvec.spi.Opcode.ABS;
import static dev.tvec.spi.Opcode.ADD;
import static dev.tvec.spi.Opcode.AND;
import static dev.tvec.spi.Opcode.CONVERT;
import static dev.tvec.spi.Opcode.DIV;
import static dev.tvec.spi.Opcode.EQ;
import static dev.tvec.spi.Opcode.GE;
import static dev.tvec.spi.Opcode.LE;
import static dev.tvec.spi.Opcode.LT;
import static dev.tvec.spi.Opcode.MAX;
import static dev.tvec.spi.Opcode.MIN;
import static dev.tvec.spi.Opcode.MUL;
import static dev.tvec.spi.Opcode.NE;
import static dev.tvec.spi.Opcode.NEG;
import static dev.tvec.spi.Opcode.OR;
import static dev.tvec.spi.Opcode.REINTERPRET;
import static dev.tvec.spi.Opcode.REM;
import static dev.tvec.spi.Opcode.SELECT;
import static dev.tvec.spi.Opcode.SHL;
import static dev.tvec.spi.Opcode.SHR;
import static dev.tvec.spi.Opcode.SUB;
import static dev.tvec.spi.Opcode.USHR;
import static dev.tvec.spi.Opcode.XOR;

import dev.tvec.spi.Instruction;
import dev.tvec.spi.Instruction.Compute;
import dev.tvec.spi.Instruction.Lanes;
import dev.tvec.spi.Instruction.Repeat;
import dev.tvec.spi.Instruction.Store;
import dev.tvec.spi.LaneType;
import dev.tvec.spi.Opcode;
import dev.tvec.spi.Value;
import dev.tvec.vip.Instructions;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Rewrites the body of a {@link Lanes} so that what the machine lacks, or does slowly, is made of
 * what it has. The bits stay the same.
 *
 * <p>The result bends one rule of VIP: a {@code BOOL} buffer is stored from {@code I8} zeros and
 * ones.
 */
final class Substitutes extends Rewriter {
  private final Machine machine;
  private final boolean masks;
  private final Map<Integer, Long> constants;
  private final List<Instruction> original;
  private final Set<Integer> invariants = new HashSet<>();

  /** {@code masks} says whether masks may be used just to gain speed. */
  Substitutes(KernelEmitter owner, boolean masks, List<Instruction> original) {
    super(owner);
    this.machine = owner.machine;
    this.masks = masks;
    this.constants = owner.constants;
    this.original = original;
    for (Value input : Instructions.inputs(original)) {
      invariants.add(input.id());
    }
  }

  List<Instruction> rewrite() {
    return block(() -> original.forEach(this::rewrite));
  }

  private void rewrite(Instruction instruction) {
    if (instruction instanceof Compute compute && compute.result().varying()) {
      substitute(compute);
      renameLast(compute.result());
    } else if (instruction instanceof Store store && store.value().type() == BOOL) {
      add(new Store(store.buffer(), store.offset(), convert(store.value(), I8)));
    } else if (instruction instanceof Repeat loop) {
      List<Instruction> body = block(() -> loop.body().forEach(this::rewrite));
      add(new Repeat(loop.counter(), loop.from(), loop.to(), loop.carried(), body, loop.proceed()));
    } else {
      add(instruction);
    }
  }

  private void substitute(Compute compute) {
    Opcode opcode = compute.opcode();
    LaneType type = compute.result().type();
    Value first = compute.operands().getFirst();
    Value last = compute.operands().getLast();
    if (opcode == CONVERT) {
      convert(first, type);
    } else if (opcode == DIV && !type.isReal()) {
      divide(first, last);
    } else if (opcode == REM) {
      op(SUB, first, op(MUL, divide(first, last), last));
    } else if (opcode == ABS && type == I64 && !machine.hasLongAbsolute()) {
      op(MAX, first, op(NEG, first));
    } else if (opcode == SELECT && type == BOOL) {
      op(XOR, last, op(AND, first, op(XOR, compute.operands().get(1), last)));
    } else if ((opcode == MIN || opcode == MAX) && clampsFaster(last)) {
      clamp(opcode, first, last);
    } else if ((opcode == MIN || opcode == MAX) && clampsFaster(first)) {
      clamp(opcode, last, first);
    } else {
      add(compute);
    }
  }

  private Value convert(Value value, LaneType to) {
    LaneType from = value.type();
    if (from == BOOL) {
      return op(SELECT, value, number(to, 1), number(to, 0));
    }
    if (from.isReal() && to.bytes() < Integer.BYTES) {
      return convert(convert(value, I32), to);
    }
    if (value.varying() && !machine.castsBetweenLongAndReal()) {
      if (from == I64 && to.isReal()) {
        return to == F64 ? longToDouble(value) : convert(longToDouble(roundToOdd(value)), F32);
      }
      if (from.isReal() && to == I64) {
        return doubleToLong(from == F64 ? value : convert(value, F64));
      }
    }
    return define(CONVERT, to, value);
  }

  /** Plants each half in the significand of a power of two, so that only the last sum rounds. */
  private Value longToDouble(Value value) {
    Value low = op(OR, op(AND, value, bits(I64, 0xFFFF_FFFFL)), bits(I64, encode(F64, 0x1p52)));
    Value high = op(XOR, op(USHR, value, bits(I64, 32)), bits(I64, encode(F64, 0x1p84 + 0x1p63)));
    Value upper = op(SUB, define(REINTERPRET, F64, high), number(F64, 0x1p84 + 0x1p63 + 0x1p52));
    return op(ADD, upper, define(REINTERPRET, F64, low));
  }

  /** Folds the bits that a double would lose into one, so that a float is rounded only once. */
  private Value roundToOdd(Value value) {
    Value lost = bits(I64, 0x7FF);
    Value sticky = op(OR, value, op(ADD, op(AND, value, lost), lost));
    Value excess = op(USHR, op(ADD, value, bits(I64, 1L << 53)), bits(I64, 54));
    return op(SELECT, test(EQ, excess, bits(I64, 0)), value, op(AND, sticky, bits(I64, ~0x7FFL)));
  }

  /** Shifts the significand into place, then saturates as Java's cast does. */
  private Value doubleToLong(Value value) {
    Value size = op(ABS, value);
    Value raw = define(REINTERPRET, I64, size);
    Value significand = op(OR, op(SHL, raw, bits(I64, 11)), bits(I64, Long.MIN_VALUE));
    Value distance = op(SUB, bits(I64, Double.MAX_EXPONENT + 63), op(USHR, raw, bits(I64, 52)));
    Value whole =
        op(SELECT, test(GE, size, number(F64, 1)), op(USHR, significand, distance), bits(I64, 0));
    Value signed = op(SELECT, test(LT, value, number(F64, 0)), op(NEG, whole), whole);
    Value capped =
        op(SELECT, test(GE, value, number(F64, 0x1p63)), bits(I64, Long.MAX_VALUE), signed);
    return op(SELECT, test(LE, value, number(F64, -0x1p63)), bits(I64, Long.MIN_VALUE), capped);
  }

  /** A real with twice the integer's bits never rounds a quotient up to the next integer. */
  private Value divide(Value dividend, Value divisor) {
    LaneType type = dividend.type();
    long known = constants.getOrDefault(divisor.id(), 0L);
    if (known > 0 && Long.bitCount(known) == 1) {
      Value sign = op(SHR, dividend, bits(type, type.bytes() * Byte.SIZE - 1));
      Value biased = op(ADD, dividend, op(AND, sign, bits(type, known - 1)));
      return op(SHR, biased, bits(type, Long.numberOfTrailingZeros(known)));
    }
    LaneType real = type == I32 ? F64 : F32;
    Value quotient =
        type == I64
            ? divideLongs(dividend, divisor)
            : convert(op(DIV, convert(dividend, real), convert(divisor, real)), type);
    if (known > 0) {
      return quotient;
    }
    if (type == I32) {
      // The least integer over -1 wraps around, where the cast saturates.
      quotient = op(SELECT, test(EQ, divisor, bits(type, -1)), op(NEG, dividend), quotient);
    }
    return op(SELECT, test(EQ, divisor, bits(type, 0)), bits(type, 0), quotient);
  }

  /**
   * Two estimates from a reciprocal that is a little too small. Neither passes the quotient, and
   * together they fall short by at most one.
   */
  private Value divideLongs(Value dividend, Value divisor) {
    Value reciprocal = op(DIV, number(F64, 1 - 0x1p-50), convert(divisor, F64));
    Value first = convert(op(MUL, convert(dividend, F64), reciprocal), I64);
    Value rest = op(SUB, dividend, op(MUL, first, divisor));
    Value second = convert(op(MUL, convert(rest, F64), reciprocal), I64);
    Value left = op(SUB, rest, op(MUL, second, divisor));
    // Magnitudes are compared as negative numbers, since the least long has no positive one.
    Value fallsShort = test(LE, op(MIN, left, op(NEG, left)), op(MIN, divisor, op(NEG, divisor)));
    Value step = op(OR, op(SHR, op(XOR, dividend, divisor), bits(I64, 63)), bits(I64, 1));
    return op(ADD, op(ADD, first, second), op(SELECT, fallsShort, step, bits(I64, 0)));
  }

  private boolean clampsFaster(Value bound) {
    return bound.type().isReal()
        && invariants.contains(bound.id())
        && masks
        && !machine.hasRealMinimum();
  }

  /**
   * {@code MIN} or {@code MAX} with an invariant bound, as one comparison and one selection. The
   * threshold differs from the bound where that is NaN, which always wins, or the zero that loses
   * to the other zero. C2 computes it outside the loop.
   */
  private void clamp(Opcode opcode, Value value, Value bound) {
    LaneType type = bound.type();
    double side = opcode == MAX ? 1 : -1;
    long losingZero = encode(type, side * -0.0);
    Long known = constants.get(bound.id());
    Value threshold = bound;
    if (known == null || known == losingZero || isNaN(type, known)) {
      LaneType integer = type == F32 ? I32 : I64;
      Value loses = test(EQ, define(REINTERPRET, integer, bound), bits(integer, losingZero));
      Value nudged = op(SELECT, loses, bits(type, losingZero + 1), bound);
      Value infinity = number(type, side * Double.POSITIVE_INFINITY);
      threshold = op(SELECT, test(NE, bound, bound), infinity, nudged);
    }
    op(SELECT, test(opcode == MAX ? LE : GE, value, threshold), bound, value);
  }

  private static boolean isNaN(LaneType type, long bits) {
    return Double.isNaN(
        type == F32 ? Float.intBitsToFloat((int) bits) : Double.longBitsToDouble(bits));
  }

  private static long encode(LaneType type, double number) {
    return switch (type) {
      case BOOL, I8, I16, I32, I64 -> (long) number;
      case F32 -> Float.floatToRawIntBits((float) number);
      case F64 -> Double.doubleToRawLongBits(number);
    };
  }

  private Value number(LaneType type, double number) {
    return bits(type, encode(type, number));
  }

  private Value test(Opcode opcode, Value left, Value right) {
    return define(opcode, BOOL, left, right);
  }
}
