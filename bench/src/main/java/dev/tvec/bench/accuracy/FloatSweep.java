package dev.tvec.bench.accuracy;

import dev.tvec.F32;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** Compares a function of one argument with Java's double answer, on runs of consecutive floats. */
final class FloatSweep {
  private static final int RUN = 1 << 15;

  private static final int SPAN = 256;
  private static final double[] PLACES = IntStream.range(0, SPAN).asDoubleStream().toArray();

  /** Near where a parabola strays most, and primes, so that no period fits them all. */
  private static final int[] CHECKS = {53, 199};

  /** How closely an interpolated reference must follow Java's: a 4,096th of an ulp. */
  private static final double AGREEMENT = 0x1p-36;

  private final MathFunction function;
  private final List<Worst> levels;
  private final float[] inputs = new float[RUN];
  private final double[] truths = new double[RUN];
  private final float[] rounded = new float[RUN];
  private final float[] results = new float[RUN];

  private FloatSweep(MathFunction function) {
    this.function = function;
    this.levels = Worst.forEachTolerance(function);
  }

  /** Takes every run up to {@code whole}, and then one in every {@code stride}, with both signs. */
  static List<Worst> measure(MathFunction function, int whole, int stride) {
    FloatSweep sweep = new FloatSweep(function);
    long limit = Float.floatToRawIntBits((float) whole);
    for (long first = 0;
        first <= Integer.MAX_VALUE;
        first += first < limit ? RUN : (long) stride * RUN) {
      sweep.prepare((int) first);
      sweep.compare();
      sweep.mirror((int) first);
      sweep.compare();
    }
    return sweep.levels;
  }

  private void prepare(int firstBits) {
    for (int i = 0; i < RUN; i++) {
      inputs[i] = Float.intBitsToFloat(firstBits + i);
    }
    for (int from = 0; from < RUN; from += SPAN) {
      if (!interpolate(from)) {
        for (int i = from; i < from + SPAN; i++) {
          truths[i] = rough(i);
        }
      }
    }
    for (int i = 0; i < RUN; i++) {
      rounded[i] = (float) truths[i];
    }
  }

  /**
   * Fills a span from the parabola through three of Java's answers, and returns whether further
   * answers confirm it. The floats of a span are evenly spaced.
   */
  private boolean interpolate(int from) {
    int half = SPAN / 2;
    double first = rough(from);
    double middle = rough(from + half);
    double last = rough(from + SPAN - 1);
    if (Double.compare(first, middle) == 0 && Double.compare(first, last) == 0) {
      Arrays.fill(truths, from, from + SPAN, first);
      return true;
    }
    double slope = (middle - first) / half;
    double bend = ((last - first) / (SPAN - 1) - slope) / (SPAN - 1 - half);
    for (int i = 0; i < SPAN; i++) {
      truths[from + i] = first + PLACES[i] * (slope + (PLACES[i] - half) * bend);
    }
    double allowed = AGREEMENT * Math.min(Math.abs(first), Math.abs(last));
    boolean confirmed = Math.signum(first) == Math.signum(last);
    for (int check : CHECKS) {
      confirmed &= Math.abs(truths[from + check] - rough(from + check)) < allowed;
    }
    return confirmed;
  }

  private double rough(int i) {
    return function.rough(inputs[i], 0);
  }

  /** Symmetry spares only the references: the library still computes every result. */
  private void mirror(int firstBits) {
    int symmetry = function.symmetry();
    if (symmetry == 0) {
      prepare(firstBits | Integer.MIN_VALUE);
      return;
    }
    for (int i = 0; i < RUN; i++) {
      inputs[i] = -inputs[i];
      truths[i] *= symmetry;
      rounded[i] *= symmetry;
    }
  }

  private void compare() {
    for (Worst level : levels) {
      F32 x = F32.wrap(inputs).withUlps(level.tolerance);
      function.apply(x, x).copyOut(results);
      // Most runs are correctly rounded throughout, which this finds out at the speed of memory.
      for (int i = Arrays.mismatch(results, rounded); i >= 0 && i < RUN; i++) {
        if (level.mayExceed(results[i], truths[i])) {
          level.single(inputs[i], 0, results[i], truths[i]);
        }
      }
    }
  }
}
