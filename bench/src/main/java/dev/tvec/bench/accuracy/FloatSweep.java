package dev.tvec.bench.accuracy;

import dev.tvec.F32;
import java.util.Arrays;
import java.util.List;

/** Compares a function of one argument with Java's double answer, on runs of consecutive floats. */
final class FloatSweep {
  static final int RUN = 1 << 15;

  private final MathFunction function;
  private final List<Worst> levels = Worst.forEachTolerance();
  private final float[] inputs = new float[RUN];
  private final double[] truths = new double[RUN];
  private final float[] rounded = new float[RUN];
  private final float[] results = new float[RUN];

  private FloatSweep(MathFunction function) {
    this.function = function;
  }

  /** Takes one run in every {@code stride}, with both signs: all 2³² floats if that is 1. */
  static List<Worst> measure(MathFunction function, int stride) {
    FloatSweep sweep = new FloatSweep(function);
    for (long first = 0; first <= Integer.MAX_VALUE; first += (long) stride * RUN) {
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
      truths[i] = function.rough(inputs[i], 0);
      rounded[i] = (float) truths[i];
    }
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
        level.single(inputs[i], 0, results[i], truths[i]);
      }
    }
  }
}
