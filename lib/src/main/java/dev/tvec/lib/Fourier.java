package dev.tvec.lib;

import dev.tvec.Border;
import dev.tvec.I64;
import dev.tvec.Real;
import dev.tvec.TVec;
import dev.tvec.TVecs;
import java.util.Arrays;
import java.util.List;

/**
 * Discrete Fourier transforms of any length, in n log n time, with NumPy's signs and scaling. Each
 * is lazy and has derivatives. Without an axis it runs along the last.
 */
public final class Fourier {
  private Fourier() {}

  /** An axis of a shape, with all before it as one axis and all after it as another. */
  private record Line(long[] dims, int axis) {
    static Line of(String operator, TVec<?> vector, int axis) {
      long[] dims = Operands.denseDims(operator, vector);
      if (axis < 0 || axis >= dims.length || dims[axis] == 0) {
        throw new IllegalArgumentException(
            operator
                + ": the shape "
                + Arrays.toString(dims)
                + " has no axis "
                + axis
                + " with elements");
      }
      return new Line(dims, axis);
    }

    long length() {
      return dims[axis];
    }

    <V extends TVec<V>> V enter(V part) {
      return part.broadcastTo(dims)
          .reshape(product(0, axis), length(), product(axis + 1, dims.length));
    }

    <V extends TVec<V>> V leave(V part) {
      long[] result = dims.clone();
      result[axis] = part.dims()[1];
      return part.reshape(result);
    }

    private long product(int from, int to) {
      return Arrays.stream(dims, from, to).reduce(1, (a, b) -> a * b);
    }
  }

  private static int lastAxis(Complex<?> z) {
    return Math.max(z.re().rank(), z.im().rank()) - 1;
  }

  private static <V extends Real<V>> Line lineOf(String operator, Complex<V> z, int axis) {
    return Line.of(operator, z.re().add(z.im()), axis);
  }

  /** The transform along the last axis. */
  public static <V extends Real<V>> Complex<V> fft(Complex<V> z) {
    return fft(z, lastAxis(z));
  }

  /** Element k is the sum of {@code z[j] exp(-2πi j k / n)}. */
  public static <V extends Real<V>> Complex<V> fft(Complex<V> z, int axis) {
    Line line = lineOf("fft", z, axis);
    return Transforms.of(z.each(line::enter)).each(line::leave);
  }

  /** The inverse along the last axis. */
  public static <V extends Real<V>> Complex<V> ifft(Complex<V> z) {
    return ifft(z, lastAxis(z));
  }

  /** The inverse of {@link #fft(Complex, int)}, which divides by n. */
  public static <V extends Real<V>> Complex<V> ifft(Complex<V> z, int axis) {
    Line line = lineOf("ifft", z, axis);
    return inverse(z.each(line::enter)).each(line::leave);
  }

  private static <V extends Real<V>> Complex<V> inverse(Complex<V> z) {
    long n = z.re().dims()[1];
    return Transforms.of(z.swapped()).swapped().each(part -> part.div(n));
  }

  /** The transform of real values along the last axis. */
  public static <V extends Real<V>> Complex<V> rfft(V x) {
    return rfft(x, x.rank() - 1);
  }

  /** The first n / 2 + 1 bins of the transform of real values. The others are their conjugates. */
  public static <V extends Real<V>> Complex<V> rfft(V x, int axis) {
    Line line = Line.of("rfft", x, axis);
    long n = line.length();
    V values = line.enter(x);
    if (n % 2 == 1) {
      return Transforms.of(new Complex<>(values, x.scalar(0).broadcastTo(values.dims())))
          .each(part -> line.leave(part.slice(1, 0, n / 2 + 1)));
    }
    // The even and the odd elements are the two parts of one transform of half the length.
    Abreast abreast = Transforms.abreast(values, n / 2);

    Complex<V> half =
        Transforms.of(
                new Complex<>(values.slice(1, 0, n, 2), values.slice(1, 1, n, 2))
                    .each(abreast::enter))
            .each(part -> part.pad(1, 0, 1, Border.WRAP));
    return untangled(half, roots(x, n)).each(abreast::leave).each(line::leave);
  }

  private static <V extends Real<V>> Complex<V> roots(V like, long n) {
    return Twiddles.first(like, n, n / 2 + 1).each(part -> part.expand(1));
  }

  /**
   * The step between the bins of real values and the transform of their pairs. It goes back with
   * the roots' real parts negated.
   */
  private static <V extends Real<V>> Complex<V> untangled(Complex<V> z, Complex<V> roots) {
    Complex<V> mirrored = z.each(part -> part.reverse(1)).conjugate();
    V half = z.re().scalar(0.5);
    return z.add(mirrored)
        .add(z.sub(mirrored).turnedBy(roots).clockwise())
        .each(part -> part.mul(half));
  }

  /** The inverse of {@link #rfft} along the last axis. */
  public static <V extends Real<V>> V irfft(Complex<V> bins, long length) {
    return irfft(bins, lastAxis(bins), length);
  }

  /**
   * The {@code length} real values that have these {@code length / 2 + 1} bins. It ignores
   * imaginary parts that real values cannot have.
   */
  public static <V extends Real<V>> V irfft(Complex<V> bins, int axis, long length) {
    Line line = lineOf("irfft", bins, axis);
    if (length < 1 || line.length() != length / 2 + 1) {
      throw new IllegalArgumentException(
          "irfft: axis "
              + axis
              + " of "
              + Arrays.toString(line.dims())
              + " has "
              + line.length()
              + " bins, which is not right for a length of "
              + length);
    }
    Abreast abreast =
        Transforms.abreast(line.enter(bins.re()), length % 2 == 1 ? length : length / 2);
    Complex<V> given = bins.each(line::enter).each(abreast::enter);
    I64 twice = I64.index(line.length()).expand(1).mul(2);
    Complex<V> z =
        new Complex<>(given.re(), twice.eq(0).or(twice.eq(length)).select(0, given.im()));
    if (length % 2 == 1) {
      Complex<V> rest = z.each(part -> part.slice(1, 1, line.length()).reverse(1)).conjugate();
      return line.leave(
          abreast.leave(
              inverse(new Complex<>(z.re().concat(1, rest.re()), z.im().concat(1, rest.im())))
                  .re()));
    }
    Complex<V> roots = roots(z.re(), length);
    Complex<V> pairs =
        inverse(
            untangled(z, new Complex<>(roots.re().neg(), roots.im()))
                .each(part -> part.slice(1, 0, length / 2)));
    long[] dims = pairs.re().dims();
    return line.leave(
        abreast.leave(
            TVecs.stack(2, List.of(pairs.re(), pairs.im())).reshape(dims[0], length, dims[2])));
  }

  /**
   * The full convolution of two flat vectors, with as many elements as both less one. Each
   * element's error is relative to the whole result.
   */
  public static <V extends Real<V>> V convolve(V a, V b) {
    long first = Operands.flatLength("convolve", "each vector", a);
    long second = Operands.flatLength("convolve", "each vector", b);
    if (first == 0 || second == 0) {
      throw new IllegalArgumentException(
          "convolve: the lengths are " + first + " and " + second + ", but neither may be 0");
    }
    long length = first + second - 1;
    long padded = 2 * Transforms.smooth(Math.ceilDiv(length, 2));
    Complex<V> product =
        rfft(a.pad(0, 0, padded - first, Border.ZERO))
            .mul(rfft(b.pad(0, 0, padded - second, Border.ZERO)));
    return irfft(product, padded).slice(0, length);
  }
}
