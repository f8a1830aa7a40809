package dev.tvec.bench.accuracy;

import dev.tvec.F32;
import dev.tvec.F64;
import java.util.List;
import java.util.SplittableRandom;

/** Measures a function on seeded random arguments, where there are too many to try them all. */
final class Sampling {
  private static final int BATCH = 1 << 12;

  private final MathFunction function;
  private final boolean single;
  private final SplittableRandom random = new SplittableRandom(1);
  private final List<Worst> levels;
  private final double[] x = new double[BATCH];
  private final double[] y = new double[BATCH];
  private final double[][] results = new double[Worst.TOLERANCES.length][BATCH];

  private Sampling(MathFunction function, boolean single) {
    this.function = function;
    this.levels = Worst.forEachTolerance(function);
    this.single = single;
  }

  static List<Worst> measure(MathFunction function, boolean single, long count) {
    Sampling sampling = new Sampling(function, single);
    for (long done = 0; done < count; done += BATCH) {
      sampling.draw();
      sampling.evaluate();
      for (int i = 0; i < BATCH; i++) {
        sampling.compare(i);
      }
    }
    return sampling.levels;
  }

  private void draw() {
    for (int i = 0; i < BATCH; i++) {
      x[i] = narrow(argument());
      if (function.isBinary()) {
        y[i] = narrow(random.nextBoolean() ? argument() : partner(x[i]));
      }
    }
  }

  /** Any bit pattern, any size, everyday sizes, and the places where reductions cancel. */
  private double argument() {
    double unit = random.nextDouble(-1, 1);
    return switch (random.nextInt(8)) {
      case 0 ->
          single
              ? Float.intBitsToFloat(random.nextInt())
              : Double.longBitsToDouble(random.nextLong());
      case 1 -> Math.scalb(unit, random.nextInt(-60, 45));
      case 2 -> Math.signum(unit) + Math.scalb(random.nextDouble(-1, 1), -random.nextInt(53));
      case 3 -> Math.rint(Math.scalb(unit, random.nextInt(32))) * (Math.PI / 2);
      case 4 -> unit * exponentRange();
      case 5 -> unit * (function.isSpecialFunction() ? 40 : 8);
      case 6 -> unit * 2;
      default -> unit;
    };
  }

  /** Independent pairs seldom give a finite power, or two sides that both count. */
  private double partner(double first) {
    double unit = random.nextDouble(-1, 1);
    return function == MathFunction.POW
        ? unit * exponentRange() / StrictMath.log(Math.abs(first))
        : first * unit * 4;
  }

  private double exponentRange() {
    return single ? 105 : 746;
  }

  private double narrow(double value) {
    return single ? (float) value : value;
  }

  private void evaluate() {
    for (int level = 0; level < levels.size(); level++) {
      int tolerance = levels.get(level).tolerance;
      if (single) {
        F32 first = F64.wrap(x).toF32().withUlps(tolerance);
        function.apply(first, F64.wrap(y).toF32()).toF64().copyOut(results[level]);
      } else {
        function.apply(F64.wrap(x).withUlps(tolerance), F64.wrap(y)).copyOut(results[level]);
      }
    }
  }

  private void compare(int i) {
    double rough = function.rough(x[i], y[i]);
    boolean exact = Worst.isSpecial(rough) || Worst.isSpecial(x[i]) || !Double.isFinite(y[i]);
    int shift = -Math.getExponent(rough);
    Wide truth = single || exact ? Wide.ONE : function.precise(x[i], y[i], shift);
    for (int level = 0; level < levels.size(); level++) {
      Worst worst = levels.get(level);
      double result = results[level][i];
      if (function == MathFunction.LOG_GAMMA && Math.abs(rough) < 1) {
        worst.absolute(
            x[i], result, WideSpecial.logGamma(x[i]), single ? Math.ulp(1f) : Math.ulp(1.0));
      } else if (single) {
        worst.single(x[i], y[i], (float) result, rough);
      } else if (exact) {
        worst.exact(x[i], y[i], result, rough);
      } else {
        worst.wide(x[i], y[i], result, rough, truth, shift);
      }
    }
  }
}
