package dev.tvec.vip.math;

import dev.tvec.ir.Accuracy;

/** {@code sin}, {@code cos} and {@code tan}, reduced with π in three parts (Cody and Waite). */
public final class Trigonometry {
  /**
   * An angle as a whole number of quarter turns, and the sine and cosine of what is left.
   *
   * @param count an integer whose low bits count the quarter turns
   */
  private record Quadrant(Formula count, Pair sine, Pair cosine) {
    static Quadrant of(Formula x) {
      Formula rounded = x.fma(2 / Math.PI, x.rounder());
      Pair rest = reduceExactly(x, rounded.sub(x.rounder())).normalize();
      Formula r = rest.high();
      Pair square = Pair.product(r, r);
      Formula z = square.high();
      Pair head = Pair.orderedFma(r.mul(-0.5), r, x.constant(1));
      Formula cube = z.fma(r, square.low().mul(r));
      Formula sineTail =
          cube.fma(z.polynomial(Coefficients.SIN_QUARTER), rest.low().mul(head.high()));
      Formula cosineLow = head.low().sub(rest.low().mul(r));
      Formula cosineTail = z.mul(z).fma(z.polynomial(Coefficients.COS_QUARTER), cosineLow);
      return new Quadrant(rounded.bits(), new Pair(r, sineTail), new Pair(head.high(), cosineTail));
    }

    /** The sine of the angle plus some quarter turns. */
    Formula sineAfter(int quarters) {
      Formula total = count.add(quarters);
      return total.and(1).eq(0).select(sine.round(), cosine.round()).flip(total.ushr(1).parity());
    }

    Formula tangent() {
      Formula odd = count.and(1).eq(1);
      Pair divisor = cosine.unless(odd, sine).normalize();
      return sine.unless(odd, cosine).normalize().over(divisor).round().flip(count.parity());
    }
  }

  private Trigonometry() {}

  /** The sine of an angle within ±π/2, within 2 ulps. */
  public static Formula sinOfAcute(Formula x) {
    return x.oddPolynomial(Coefficients.SIN);
  }

  /** The cosine of an angle within ±π/2, with an absolute error of about an ulp of 1. */
  public static Formula cosOfAcute(Formula x) {
    Formula square = x.mul(x);
    return square.fma(square.polynomial(Coefficients.COS), 1);
  }

  static Formula sin(Formula x, Accuracy accuracy) {
    Formula sine;
    if (accuracy == Accuracy.TIGHT) {
      sine = Quadrant.of(x.abs()).sineAfter(0).flip(x.sign());
    } else {
      Formula rounded = x.fma(1 / Math.PI, x.rounder());
      sine = sinAfterHalfTurns(reduce(x, rounded.sub(x.rounder()), 1), rounded.bits(), accuracy);
    }
    return patchHuge(x, sine, x.isSingle() ? ScalarRoutine.SIN_SINGLE : ScalarRoutine.SIN);
  }

  static Formula cos(Formula x, Accuracy accuracy) {
    Formula cosine;
    if (accuracy == Accuracy.TIGHT) {
      cosine = Quadrant.of(x.abs()).sineAfter(1);
    } else {
      Formula rounded = x.abs().fma(1 / Math.PI, 0.5).add(x.rounder());
      Formula rest = reduce(x.abs(), rounded.sub(x.rounder()).sub(0.5), 1);
      cosine = sinAfterHalfTurns(rest, rounded.bits(), accuracy);
      if (accuracy == Accuracy.FAST) {
        cosine = cosine.unless(x.eq(0), 1);
      }
    }
    return patchHuge(x, cosine, x.isSingle() ? ScalarRoutine.COS_SINGLE : ScalarRoutine.COS);
  }

  static Formula tan(Formula x, Accuracy accuracy) {
    Formula tangent =
        switch (accuracy) {
          case TIGHT -> Quadrant.of(x.abs()).tangent().flip(x.sign());
          case STANDARD -> tanByPolynomial(x.abs()).flip(x.sign());
          case FAST -> tanRoughly(x);
        };
    return patchHuge(x, tangent, x.isSingle() ? ScalarRoutine.TAN_SINGLE : ScalarRoutine.TAN);
  }

  /**
   * Rounding errors could carry a sine past 1. The fast polynomial aims low enough to prevent that,
   * and the other is capped.
   */
  private static Formula sinAfterHalfTurns(Formula rest, Formula halfTurns, Accuracy accuracy) {
    if (accuracy == Accuracy.FAST) {
      return oddProduct(rest, Coefficients.SIN_FAST).flip(halfTurns.parity());
    }
    return sinOfAcute(rest.abs()).atMost(1).flip(halfTurns.parity().xor(rest.sign()));
  }

  /** {@code x (1 + x² p(x²))}: one rounding more than the sum, but it keeps the sign of zero. */
  private static Formula oddProduct(Formula x, Coefficients polynomial) {
    Formula square = x.mul(x);
    return square.fma(square.polynomial(polynomial), 1).mul(x);
  }

  private static Formula tanByPolynomial(Formula x) {
    Formula rounded = x.fma(2 / Math.PI, x.rounder());
    Pair rest = reduceExactly(x, rounded.sub(x.rounder()));
    Formula r = rest.high();
    Formula square = r.mul(r);
    Formula tail =
        square.mul(r).fma(square.polynomial(Coefficients.TAN), rest.low().fma(square, rest.low()));
    Pair tangent = Pair.orderedSum(r, tail);
    Formula estimate = x.constant(-1).div(tangent.high());
    Formula error = tangent.low().fma(estimate, tangent.high().fma(estimate, 1));
    return rounded.bits().parity().eq(0).select(tangent.high(), estimate.fma(error, estimate));
  }

  private static Formula tanRoughly(Formula x) {
    Formula rounded = x.fma(2 / Math.PI, x.rounder());
    Formula tangent = oddProduct(reduce(x, rounded.sub(x.rounder()), 0.5), Coefficients.TAN_FAST);
    return rounded.bits().parity().eq(0).select(tangent, x.constant(-1).div(tangent));
  }

  /** {@code x - count * unit * π}. With parts that are all positive, it keeps the sign of zero. */
  private static Formula reduce(Formula x, Formula count, double unit) {
    Formula rest = x;
    for (int part = 0; part < 3; part++) {
      rest = count.fma(-unit * x.part(Coefficients.PI_FROM_BELOW, part), rest);
    }
    return rest;
  }

  /** {@code x - quarters * π/2}. The low part is small beside the high one unless both are tiny. */
  private static Pair reduceExactly(Formula x, Formula quarters) {
    Formula exact = quarters.fma(-x.part(Coefficients.PI, 0) / 2, x);
    Pair rest =
        Pair.product(quarters, x.constant(-x.part(Coefficients.PI, 1) / 2)).plusLarger(exact);
    return new Pair(rest.high(), quarters.fma(-x.part(Coefficients.PI, 2) / 2, rest.low()));
  }

  private static Formula patchHuge(Formula x, Formula usual, ScalarRoutine routine) {
    return usual.patch(x.abs().gt(x.isSingle() ? 0x1p17 : 0x1p30), routine, x, x);
  }
}
