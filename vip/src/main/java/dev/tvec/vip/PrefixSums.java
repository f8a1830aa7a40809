package dev.tvec.vip;

import static dev.tvec.spi.Instruction.PrefixSum.GROUP;

import dev.tvec.spi.Instruction.PrefixSum;

/** {@link PrefixSum} in plain Java, for all that vector code does not do. */
public final class PrefixSums {
  private PrefixSums() {}

  public static void write(Object target, int to, Object source, int from, int count) {
    System.arraycopy(source, from, target, to, count);
    for (int done = 0; done < count; done += GROUP) {
      int start = to + done;
      int length = Math.min(GROUP, count - done);
      if (target instanceof float[] sums) {
        byHalves(sums, start, length);
      } else if (target instanceof double[] sums) {
        byHalves(sums, start, length);
      } else if (target instanceof int[] sums) {
        // Integers give the same sums in any order.
        for (int i = start + 1; i < start + length; i++) {
          sums[i] += sums[i - 1];
        }
      } else {
        long[] sums = (long[]) target;
        for (int i = start + 1; i < start + length; i++) {
          sums[i] += sums[i - 1];
        }
      }
    }
  }

  private static void byHalves(float[] sums, int start, int length) {
    for (int half = 1; half < length; half *= 2) {
      for (int place = half; place < length; place = nextInSecondHalf(place, half)) {
        sums[start + place] += sums[start + endOfFirstHalf(place, half)];
      }
    }
  }

  private static void byHalves(double[] sums, int start, int length) {
    for (int half = 1; half < length; half *= 2) {
      for (int place = half; place < length; place = nextInSecondHalf(place, half)) {
        sums[start + place] += sums[start + endOfFirstHalf(place, half)];
      }
    }
  }

  /** The places in second halves of size {@code half} are those that have its bit. */
  public static int nextInSecondHalf(int place, int half) {
    return (place + 1) | half;
  }

  public static int endOfFirstHalf(int place, int half) {
    return (place & -half) - 1;
  }
}
