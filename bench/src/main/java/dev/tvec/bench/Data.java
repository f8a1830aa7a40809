package dev.tvec.bench;

import java.lang.reflect.Array;
import java.util.Arrays;

/** Inputs and checksums. The C peer computes the same ones. */
final class Data {
  private Data() {}

  /** Element {@code i} of a stream of numbers in [0, 1): SplitMix64's output function. */
  static float unit(long i, int stream) {
    long z = (i + ((long) stream << 32)) * 0x9E3779B97F4A7C15L;
    z = (z ^ (z >>> 30)) * 0xBF58476D1CE4E5B9L;
    z = (z ^ (z >>> 27)) * 0x94D049BB133111EBL;
    return (z >>> 40) * 0x1p-24f;
  }

  static float[] floats(int count, int stream, float least, float width) {
    float[] values = new float[count];
    for (int i = 0; i < count; i++) {
      values[i] = least + width * unit(i, stream);
    }
    return values;
  }

  static float[] floats(int count, int stream) {
    return floats(count, stream, 0, 1);
  }

  static double[] doubles(int count, int stream) {
    double[] values = new double[count];
    Arrays.setAll(values, i -> unit(i, stream));
    return values;
  }

  static int[] below(int bound, int count, int stream) {
    int[] values = new int[count];
    Arrays.setAll(values, i -> (int) ((double) unit(i, stream) * bound));
    return values;
  }

  /** A sum of magnitudes whose weights depend on position, so that order matters. */
  static double checksum(Object array) {
    double sum = 0;
    if (array instanceof float[] floats) {
      for (int i = 0; i < floats.length; i++) {
        sum += Math.abs(floats[i]) * weight(i);
      }
    } else if (array instanceof double[] doubles) {
      for (int i = 0; i < doubles.length; i++) {
        sum += Math.abs(doubles[i]) * weight(i);
      }
    } else {
      for (int i = 0; i < Array.getLength(array); i++) {
        sum += Math.abs(Array.getDouble(array, i)) * weight(i);
      }
    }
    return sum;
  }

  private static double weight(int position) {
    return 1 + (position & 7);
  }
}
