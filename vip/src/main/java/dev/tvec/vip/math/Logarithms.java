package dev.tvec.vip.math;

import dev.tvec.ir.Accuracy;
import dev.tvec.spi.LaneType;

/** {@code log}, {@code log1p} and {@code log10}. */
public final class Logarithms {
  private static final double SQRT_2 = 1.4142135623730951;

  /** A positive real as {@code 2^exponent (1 + excess)}, with {@code 1 + excess} from √½ to √2. */
  record Split(Formula exponent, Formula excess) {
    /** The excess is infinite for infinity, and NaN for NaN and for anything with a minus sign. */
    static Split of(Formula x) {
      // Subnormals move up, and the rest down so that the reciprocal power of two is normal.
      int up = x.fractionBits() + 8;
      Formula tiny = x.lt(Math.scalb(1.0, 8 - x.bias()));
      Formula moved = x.mul(x.constant(0.25).unless(tiny, Math.scalb(1.0, up)));
      // As an integer, every negative real is at most -1, which is a NaN.
      Formula positive = moved.bits().max(-1).real();
      return of(positive, x.constant(origin(x) + 2).unless(tiny, origin(x) - up));
    }

    private static Split of(Formula x, Formula origin) {
      Formula bits = x.bits();
      long mirror = x.bitsOf(SQRT_2) + x.bitsOf(1);
      Formula inverse = bits.integer(mirror).sub(bits).and(x.bitsOf(Double.POSITIVE_INFINITY));
      Formula exponent =
          x.isSingle()
              ? inverse.convert(LaneType.F32).fma(-Math.scalb(1.0, -x.fractionBits()), origin)
              : origin.sub(
                  inverse.ushr(x.fractionBits()).or(bits.integer(x.bitsOf(x.rounder()))).real());
      return new Split(exponent, x.fma(inverse.real(), -1));
    }

    /** What the exponent field of 1 reads as. AVX2 cannot convert a long, so there it is offset. */
    private static double origin(Formula x) {
      return x.isSingle() ? x.bias() : x.rounder() + x.bias();
    }

    Formula log(boolean fast) {
      return exponent.fma(excess.part(Coefficients.LN_2, 0), logOfSignificand(fast));
    }

    /** For doubles a division pays: the series in the ratio has a third as many terms. */
    private Formula logOfSignificand(boolean fast) {
      if (excess.isSingle()) {
        Formula rest = excess.polynomial(fast ? Coefficients.LOG_FAST : Coefficients.LOG);
        return excess.mul(excess).fma(rest, excess);
      }
      Formula ratio = excess.div(excess.fma(0.5, 1));
      if (fast) {
        return ratio.oddPolynomial(Coefficients.ATANH_FAST);
      }
      // The ratio is excess - ratio * excess / 2, where its rounding error counts for less.
      Formula square = ratio.mul(ratio);
      return ratio.fma(square.fma(square.polynomial(Coefficients.ATANH), excess.mul(-0.5)), excess);
    }

    /**
     * {@code 2 s}, where {@code s = excess / (2 + excess)} and the logarithm is {@code 2 atanh s}.
     */
    private Pair ratio() {
      Formula inverse = excess.fma(0.5, 1).reciprocal();
      Formula high = excess.mul(inverse);
      return new Pair(high, high.mul(-0.5).fma(excess, excess.sub(high)).mul(inverse));
    }

    /** The logarithm, with about four bits to spare. */
    Pair logPair() {
      Pair ratio = ratio();
      Formula square = ratio.high().mul(ratio.high());
      Formula tail =
          square.mul(ratio.high()).fma(square.polynomial(Coefficients.ATANH), ratio.low());
      return addExponent(new Pair(ratio.high(), tail));
    }

    private Pair addExponent(Pair near) {
      return near.plusLarger(Pair.constant(excess, Coefficients.LN_2).times(exponent));
    }
  }

  private Logarithms() {}

  /** The logarithm, within 2 ulps, of a real that is known to be far from zero and infinity. */
  public static Formula logOfOrdinary(Formula x) {
    return Split.of(x, x.constant(Split.origin(x))).log(false);
  }

  /** The same with an absolute error below an ulp of one half, whatever its size. */
  static Pair roughPair(Formula x) {
    Split split = Split.of(x, x.constant(Split.origin(x)));
    return Pair.constant(x, Coefficients.LN_2)
        .times(split.exponent())
        .plusSmall(split.logOfSignificand(false));
  }

  static Formula log(Formula x, Accuracy accuracy) {
    Split split = Split.of(x);
    if (accuracy == Accuracy.TIGHT) {
      return withEnds(x, split.logPair().round());
    }
    Formula log = split.log(accuracy == Accuracy.FAST);
    // The polynomials for floats run as one chain with a positive leading term, which carries
    // infinity.
    return x.isSingle() ? log.unless(x.eq(0), Double.NEGATIVE_INFINITY) : withEnds(x, log);
  }

  static Formula log10(Formula x) {
    return withEnds(x, Split.of(x).logPair().times(Pair.constant(x, Coefficients.LOG10_E)).round());
  }

  static Formula log1p(Formula x) {
    Pair sum = Pair.sum(x, x.constant(1));
    Split split = Split.of(sum.high());
    // Near zero the excess is x itself. Elsewhere, what the sum lost enters through the slope.
    Formula near = split.exponent().eq(0).and(x.gt(-1));
    Formula lost = sum.low().div(sum.high()).unless(near, 0);
    Pair log = new Split(split.exponent(), near.select(x, split.excess())).logPair();
    return Exponentials.identityNearZero(x, withEnds(sum.high(), log.plusSmall(lost).round()));
  }

  /**
   * The logarithm with about eleven bits to spare, which a large exponent in {@code pow} uses up.
   */
  static Pair extended(Formula x) {
    Split split = Split.of(x);
    Pair ratio = split.ratio();
    Formula u = ratio.high();
    Pair square = Pair.product(u, u);
    Formula z = square.high();
    Pair twelfth = Pair.constant(x, Coefficients.TWELFTH);
    Pair series = Pair.orderedFma(z, z.polynomial(Coefficients.ATANH_TAIL), twelfth.high());
    Pair cubic = square.times(u).times(series.plusSmall(twelfth.low()));
    Formula slope = z.fma(z.fma(1.0 / 16, 0.25), 1);
    Pair near = cubic.plusLarger(u);
    Pair log = split.addExponent(new Pair(near.high(), ratio.low().fma(slope, near.low())));
    return new Pair(withEnds(x, log.high()), log.low());
  }

  private static Formula withEnds(Formula x, Formula log) {
    return log.unless(x.eq(0), Double.NEGATIVE_INFINITY)
        .unless(x.eq(Double.POSITIVE_INFINITY), Double.POSITIVE_INFINITY);
  }
}
