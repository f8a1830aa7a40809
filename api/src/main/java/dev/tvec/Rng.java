package dev.tvec;

import dev.tvec.frontend.derive.Views;
import dev.tvec.frontend.trace.Draws;
import dev.tvec.ir.Distribution;
import dev.tvec.ir.Node;

/**
 * Counter-based random numbers (Threefry4x32-20), which take no memory and fuse like any operator.
 *
 * <p>Each call is a new draw, fixed when the call is made. A value depends only on the seed, the
 * draw's number, the counters of the traced loops around it, and its position. So each round of a
 * loop, each element under {@link TVecs#map} and each replay of a compiled function that captured
 * this generator draws afresh. Without dims, a draw has rank 0.
 *
 * <p>A generator belongs to one thread: give a shared function a rank-0 seed as an argument. It is
 * not for cryptography.
 */
public final class Rng {
  private static final long LOW_HALF = 0xFFFF_FFFFL;

  private final Draws draws;

  /** Equal seeds give equal draws on every machine. */
  public Rng(long seed) {
    this(I64.constant(seed));
  }

  /** From a seed of rank 0, which may be the argument of a traced function. */
  public Rng(I64 seed) {
    if (Require.present("Rng", "the seed", seed).rank() > 0) {
      throw new IllegalArgumentException("Rng: the seed must have rank 0, not " + seed);
    }
    draws = new Draws(seed.node);
  }

  /** Multiples of 2<sup>-24</sup> in [0, 1). */
  public F32 uniformF32(long... dims) {
    return new F32(draw("uniformF32", Distribution.UNIFORM_F32, dims), null, null);
  }

  /** Multiples of 2<sup>-53</sup> in [0, 1). */
  public F64 uniformF64(long... dims) {
    return new F64(draw("uniformF64", Distribution.UNIFORM_F64, dims), null, null);
  }

  /** Standard normal values, all finite. */
  public F32 normalF32(long... dims) {
    return new F32(draw("normalF32", Distribution.NORMAL_F32, dims), null, null);
  }

  /** Standard normal values, all finite. */
  public F64 normalF64(long... dims) {
    return new F64(draw("normalF64", Distribution.NORMAL_F64, dims), null, null);
  }

  /**
   * From {@code origin} (inclusive) to {@code bound} (exclusive). Probabilities differ by less than
   * one part in 2<sup>32</sup>.
   */
  public I32 uniformI32(int origin, int bound, long... dims) {
    requireRange("uniformI32", origin, bound);
    return highProduct(bits("uniformI32", dims), (long) bound - origin).toI32().add(origin);
  }

  /**
   * From {@code origin} (inclusive) to {@code bound} (exclusive). Probabilities differ by less than
   * one part in 2<sup>64</sup>. It counts as two draws.
   */
  public I64 uniformI64(long origin, long bound, long... dims) {
    requireRange("uniformI64", origin, bound);
    long range = bound - origin;
    I64 high = bits("uniformI64", dims);
    I64 middle = high.mul(range);
    I64 sum = middle.add(highProduct(bits("uniformI64", dims), range));
    Bool carries = sum.xor(Long.MIN_VALUE).lt(middle.xor(Long.MIN_VALUE));
    return highProduct(high, range).add(carries.toI64()).add(origin);
  }

  private static void requireRange(String operator, long origin, long bound) {
    if (origin >= bound) {
      throw new IllegalArgumentException(
          operator + ": the bound " + bound + " must be above the origin " + origin);
    }
  }

  /** {@link Math#unsignedMultiplyHigh}. */
  private static I64 highProduct(I64 value, long factor) {
    I64 low = value.and(LOW_HALF);
    I64 high = value.ushr(32);
    I64 middle = high.mul(factor & LOW_HALF).add(low.mul(factor & LOW_HALF).ushr(32));
    if (factor >>> 32 == 0) {
      return middle.ushr(32);
    }
    I64 across = low.mul(factor >>> 32).add(middle.and(LOW_HALF));
    return high.mul(factor >>> 32).add(middle.ushr(32)).add(across.ushr(32));
  }

  private I64 bits(String operator, long[] dims) {
    return new I64(draw(operator, Distribution.BITS_I64, dims), null, null);
  }

  private Node draw(String operator, Distribution distribution, long[] dims) {
    return draws.next(distribution, Views.dims(operator, dims));
  }
}
