package dev.tvec.vip.math;

import static dev.tvec.vip.math.Precise.DIGITS;
import static dev.tvec.vip.math.Precise.over;
import static dev.tvec.vip.math.Precise.times;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.function.DoubleUnaryOperator;
import java.util.function.UnaryOperator;

/** Finds the polynomial with the least weighted error on a grid, by Remez's exchange. */
final class Minimax {
  private static final int GRID = 200;
  private static final int MOST_EXCHANGES = 30;

  /** This many of the lowest coefficients are rounded one by one, with the rest fitted anew. */
  private static final int REFITTED = 4;

  /** What a polynomial should equal on an interval, and how much an error at each point counts. */
  record Target(
      double from, double to, UnaryOperator<BigDecimal> function, DoubleUnaryOperator weight) {}

  private final BigDecimal[] points = new BigDecimal[GRID];
  private final BigDecimal[] values = new BigDecimal[GRID];
  private final double[] weights = new double[GRID];
  private double worst;

  Minimax(Target target) {
    for (int i = 0; i < GRID; i++) {
      double fraction = (1 - StrictMath.cos(Math.PI * (i + 0.5) / GRID)) / 2;
      double x = (float) (target.from() + (target.to() - target.from()) * fraction);
      points[i] = Precise.of(x);
      values[i] = target.function().apply(points[i]);
      weights[i] = Math.abs(target.weight().applyAsDouble(x));
    }
  }

  /** The coefficients, lowest first, each exact in the given type. Call it once. */
  double[] fit(int count, boolean single) {
    double[] rounded = new double[count];
    BigDecimal[] rest = exchange(count);
    for (int i = 0, used = 0; i < count; i++) {
      rounded[i] = single ? rest[used].floatValue() : rest[used].doubleValue();
      used++;
      if (i < REFITTED && i + 1 < count) {
        divideOut(rounded[i]);
        rest = exchange(count - i - 1);
        used = 0;
      }
    }
    return rounded;
  }

  /** The greatest weighted error of the last fit. */
  double worst() {
    return worst;
  }

  private void divideOut(double coefficient) {
    for (int i = 0; i < GRID; i++) {
      values[i] = over(values[i].subtract(Precise.of(coefficient)), points[i]);
      weights[i] *= Math.abs(points[i].doubleValue());
    }
  }

  private BigDecimal[] exchange(int count) {
    List<Integer> reference = new ArrayList<>();
    for (int i = 0; i <= count; i++) {
      reference.add((2 * i + 1) * GRID / (2 * count + 2));
    }
    for (int round = 0; round < MOST_EXCHANGES; round++) {
      BigDecimal[] solution = level(reference);
      double[] errors = new double[GRID];
      worst = 0;
      for (int i = 0; i < GRID; i++) {
        BigDecimal sum = BigDecimal.ZERO;
        for (int k = count - 1; k >= 0; k--) {
          sum = sum.multiply(points[i]).add(solution[k], DIGITS);
        }
        errors[i] = sum.subtract(values[i]).doubleValue() * weights[i];
        worst = Math.max(worst, Math.abs(errors[i]));
      }
      double levelled = Math.abs(solution[count].doubleValue());
      if (worst <= levelled * 1.01) {
        return solution;
      }
      reference = peaks(errors, levelled, count + 1);
    }
    throw new IllegalStateException(
        "the exchange does not converge for " + count + " coefficients");
  }

  /** Points where the error peaks with alternating signs, the highest among them. */
  private static List<Integer> peaks(double[] errors, double levelled, int count) {
    List<Integer> peaks = new ArrayList<>();
    for (int i = 0; i < GRID; i++) {
      if (Math.abs(errors[i]) < levelled * 0.999) {
        continue;
      }
      if (peaks.isEmpty() || (errors[i] > 0) != (errors[peaks.getLast()] > 0)) {
        peaks.add(i);
      } else if (Math.abs(errors[i]) > Math.abs(errors[peaks.getLast()])) {
        peaks.set(peaks.size() - 1, i);
      }
    }
    while (peaks.size() > count) {
      if (Math.abs(errors[peaks.getFirst()]) < Math.abs(errors[peaks.getLast()])) {
        peaks.removeFirst();
      } else {
        peaks.removeLast();
      }
    }
    return peaks;
  }

  /** The coefficients whose errors at the reference alternate with one size, and then that size. */
  private BigDecimal[] level(List<Integer> reference) {
    int size = reference.size();
    BigDecimal[][] rows = new BigDecimal[size][size + 1];
    for (int i = 0; i < size; i++) {
      int point = reference.get(i);
      for (int k = 0; k < size - 1; k++) {
        rows[i][k] = k == 0 ? BigDecimal.ONE : times(rows[i][k - 1], points[point]);
      }
      rows[i][size - 1] = Precise.of((i % 2 == 0 ? 1 : -1) / weights[point]);
      rows[i][size] = values[point];
    }
    // The leading minors are Vandermonde determinants, so no pivot is zero.
    for (int pivot = 0; pivot < size; pivot++) {
      for (int i = pivot + 1; i < size; i++) {
        BigDecimal factor = over(rows[i][pivot], rows[pivot][pivot]);
        for (int k = pivot + 1; k <= size; k++) {
          rows[i][k] = rows[i][k].subtract(factor.multiply(rows[pivot][k]), DIGITS);
        }
      }
    }
    BigDecimal[] solution = new BigDecimal[size];
    for (int i = size - 1; i >= 0; i--) {
      BigDecimal rest = rows[i][size];
      for (int k = i + 1; k < size; k++) {
        rest = rest.subtract(rows[i][k].multiply(solution[k]), DIGITS);
      }
      solution[i] = over(rest, rows[i][i]);
    }
    return solution;
  }
}
