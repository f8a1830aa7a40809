package dev.tvec.vip.math;

import dev.tvec.ir.Accuracy;

/** {@code sin}, {@code cos} and {@code tan}, reduced with π in three parts (Cody and Waite). */
public final class Trigonometry {
  /**
   * An angle as a whole number of quarter turns, and the sine and cosine of what is left.
   *
   * @param count an integer whose low bits count the quarter turns
   */
  private record Quadrant(Term count, Pair sine, Pair cosine) {
    static Quadrant of(Term x) {
      Term rounded = x.fma(2 / Math.PI, x.rounder());
      Term n = rounded.sub(x.rounder());
      Term exact = n.fma(-x.part(Coefficients.PI, 0) / 2, x);
      Pair rest = Pair.product(n, x.constant(-x.part(Coefficients.PI, 1) / 2)).plusLarger(exact);
      rest = Pair.orderedSum(rest.high(), n.fma(-x.part(Coefficients.PI, 2) / 2, rest.low()));
      Term r = rest.high();
      Pair square = Pair.product(r, r);
      Term z = square.high();
      Pair head = Pair.orderedFma(r.mul(-0.5), r, x.constant(1));
      Term cube = z.fma(r, square.low().mul(r));
      Term sineTail = cube.fma(z.polynomial(Coefficients.SIN_QUARTER), rest.low().mul(head.high()));
      Term cosineLow = head.low().sub(rest.low().mul(r));
      Term cosineTail = z.mul(z).fma(z.polynomial(Coefficients.COS_QUARTER), cosineLow);
      return new Quadrant(rounded.bits(), new Pair(r, sineTail), new Pair(head.high(), cosineTail));
    }

    /** The sine of the angle plus some quarter turns. */
    Term sineAfter(int quarters) {
      Term total = count.add(quarters);
      return total.and(1).eq(0).select(sine.round(), cosine.round()).flip(total.ushr(1).parity());
    }

    Term tangent() {
      Term odd = count.and(1).eq(1);
      Pair divisor = cosine.unless(odd, sine).normalize();
      return sine.unless(odd, cosine).normalize().over(divisor).round().flip(count.parity());
    }
  }

  private Trigonometry() {}

  /** The sine of an angle within ±π/2, within 2 ulps. */
  public static Term sinOfAcute(Term x) {
    return x.oddPolynomial(Coefficients.SIN);
  }

  /** The cosine of an angle within ±π/2, with an absolute error of about an ulp of 1. */
  public static Term cosOfAcute(Term x) {
    Term square = x.mul(x);
    return square.fma(square.polynomial(Coefficients.COS), 1);
  }

  static Term sin(Term x, Accuracy accuracy) {
    Term angle = x.abs();
    Term sine;
    if (accuracy == Accuracy.TIGHT) {
      sine = Quadrant.of(angle).sineAfter(0);
    } else {
      Term rounded = angle.fma(1 / Math.PI, x.rounder());
      sine =
          sinAfterHalfTurns(angle, rounded.sub(x.rounder()), accuracy)
              .flip(rounded.bits().parity());
    }
    return patchHuge(x, sine.flip(x.sign()), ScalarRoutine.SIN);
  }

  static Term cos(Term x, Accuracy accuracy) {
    Term angle = x.abs();
    if (accuracy == Accuracy.TIGHT) {
      return patchHuge(x, Quadrant.of(angle).sineAfter(1), ScalarRoutine.COS);
    }
    Term rounded = angle.fma(1 / Math.PI, 0.5).add(x.rounder());
    Term sine = sinAfterHalfTurns(angle, rounded.sub(x.rounder()).sub(0.5), accuracy);
    return patchHuge(x, sine.flip(rounded.bits().parity()), ScalarRoutine.COS);
  }

  static Term tan(Term x) {
    return patchHuge(x, Quadrant.of(x.abs()).tangent().flip(x.sign()), ScalarRoutine.TAN);
  }

  private static Term sinAfterHalfTurns(Term angle, Term halfTurns, Accuracy accuracy) {
    Term rest = angle;
    for (int part = 0; part < 3; part++) {
      rest = halfTurns.fma(-angle.part(Coefficients.PI, part), rest);
    }
    return rest.oddPolynomial(accuracy == Accuracy.FAST ? Coefficients.SIN_FAST : Coefficients.SIN);
  }

  private static Term patchHuge(Term x, Term usual, ScalarRoutine routine) {
    return usual.patch(x.abs().gt(x.isSingle() ? 0x1p17 : 0x1p40), routine, x, x);
  }
}
