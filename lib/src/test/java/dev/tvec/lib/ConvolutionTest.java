package dev.tvec.lib;

import static dev.tvec.lib.Rejections.assertRefused;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.tvec.Border;
import dev.tvec.F32;
import dev.tvec.F64;
import dev.tvec.I32;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ConvolutionTest {
  /** Where position {@code i} of {@code n} is read from, or -1 for a zero. */
  private static int source(Border border, int i, int n) {
    int folded = Math.floorMod(i, Math.max(1, 2 * n - 2));
    return switch (border) {
      case ZERO -> i >= 0 && i < n ? i : -1;
      case CLAMP -> Math.clamp(i, 0, n - 1);
      case WRAP -> Math.floorMod(i, n);
      case MIRROR -> folded < n ? folded : 2 * n - 2 - folded;
    };
  }

  private static double[] plain(double[] image, int height, Border border, double[][] kernel) {
    int width = image.length / height;
    double[] out = new double[image.length];
    for (int pixel = 0; pixel < out.length; pixel++) {
      for (int i = 0; i < kernel.length; i++) {
        for (int j = 0; j < kernel[i].length; j++) {
          int y = source(border, pixel / width + kernel.length / 2 - i, height);
          int x = source(border, pixel % width + kernel[i].length / 2 - j, width);
          out[pixel] += y < 0 || x < 0 ? 0 : image[y * width + x] * kernel[i][j];
        }
      }
    }
    return out;
  }

  @ParameterizedTest
  @EnumSource
  void matchesPlainJava(Border border) {
    double[] vertical = {1, -2};
    double[] horizontal = {3, 5, -7, 11, 13};
    double[][] outer = {horizontal, {-6, -10, 14, -22, -26}};
    for (int[] shape : new int[][] {{1, 1}, {3, 2}, {19, 45}}) {
      double[] pixels =
          new SplittableRandom(1)
              .ints(shape[0] * (long) shape[1], -99, 99)
              .asDoubleStream()
              .toArray();
      F64 image = F64.of(pixels).reshape(shape[0], shape[1]);
      double[] expected = plain(pixels, shape[0], border, outer);
      assertArrayEquals(expected, Convolution.convolve(image, border, outer).copyOut(), 0);
      assertArrayEquals(
          expected, Convolution.separable(image, border, vertical, horizontal).copyOut(), 0);
      assertArrayEquals(
          plain(pixels, 1, border, new double[][] {horizontal}),
          Convolution.convolve(image.flatten(), border, horizontal).copyOut(),
          0);
    }
  }

  @Test
  void anImpulseGivesTheKernel() {
    F32 impulse = F32.of(0, 0, 1, 0, 0);
    assertArrayEquals(
        new float[] {0, 1, 2, 3, 0},
        Convolution.convolve(impulse, Border.ZERO, new double[] {1, 2, 3}).copyOut());
  }

  @Test
  void aBlurSpreadsEachChannelByItself() {
    F64 impulse = I32.index(13 * 13 * 2).eq((6 * 13 + 6) * 2).toF64().reshape(13, 13, 2);
    F64 blurred = Convolution.gaussianBlur(impulse, Border.ZERO, 1.5);
    assertArrayEquals(new double[] {1, 0}, blurred.reshape(-1, 2).addReduce(0).copyOut(), 1e-14);
    assertEquals(1 / (2 * Math.PI * 1.5 * 1.5), blurred.maxReduce().item(), 1e-5);
    assertArrayEquals(new double[] {1}, Convolution.gaussian(0));
  }

  @Test
  void refusesBadArguments() {
    F32 flat = F32.of(1, 2);
    F32 image = flat.reshape(1, 2);
    Class<IllegalArgumentException> illegal = IllegalArgumentException.class;
    assertRefused(illegal, () -> Convolution.convolve(flat, Border.ZERO, new double[0]), "empty");
    assertRefused(
        illegal, () -> Convolution.convolve(image, Border.ZERO, new double[1]), "needs an axis");
    assertRefused(
        illegal, () -> Convolution.convolve(image, 2, Border.ZERO, new double[1]), "no axis 2");
    assertRefused(
        illegal, () -> Convolution.convolve(image, Border.ZERO, new double[][] {{1}, {}}), "row 1");
    assertRefused(illegal, () -> Convolution.gaussianBlur(flat, Border.ZERO, 1), "rank 2 or more");
    assertRefused(illegal, () -> Convolution.gaussian(Double.NaN), "sigma is NaN");
  }
}
