package dev.tvec.lib;

import dev.tvec.Border;
import dev.tvec.Real;
import dev.tvec.TVec;
import java.util.Objects;

/**
 * Convolution of dense vectors with small kernels. A result has its input's shape, and is lazy, so
 * it fuses with what comes before and after.
 *
 * <p>Along an axis, {@code out[i]} is the sum of {@code kernel[j] * in[i + kernel.length / 2 - j]},
 * in the order of {@code j}. The {@link Border} says what lies outside. An image's first two axes
 * are its rows and columns; further ones, such as colour, are treated independently.
 */
public final class Convolution {
  /** A Gaussian is cut off this many standard deviations from its centre. */
  private static final int REACH = 4;

  private static final double LARGEST_SIGMA = 1000;

  private Convolution() {}

  /** Convolves a flat signal. */
  public static <V extends Real<V>> V convolve(V signal, Border border, double[] kernel) {
    if (signal.rank() != 1) {
      throw new IllegalArgumentException(
          "convolve: a vector of rank " + signal.rank() + " needs an axis or a 2D kernel");
    }
    return convolve(signal, 0, border, kernel);
  }

  /** Convolves along one axis. */
  public static <V extends Real<V>> V convolve(V signal, int axis, Border border, double[] kernel) {
    if (axis < 0 || axis >= signal.rank()) {
      throw new IllegalArgumentException(
          "convolve: a vector of rank " + signal.rank() + " has no axis " + axis);
    }
    if (kernel.length == 0) {
      throw new IllegalArgumentException("convolve: the kernel is empty");
    }
    V sum = null;
    for (int j = 0; j < kernel.length; j++) {
      long[] offsets = new long[signal.rank()];
      offsets[axis] = kernel.length / 2L - j;
      V term = signal.shiftPermute(border, offsets).mul(kernel[j]);
      sum = sum == null ? term : sum.add(term);
    }
    return Objects.requireNonNull(sum);
  }

  /** Convolves an image with a rectangular kernel, given as rows. */
  public static <V extends Real<V>> V convolve(V image, Border border, double[][] kernel) {
    requireImage("convolve", image);
    if (kernel.length == 0 || kernel[0].length == 0) {
      throw new IllegalArgumentException("convolve: the kernel is empty");
    }
    int width = kernel[0].length;
    V sum = null;
    for (int i = 0; i < kernel.length; i++) {
      if (kernel[i].length != width) {
        throw new IllegalArgumentException(
            "convolve: kernel row "
                + i
                + " has length "
                + kernel[i].length
                + ", but row 0 has "
                + width);
      }
      for (int j = 0; j < width; j++) {
        long[] offsets = new long[image.rank()];
        offsets[0] = kernel.length / 2L - i;
        offsets[1] = width / 2L - j;
        V term = image.shiftPermute(border, offsets).mul(kernel[i][j]);
        sum = sum == null ? term : sum.add(term);
      }
    }
    return Objects.requireNonNull(sum);
  }

  /** Convolves an image with the outer product of two kernels, at the cost of their sum. */
  public static <V extends Real<V>> V separable(
      V image, Border border, double[] vertical, double[] horizontal) {
    requireImage("separable", image);
    return convolve(convolve(image, 0, border, vertical), 1, border, horizontal);
  }

  /** Blurs an image with a Gaussian whose standard deviation is {@code sigma} pixels. */
  public static <V extends Real<V>> V gaussianBlur(V image, Border border, double sigma) {
    requireImage("gaussianBlur", image);
    double[] kernel = gaussian(sigma);
    return separable(image, border, kernel, kernel);
  }

  /**
   * A Gaussian kernel that sums to 1 and reaches four standard deviations to each side.
   *
   * @param sigma from 0, which changes nothing, to 1,000
   */
  public static double[] gaussian(double sigma) {
    if (!(sigma >= 0 && sigma <= LARGEST_SIGMA)) {
      throw new IllegalArgumentException("gaussian: sigma is " + sigma + ", outside 0 to 1000");
    }
    int radius = (int) Math.round(REACH * sigma);
    double[] kernel = new double[2 * radius + 1];
    double total = 0;
    for (int j = 0; j < kernel.length; j++) {
      double distance = j == radius ? 0 : (j - radius) / sigma;
      kernel[j] = StrictMath.exp(-distance * distance / 2); // Math's bits vary between machines.
      total += kernel[j];
    }
    for (int j = 0; j < kernel.length; j++) {
      kernel[j] /= total;
    }
    return kernel;
  }

  private static void requireImage(String operator, TVec<?> image) {
    if (image.rank() < 2) {
      throw new IllegalArgumentException(
          operator
              + ": an image has rank 2 or more, not "
              + image.rank()
              + "; reshape it to rows and columns");
    }
  }
}
