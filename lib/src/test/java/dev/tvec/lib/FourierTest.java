package dev.tvec.lib;

import static dev.tvec.lib.PlainAlgebra.assertDifferentiates;
import static dev.tvec.lib.PlainAlgebra.assertSlopes;
import static dev.tvec.lib.PlainAlgebra.largest;
import static dev.tvec.lib.PlainAlgebra.noise;
import static dev.tvec.lib.Rejections.assertRefused;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.tvec.F32;
import dev.tvec.F64;
import dev.tvec.I32;
import dev.tvec.Real;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FourierTest {
  /** Along the middle axis, by the definition. */
  private static double[][] dft(Complex<?> z) {
    double[] re = z.re().toF64().copyOut();
    double[] im = z.im().toF64().copyOut();
    int n = (int) z.re().dims()[1];
    int inner = (int) z.re().dims()[2];
    double[] cosines =
        IntStream.range(0, n).mapToDouble(k -> Math.cos(2 * Math.PI * k / n)).toArray();
    double[] sines =
        IntStream.range(0, n).mapToDouble(k -> Math.sin(2 * Math.PI * k / n)).toArray();
    double[][] sums = new double[2][re.length];
    for (int at = 0; at < re.length; at++) {
      int k = at / inner % n;
      for (int j = 0, from = at - k * inner; j < n; j++, from += inner) {
        sums[0][at] += re[from] * cosines[j * k % n] + im[from] * sines[j * k % n];
        sums[1][at] += im[from] * cosines[j * k % n] - re[from] * sines[j * k % n];
      }
    }
    return sums;
  }

  private static <V extends Real<V>> void transforms(V x) {
    long n = x.dims()[1];
    double tolerance = 20 * Math.sqrt((double) n) * (x instanceof F32 ? 0x1p-24 : 0x1p-50);
    Complex<V> z = new Complex<>(x, Operands.like(x, noise(2, x.dims())));
    Complex<V> spectrum = Fourier.fft(z, 1);
    double[][] expected = dft(z);
    assertArrayEquals(expected[0], spectrum.re().toF64().copyOut(), tolerance);
    assertArrayEquals(expected[1], spectrum.im().toF64().copyOut(), tolerance);
    assertEquals(0, largest(Fourier.ifft(spectrum, 1).sub(z).abs()), tolerance);
    Complex<V> bins = Fourier.rfft(x, 1);
    assertEquals(
        0,
        largest(
            bins.sub(
                    Fourier.fft(new Complex<>(x, x.scalar(0)), 1)
                        .each(part -> part.slice(1, 0, n / 2 + 1)))
                .abs()),
        tolerance);
    assertEquals(0, largest(Fourier.irfft(bins, 1, n).sub(x)), tolerance);
  }

  @Test
  void everySmallLength() {
    IntStream.rangeClosed(1, 20).forEach(n -> transforms(noise(1, 2, n, 1)));
  }

  @ParameterizedTest
  @CsvSource({"1, 2310, 1", "67, 256, 1", "2, 250, 71", "1, 1009, 1", "5, 74, 3"})
  void everyArrangement(int outer, int n, int inner) {
    transforms(noise(1, outer, n, inner));
    transforms(noise(1, outer, n, inner).toF32().eval());
  }

  @Test
  void convolves() {
    assertArrayEquals(
        new double[] {4, 13, 22, 15},
        Fourier.convolve(F64.of(1, 2, 3), F64.of(4, 5)).copyOut(),
        1e-13);
  }

  @Test
  void realValuesHaveNoImaginaryPartsAtTheEnds() {
    assertArrayEquals(
        new double[] {1, 0},
        Fourier.irfft(new Complex<>(F64.of(1, 1), F64.of(5, 7)), 2).copyOut(),
        0);
  }

  @Test
  void refusesWhatHasNoTransform() {
    assertRefused(IllegalArgumentException.class, () -> Fourier.rfft(F64.of()), "rfft", "[0]");
    assertRefused(
        IllegalArgumentException.class,
        () -> Fourier.irfft(Fourier.rfft(F64.of(1, 2, 3, 4)), 6),
        "irfft",
        "3 bins");
    assertRefused(
        IllegalArgumentException.class, () -> Fourier.convolve(F64.of(), F64.of(1)), "convolve");
  }

  @Test
  void quotientsOverflowOnlyWithTheirValues() {
    for (double size : new double[] {Double.MAX_VALUE, 1, Double.MIN_VALUE}) {
      Complex<F64> quotient =
          new Complex<>(F64.of(size), F64.of(size)).div(new Complex<>(F64.of(size), F64.of(-size)));
      assertArrayEquals(new double[] {0, 1}, quotient.re().concat(quotient.im()).copyOut(), 0);
    }
  }

  @Test
  void hasDerivatives() {
    assertDifferentiates(x -> Fourier.convolve(x, x.sin()), noise(1, 6));
    assertSlopes(x -> Fourier.ifft(new Complex<>(x, x.reverse())).exp().arg(), noise(1, 17));
    SparseMatrix<F64> sparse =
        SparseMatrix.ofTriplets(3, 3, I32.of(0, 1, 0, 2), I32.of(1, 0, 0, 2), F64.of(2, 2, 3, 5));
    for (SparseMatrix.Form form : SparseMatrix.Form.values()) {
      assertSlopes(sparse.to(form)::multiply, noise(1, 3));
    }
  }
}
