package dev.tvec.bench;

import dev.tvec.Border;
import dev.tvec.F32;
import dev.tvec.F64;
import dev.tvec.I32;
import dev.tvec.Nesting;
import java.util.Arrays;

/** Chains of work within segments of 1 to 64 elements, beside the loop that fuses each by hand. */
final class RaggedPrograms {
  private static final int KEYS = 1024;

  private static final int LONGEST = 64;

  private RaggedPrograms() {}

  private static int[] offsets(int n) {
    return Ragged.offsets(n, segment -> 1 + (int) (LONGEST * Data.unit(segment, 1)));
  }

  /** The length of each path: the sum of the differences between neighbours. */
  static Problem pathLengths(int n) {
    int[] offsets = offsets(n);
    double[] places = Data.doubles(n, 2);
    double[] out = new double[offsets.length - 1];
    Nesting paths = Nesting.ofOffsets(I32.wrap(offsets));
    Runnable tvec =
        () -> {
          F64 x = F64.wrap(places).applyNesting(paths);
          x.sub(x.shiftPermute(Border.CLAMP, -1)).abs().addReduce().copyOut(out);
        };
    return Problem.parallel(
        out,
        tvec,
        out.length,
        (from, to) -> {
          for (int path = from; path < to; path++) {
            double sum = 0;
            for (int i = offsets[path] + 1; i < offsets[path + 1]; i++) {
              sum += Math.abs(places[i] - places[i - 1]);
            }
            out[path] = sum;
          }
        });
  }

  /**
   * Each order has a rate, and each of its lines an amount and a product; the total for each
   * product.
   */
  static Problem orderTotals(int n) {
    int[] offsets = offsets(n);
    double[] rates = Data.doubles(offsets.length - 1, 2);
    double[] amounts = Data.doubles(n, 3);
    int[] products = Data.below(KEYS, n, 4);
    double[] out = new double[KEYS];
    Nesting orders = Nesting.ofOffsets(I32.wrap(offsets));
    Nesting byProduct = Nesting.byKey(I32.wrap(products), KEYS);
    Runnable tvec =
        () ->
            F64.wrap(rates)
                .distribute(orders)
                .flatten()
                .mul(F64.wrap(amounts))
                .applyNesting(byProduct)
                .addReduce()
                .copyOut(out);
    return Problem.binned(
        out,
        tvec,
        rates.length,
        (from, to, bins) -> {
          for (int order = from; order < to; order++) {
            double rate = rates[order];
            for (int i = offsets[order]; i < offsets[order + 1]; i++) {
              bins[products[i]] += rate * amounts[i];
            }
          }
        });
  }

  /** The deepest fall of each account's running profit below its peak. */
  static Problem drawdowns(int n) {
    int[] offsets = offsets(n);
    double[] gains = Arrays.stream(Data.doubles(n, 2)).map(draw -> draw - 0.5).toArray();
    double[] out = new double[offsets.length - 1];
    Nesting accounts = Nesting.ofOffsets(I32.wrap(offsets));
    Runnable tvec =
        () -> {
          F64 profit = F64.wrap(gains).applyNesting(accounts).addScan();
          profit.maxScan().sub(profit).maxReduce().copyOut(out);
        };
    return Problem.parallel(
        out,
        tvec,
        out.length,
        (from, to) -> {
          for (int account = from; account < to; account++) {
            double profit = 0;
            double peak = Double.NEGATIVE_INFINITY;
            double deepest = 0;
            for (int i = offsets[account]; i < offsets[account + 1]; i++) {
              profit += gains[i];
              peak = Math.max(peak, profit);
              deepest = Math.max(deepest, peak - profit);
            }
            out[account] = deepest;
          }
        });
  }

  /** The softmax of the scores of each node's edges, as in graph attention. */
  static Problem edgeSoftmax(int n) {
    int[] offsets = offsets(n);
    float[] scores = Data.floats(n, 2, -4, 8);
    float[] out = new float[n];
    Nesting nodes = Nesting.ofOffsets(I32.wrap(offsets));
    Runnable tvec =
        () -> {
          F32 x = F32.wrap(scores).applyNesting(nodes);
          F32 powers = x.sub(x.maxReduce().distribute(nodes)).exp();
          powers.div(powers.addReduce().distribute(nodes)).copyOut(out);
        };
    return Problem.parallel(
        out,
        tvec,
        offsets.length - 1,
        (from, to) -> {
          for (int node = from; node < to; node++) {
            float greatest = Float.NEGATIVE_INFINITY;
            for (int i = offsets[node]; i < offsets[node + 1]; i++) {
              greatest = Math.max(greatest, scores[i]);
            }
            float sum = 0;
            for (int i = offsets[node]; i < offsets[node + 1]; i++) {
              out[i] = (float) Math.exp(scores[i] - greatest);
              sum += out[i];
            }
            for (int i = offsets[node]; i < offsets[node + 1]; i++) {
              out[i] /= sum;
            }
          }
        });
  }

  /** Each element's distance from its segment's mean, in standard deviations. */
  static Problem standardScores(int n) {
    int[] offsets = offsets(n);
    double[] values = Data.doubles(n, 2);
    double[] out = new double[n];
    Nesting groups = Nesting.ofOffsets(I32.wrap(offsets));
    Runnable tvec =
        () -> {
          F64 x = F64.wrap(values).applyNesting(groups);
          F64 counts = groups.lengths().toF64();
          F64 centred = x.sub(x.addReduce().div(counts).distribute(groups));
          F64 scale = centred.mul(centred).addReduce().div(counts).add(1e-9).sqrt().rdiv(1);
          centred.mul(scale.distribute(groups)).copyOut(out);
        };
    return Problem.parallel(
        out,
        tvec,
        offsets.length - 1,
        (from, to) -> {
          for (int group = from; group < to; group++) {
            int start = offsets[group];
            int end = offsets[group + 1];
            double sum = 0;
            for (int i = start; i < end; i++) {
              sum += values[i];
            }
            double mean = sum / (end - start);
            double squares = 0;
            for (int i = start; i < end; i++) {
              squares += (values[i] - mean) * (values[i] - mean);
            }
            double scale = 1 / Math.sqrt(squares / (end - start) + 1e-9);
            for (int i = start; i < end; i++) {
              out[i] = (values[i] - mean) * scale;
            }
          }
        });
  }

  /** The change of each element from the one before it in its segment. */
  static Problem changes(int n) {
    int[] offsets = offsets(n);
    double[] values = Data.doubles(n, 2);
    double[] out = new double[n];
    Nesting series = Nesting.ofOffsets(I32.wrap(offsets));
    Runnable tvec =
        () -> {
          F64 x = F64.wrap(values).applyNesting(series);
          x.sub(x.shiftPermute(-1)).copyOut(out);
        };
    return Problem.parallel(
        out,
        tvec,
        offsets.length - 1,
        (from, to) -> {
          for (int one = from; one < to; one++) {
            double last = 0;
            for (int i = offsets[one]; i < offsets[one + 1]; i++) {
              out[i] = values[i] - last;
              last = values[i];
            }
          }
        });
  }
}
