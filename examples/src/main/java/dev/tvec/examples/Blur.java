package dev.tvec.examples;

import dev.tvec.Border;
import dev.tvec.F32;
import dev.tvec.I32;
import dev.tvec.examples.Pictures.Picture;
import dev.tvec.lib.Convolution;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Optional;

/** Blurs each channel of an image with a Gaussian. Given no image, it draws one. */
final class Blur {
  private Blur() {}

  private static I32 blur(I32 pixels, double sigma) {
    I32 blurred = pixels.scalar(0);
    for (int shift = 0; shift < Integer.SIZE; shift += Byte.SIZE) {
      F32 channel = pixels.ushr(shift).and(0xFF).toF32();
      F32 smooth = Convolution.gaussianBlur(channel, Border.CLAMP, sigma);
      blurred = blurred.or(smooth.add(0.5).toI32().shl(shift));
    }
    return blurred;
  }

  /** A chequerboard over two colour ramps. */
  private static Picture draw(int height, int width) {
    I32 y = I32.index(height).expand(1);
    I32 x = I32.index(width);
    I32 colour = x.mul(255).div(width).shl(16).or(y.mul(255).div(height).shl(8)).or(0xC0);
    I32 board = x.xor(y).and(64).eq(0).select(colour, colour.scalar(0));
    return new Picture(height, width, board.or(0xFF << 24).copyOut());
  }

  static void run(Arguments arguments) throws IOException {
    Optional<Path> input = arguments.input(0);
    int sigma = arguments.count(2, 3, 1, 100);
    Picture picture = input.isPresent() ? Pictures.read(input.get()) : draw(768, 1024);
    Path output = arguments.outputPng(1);
    int height = picture.height();
    int width = picture.width();

    System.out.printf("Blurring %d x %d pixels with sigma %d%n", width, height, sigma);
    int[] blurred =
        Timed.tvec(() -> blur(I32.wrap(picture.pixels()).reshape(height, width), sigma).copyOut())
            .result();
    int[] expected = Timed.plain(() -> plainBlur(picture, Convolution.gaussian(sigma))).result();
    CrossCheck.equal("pixel", blurred, expected);
    Pictures.write(new Picture(height, width, blurred), output);
  }

  private static int[] plainBlur(Picture picture, double[] kernel) {
    int width = picture.width();
    int radius = kernel.length / 2;
    int[] blurred = new int[picture.pixels().length];
    float[] row = new float[width];
    for (int shift = 0; shift < Integer.SIZE; shift += Byte.SIZE) {
      for (int y = 0; y < picture.height(); y++) {
        Arrays.fill(row, 0);
        for (int j = 0; j < kernel.length; j++) {
          int start = Math.clamp((long) y + radius - j, 0, picture.height() - 1) * width;
          for (int x = 0; x < width; x++) {
            row[x] += ((picture.pixels()[start + x] >>> shift) & 0xFF) * (float) kernel[j];
          }
        }
        for (int x = 0; x < width; x++) {
          float sum = 0;
          for (int j = 0; j < kernel.length; j++) {
            sum += row[Math.clamp((long) x + radius - j, 0, width - 1)] * (float) kernel[j];
          }
          blurred[y * width + x] |= (int) (sum + 0.5f) << shift;
        }
      }
    }
    return blurred;
  }
}
