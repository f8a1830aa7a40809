package dev.tvec.examples;

import dev.tvec.F64;
import dev.tvec.I32;
import dev.tvec.lib.Fourier;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;

/** Draws how the frequencies of a rising and a warbling tone change with time. */
final class Spectrogram {
  private static final int WINDOW = 512;
  private static final int HOP = 128;
  private static final int BINS = WINDOW / 2 + 1;

  private Spectrogram() {}

  /** A row for each window, and a column for each frequency. */
  private static F64 magnitudes(F64 signal) {
    F64 hann = I32.index(WINDOW).toF64().mul(Math.PI / WINDOW).sin();
    return Fourier.rfft(signal.windows(0, WINDOW, HOP).mul(hann.mul(hann))).abs();
  }

  /** By the definition of the transform, with a table. */
  private static double[] plainMagnitudes(double[] signal, double[] into) {
    double[] cosines = new double[WINDOW];
    Arrays.setAll(cosines, k -> Math.cos(2 * Math.PI * k / WINDOW));
    for (int at = 0; at < into.length; at++) {
      double re = 0;
      double im = 0;
      for (int j = 0; j < WINDOW; j++) {
        double sample = signal[at / BINS * HOP + j] * (1 - cosines[j]) / 2;
        re += sample * cosines[j * (at % BINS) % WINDOW];
        im += sample * cosines[(j * (at % BINS) + WINDOW / 4) % WINDOW];
      }
      into[at] = Math.hypot(re, im);
    }
    return into;
  }

  static void run(Arguments arguments) throws IOException {
    int frames = arguments.count(0, 800, 1, 100_000);
    Path file = arguments.outputPng(1);
    int length = WINDOW + (frames - 1) * HOP;
    F64 time = I32.index(length).toF64();
    double[] signal =
        time.mul(time)
            .mul(1.4 / length)
            .sin()
            .add(time.mul(2).add(time.div(2000).sin().mul(600)).sin().mul(0.3))
            .copyOut();
    double[] ours = new double[frames * BINS];
    double[] expected = new double[ours.length];
    System.out.printf("Transforming %,d windows of %d samples%n", frames, WINDOW);
    Timed.tvec(
        () -> {
          magnitudes(F64.wrap(signal)).copyOut(ours);
          return ours;
        });
    Timed.plain(() -> plainMagnitudes(signal, expected));
    I32 grey =
        F64.wrap(ours)
            .reshape(frames, BINS)
            .transpose()
            .reverse(0)
            .log10()
            .mul(50)
            .add(150)
            .clamp(0, 255)
            .toI32();
    Pictures.write(
        new Pictures.Picture(BINS, frames, grey.mul(0x01_0101).or(0xFF00_0000).copyOut()), file);
    CrossCheck.close("magnitude", ours, expected, 1e-9);
  }
}
