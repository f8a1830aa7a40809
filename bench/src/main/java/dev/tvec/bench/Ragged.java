package dev.tvec.bench;

import dev.tvec.F32;
import dev.tvec.F64;
import dev.tvec.I32;
import dev.tvec.Nesting;
import dev.tvec.lib.SparseMatrix;
import java.util.Arrays;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/** Workloads on segments of uneven lengths. */
final class Ragged {
  /** How far from the diagonal a sparse matrix has entries. */
  private static final int BAND = 2048;

  private Ragged() {}

  /** The offsets of segments with the given lengths, the last cut off at {@code total}. */
  static int[] offsets(int total, IntUnaryOperator length) {
    IntStream.Builder offsets = IntStream.builder().add(0);
    for (int segment = 0, end = 0; end < total; segment++) {
      end = (int) Math.min(total, (long) end + length.applyAsInt(segment));
      offsets.add(end);
    }
    return offsets.build().toArray();
  }

  /** A Pareto distribution with exponent 1: a few segments hold most of the elements. */
  static int powerLaw(int segment) {
    return (int) (1 / (Data.unit(segment, 1) + 1e-6));
  }

  /** The sum of {@code exp} in each segment. */
  static Problem segments(int n, IntUnaryOperator length) {
    int[] offsets = offsets(n, length);
    double[] values = Data.doubles(n, 2);
    double[] out = new double[offsets.length - 1];
    Nesting nesting = Nesting.ofOffsets(I32.wrap(offsets));
    Runnable tvec = () -> F64.wrap(values).exp().applyNesting(nesting).addReduce().copyOut(out);
    return Problem.parallel(
        out,
        tvec,
        out.length,
        (from, to) -> {
          for (int segment = from; segment < to; segment++) {
            double sum = 0;
            for (int i = offsets[segment]; i < offsets[segment + 1]; i++) {
              sum += Math.exp(values[i]);
            }
            out[segment] = sum;
          }
        });
  }

  /** A triangular band of {@code n} entries, 1 to 32 on a line. */
  static Problem sparse(int n, SparseMatrix.Form form) {
    int[] offsets = offsets(n, line -> 1 + (int) (32 * Data.unit(line, 1)));
    int side = offsets.length - 1;
    int[] places = band(offsets);
    double[] values = Data.doubles(n, 3);
    double[] x = Data.doubles(side, 4);
    double[] y = new double[side];
    SparseMatrix<F64> matrix =
        SparseMatrix.of(form, side, side, I32.wrap(offsets), I32.wrap(places), F64.wrap(values));
    Runnable tvec = () -> matrix.multiply(F64.wrap(x)).copyOut(y);
    return switch (form) {
      case CSR ->
          Problem.parallel(
              y,
              tvec,
              side,
              (from, to) -> {
                for (int row = from; row < to; row++) {
                  double sum = 0;
                  for (int i = offsets[row]; i < offsets[row + 1]; i++) {
                    sum += values[i] * x[places[i]];
                  }
                  y[row] = sum;
                }
              });
      case CSC ->
          Problem.binned(
              y,
              tvec,
              side,
              (from, to, bins) -> {
                for (int column = from; column < to; column++) {
                  for (int i = offsets[column]; i < offsets[column + 1]; i++) {
                    bins[places[i]] += values[i] * x[column];
                  }
                }
              });
      case SYMMETRIC_CSR, SYMMETRIC_CSC ->
          Problem.binned(
              y,
              tvec,
              side,
              (from, to, bins) -> {
                for (int line = from; line < to; line++) {
                  double sum = 0;
                  for (int i = offsets[line]; i < offsets[line + 1]; i++) {
                    sum += values[i] * x[places[i]];
                    bins[places[i]] += places[i] == line ? 0 : values[i] * x[line];
                  }
                  bins[line] += sum;
                }
              });
    };
  }

  /** The band times a dense matrix of 32 columns, in {@code n} multiplications. */
  static Problem sparseTimesDense(int n) {
    int width = 32;
    int[] offsets = offsets(n / width, line -> 1 + (int) (32 * Data.unit(line, 1)));
    int side = offsets.length - 1;
    int[] places = band(offsets);
    double[] values = Data.doubles(places.length, 3);
    double[] x = Data.doubles(side * width, 4);
    double[] y = new double[side * width];
    SparseMatrix<F64> matrix =
        SparseMatrix.of(
            SparseMatrix.Form.CSR,
            side,
            side,
            I32.wrap(offsets),
            I32.wrap(places),
            F64.wrap(values));
    return Problem.parallel(
        y,
        () -> matrix.multiply(F64.wrap(x).reshape(side, width)).copyOut(y),
        side,
        (from, to) -> {
          Arrays.fill(y, from * width, to * width, 0);
          for (int row = from; row < to; row++) {
            for (int i = offsets[row]; i < offsets[row + 1]; i++) {
              for (int column = 0; column < width; column++) {
                y[row * width + column] += values[i] * x[places[i] * width + column];
              }
            }
          }
        });
  }

  private static int[] band(int[] offsets) {
    int[] places = new int[offsets[offsets.length - 1]];
    for (int line = 0; line < offsets.length - 1; line++) {
      for (int i = offsets[line]; i < offsets[line + 1]; i++) {
        places[i] = Math.max(0, line - (int) (BAND * Data.unit(i, 2)));
      }
    }
    return places;
  }

  /**
   * Tests {@code n} candidate pairs of spheres, 0 to 15 for each body, and packs the depths of the
   * contacts.
   */
  static Problem collisions(int n) {
    int[] offsets = offsets(n, body -> (int) (16 * Data.unit(body, 1)));
    int bodies = offsets.length - 1;
    int[] others = Data.below(bodies, n, 2);
    float[][] centres = {Data.floats(bodies, 3), Data.floats(bodies, 4), Data.floats(bodies, 5)};
    float[] depths = new float[n];
    Nesting candidates = Nesting.ofOffsets(I32.wrap(offsets));
    float[] contacts = new float[(int) depths(centres, others, candidates).length()];
    return Problem.sequential(
        contacts,
        () -> depths(centres, others, candidates).copyOut(contacts),
        () -> {
          int kept = 0;
          for (int body = 0; body < bodies; body++) {
            for (int i = offsets[body]; i < offsets[body + 1]; i++) {
              float x = centres[0][body] - centres[0][others[i]];
              float y = centres[1][body] - centres[1][others[i]];
              float z = centres[2][body] - centres[2][others[i]];
              depths[kept] = 0.5f - (float) Math.sqrt(x * x + y * y + z * z);
              kept += depths[kept] > 0 ? 1 : 0;
            }
          }
          System.arraycopy(depths, 0, contacts, 0, kept);
        });
  }

  private static F32 depths(float[][] centres, int[] others, Nesting candidates) {
    I32 other = I32.wrap(others);
    F32 squares =
        Arrays.stream(centres)
            .map(F32::wrap)
            .map(axis -> axis.distribute(candidates).flatten().sub(axis.gather(other)))
            .map(distance -> distance.mul(distance))
            .reduce(F32::add)
            .orElseThrow();
    F32 depth = squares.sqrt().rsub(0.5);
    return depth.pack(depth.gt(0));
  }
}
