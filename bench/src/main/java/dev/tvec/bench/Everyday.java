package dev.tvec.bench;

import dev.tvec.F32;
import dev.tvec.F64;
import dev.tvec.I32;
import dev.tvec.Nesting;
import dev.tvec.TVecs;

/** Programs that users write without a thought for the compiler, on {@code n} elements. */
final class Everyday {
  private static final int ROW = 512;
  private static final int CENTRES = 8;
  private static final int FEATURES = 4;
  private static final int GROUPS = 100;

  private Everyday() {}

  static Problem softmax(int n) {
    float[] a = Data.floats(n, 1, -4, 8);
    float[] out = new float[n];
    Runnable tvec =
        () -> {
          F32 x = F32.wrap(a).reshape(-1, ROW);
          F32 powers = x.sub(x.maxReduce(1).expand(1)).exp();
          powers.div(powers.addReduce(1).expand(1)).copyOut(out);
        };
    return Problem.parallel(
        out,
        tvec,
        n / ROW,
        (from, to) -> {
          for (int start = from * ROW; start < to * ROW; start += ROW) {
            float greatest = Float.NEGATIVE_INFINITY;
            for (int i = start; i < start + ROW; i++) {
              greatest = Math.max(greatest, a[i]);
            }
            float sum = 0;
            for (int i = start; i < start + ROW; i++) {
              out[i] = (float) Math.exp(a[i] - greatest);
              sum += out[i];
            }
            for (int i = start; i < start + ROW; i++) {
              out[i] /= sum;
            }
          }
        });
  }

  static Problem layerNorm(int n) {
    float[] a = Data.floats(n, 1);
    float[] gain = Data.floats(ROW, 2);
    float[] out = new float[n];
    Runnable tvec =
        () -> {
          F32 x = F32.wrap(a).reshape(-1, ROW);
          F32 centred = x.sub(x.addReduce(1).div(ROW).expand(1));
          F32 scale = centred.mul(centred).addReduce(1).div(ROW).add(1e-5).rsqrt();
          centred.mul(scale.expand(1)).mul(F32.wrap(gain)).copyOut(out);
        };
    return Problem.parallel(
        out,
        tvec,
        n / ROW,
        (from, to) -> {
          for (int start = from * ROW; start < to * ROW; start += ROW) {
            float sum = 0;
            for (int i = 0; i < ROW; i++) {
              sum += a[start + i];
            }
            float mean = sum / ROW;
            float squares = 0;
            for (int i = 0; i < ROW; i++) {
              squares += (a[start + i] - mean) * (a[start + i] - mean);
            }
            float scale = (float) (1 / Math.sqrt(squares / ROW + 1e-5f));
            for (int i = 0; i < ROW; i++) {
              out[start + i] = (a[start + i] - mean) * scale * gain[i];
            }
          }
        });
  }

  /** The nearest centre of each point. */
  static Problem kMeans(int n) {
    float[] points = Data.floats(n, 1);
    float[] centres = Data.floats(CENTRES * FEATURES, 2);
    long[] out = new long[n / FEATURES];
    Runnable tvec =
        () -> {
          F32 apart =
              F32.wrap(points)
                  .reshape(-1, 1, FEATURES)
                  .sub(F32.wrap(centres).reshape(CENTRES, FEATURES));
          apart.mul(apart).addReduce(2).minIndex(1).copyOut(out);
        };
    return Problem.parallel(
        out,
        tvec,
        out.length,
        (from, to) -> {
          for (int point = from; point < to; point++) {
            float least = Float.POSITIVE_INFINITY;
            for (int centre = 0; centre < CENTRES; centre++) {
              float distance = 0;
              for (int k = 0; k < FEATURES; k++) {
                float apart = points[point * FEATURES + k] - centres[centre * FEATURES + k];
                distance += apart * apart;
              }
              if (distance < least) {
                least = distance;
                out[point] = centre;
              }
            }
          }
        });
  }

  /** The size of the softened gravity on each body in a plane, from {@code n} pairs. */
  static Problem allPairs(int n) {
    int bodies = Grids.sideOf(n);
    float[] xs = Data.floats(bodies, 1);
    float[] ys = Data.floats(bodies, 2);
    float[] out = new float[bodies];
    Runnable tvec =
        () -> {
          F32 dx = F32.wrap(xs).sub(F32.wrap(xs).expand(1));
          F32 dy = F32.wrap(ys).sub(F32.wrap(ys).expand(1));
          F32 square = dx.mul(dx).add(dy.mul(dy)).add(0.01);
          F32 pull = square.mul(square.sqrt()).rdiv(1);
          dx.mul(pull).addReduce(1).hypot(dy.mul(pull).addReduce(1)).copyOut(out);
        };
    return Problem.parallel(
        out,
        tvec,
        bodies,
        (from, to) -> {
          for (int i = from; i < to; i++) {
            float x = 0;
            float y = 0;
            for (int j = 0; j < bodies; j++) {
              float dx = xs[j] - xs[i];
              float dy = ys[j] - ys[i];
              float square = dx * dx + dy * dy + 0.01f;
              float pull = 1 / (square * (float) Math.sqrt(square));
              x += dx * pull;
              y += dy * pull;
            }
            out[i] = (float) Math.hypot(x, y);
          }
        });
  }

  /** Great-circle distances from one place. */
  static Problem haversine(int n) {
    double[] latitudes = Data.doubles(n, 1);
    double[] longitudes = Data.doubles(n, 2);
    double[] out = new double[n];
    Runnable tvec =
        () -> {
          F64 latitude = F64.wrap(latitudes);
          F64 north = latitude.mul(0.5).sin();
          F64 east = F64.wrap(longitudes).mul(0.5).sin();
          north
              .mul(north)
              .add(east.mul(east).mul(latitude.cos()))
              .sqrt()
              .asin()
              .mul(2)
              .copyOut(out);
        };
    return Problem.parallel(
        out,
        tvec,
        n,
        (from, to) -> {
          for (int i = from; i < to; i++) {
            double north = Math.sin(latitudes[i] * 0.5);
            double east = Math.sin(longitudes[i] * 0.5);
            out[i] = Math.asin(Math.sqrt(north * north + east * east * Math.cos(latitudes[i]))) * 2;
          }
        });
  }

  /** The count, the sum and the sum of squares of each group. */
  static Problem groupMoments(int n) {
    double[] values = Data.doubles(n, 1);
    int[] keys = Data.below(GROUPS, n, 2);
    double[] out = new double[3 * GROUPS];
    Runnable tvec =
        () -> {
          Nesting groups = Nesting.byKey(I32.wrap(keys), GROUPS);
          F64 x = F64.wrap(values).applyNesting(groups);
          F64 counts = F64.constant(1, n).applyNesting(groups).addReduce();
          F64 sums = x.addReduce();
          F64 squares = x.mul(x).addReduce();
          TVecs.evalAll(counts, sums, squares);
          counts.concat(sums).concat(squares).copyOut(out);
        };
    return Problem.binned(
        out,
        tvec,
        n,
        (from, to, bins) -> {
          for (int i = from; i < to; i++) {
            bins[keys[i]]++;
            bins[GROUPS + keys[i]] += values[i];
            bins[2 * GROUPS + keys[i]] += values[i] * values[i];
          }
        });
  }
}
