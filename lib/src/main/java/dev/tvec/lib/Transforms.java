package dev.tvec.lib;

import dev.tvec.Autodiff;
import dev.tvec.Border;
import dev.tvec.F32;
import dev.tvec.F64;
import dev.tvec.Real;
import java.util.stream.LongStream;

/**
 * The forward transform along the middle axis of {@code [outer, n, inner]}. It arranges the work as
 * columns that fill the lanes and fit the cache.
 */
final class Transforms {
  /** A longer transform is split in two, so that its columns stay in cache. */
  private static final long LONGEST = 2048;

  /** A shorter one gains nothing from being split to fill the lanes. */
  private static final long SHORTEST_SPLIT = 64;

  private static final int LANES = 16;

  /** A transform is linear, and its adjoint is the inverse without its scale. */
  private record Linearity<V extends Real<V>>() implements Autodiff.Rules<Complex<V>, Complex<V>> {
    @Override
    public Complex<V> forward(Complex<V> at, Complex<V> value, Complex<V> tangent) {
      return of(tangent);
    }

    @Override
    public Complex<V> backward(Complex<V> at, Complex<V> value, Complex<V> weights) {
      return of(weights.swapped()).swapped();
    }
  }

  private Transforms() {}

  static <V extends Real<V>> Complex<V> of(Complex<V> z) {
    return Autodiff.<Complex<V>, Complex<V>>withRules(Transforms::transform, new Linearity<>())
        .apply(z);
  }

  private static <V extends Real<V>> Complex<V> transform(Complex<V> z) {
    long[] dims = z.re().dims();
    long n = dims[1];
    if (n == 1 || z.re().length() == 0) {
      return z;
    } else if (!Stockham.suits(n)) {
      return bluestein(z, dims);
    } else if (splits(dims, n)) {
      return inTwoSteps(z, dims[0], n, dims[2]);
    }
    Abreast abreast = abreast(z.re(), n);
    return inStrips(z.each(abreast::enter)).each(abreast::leave);
  }

  private static boolean splits(long[] dims, long n) {
    return n > LONGEST || (n >= SHORTEST_SPLIT && dims[0] * dims[2] < LANES / 2);
  }

  /**
   * How to arrange a batch for transforms of length {@code n}. Work along its middle axis is faster
   * that way too.
   */
  static <V extends Real<V>> Abreast abreast(V batch, long n) {
    long[] dims = batch.dims();
    boolean stays =
        batch.length() == 0 || dims[2] >= LANES / 2 || !Stockham.suits(n) || splits(dims, n);
    return new Abreast(
        dims[0], stays ? 1 : partOf(dims[0], Math.ceilDiv(lanesFor(batch, n), dims[2])), dims[2]);
  }

  /** Bailey's four steps: the columns of a nearly square matrix, then its rows. */
  private static <V extends Real<V>> Complex<V> inTwoSteps(
      Complex<V> z, long outer, long n, long inner) {
    long rows =
        LongStream.iterate((long) Math.sqrt((double) n), each -> each - 1)
            .filter(each -> n % each == 0)
            .findFirst()
            .orElseThrow();
    long columns = n / rows;
    long across = partOf(columns, lanesFor(z.re(), rows));
    long down = partOf(rows, lanesFor(z.re(), columns));
    if (inner == 1 && columns <= LONGEST && columns % across == 0 && rows % down == 0) {
      return fromStripsToStrips(z, outer, rows, columns, across, down);
    }
    Complex<V> turned =
        transform(z.each(part -> part.reshape(outer, rows, columns * inner)))
            .each(part -> part.reshape(outer, rows, columns, inner))
            .turnedBy(Twiddles.table(z.re(), n, rows, columns).each(part -> part.expand(2)))
            .each(part -> part.transpose(0, 2, 1, 3).reshape(outer, columns, rows * inner));
    return transform(turned).each(part -> part.reshape(outer, n, inner));
  }

  /**
   * The same where whole strips fit: first of {@code across} columns, then of {@code down} rows.
   * One transposition leads from these to those, and the roots between them are products from two
   * small tables.
   */
  private static <V extends Real<V>> Complex<V> fromStripsToStrips(
      Complex<V> z, long outer, long rows, long columns, long across, long down) {
    long n = rows * columns;
    long strips = columns / across;
    Complex<V> roots =
        Twiddles.table(z.re(), n / across, strips, rows)
            .each(part -> part.expand(2))
            .turnedBy(Twiddles.table(z.re(), n, rows, across));
    Complex<V> turned =
        Stockham.transform(
                z.each(
                    part ->
                        part.reshape(outer, rows, strips, across)
                            .transpose(0, 2, 1, 3)
                            .reshape(-1, rows, across)))
            .each(part -> part.reshape(outer, strips, rows, across))
            .turnedBy(roots)
            .each(
                part ->
                    part.reshape(outer, strips, rows / down, down, across)
                        .transpose(0, 2, 1, 4, 3)
                        .reshape(-1, columns, down));
    return Stockham.transform(turned)
        .each(
            part ->
                part.reshape(outer, -1, columns, down).transpose(0, 2, 1, 3).reshape(outer, n, 1));
  }

  private static <V extends Real<V>> Complex<V> inStrips(Complex<V> z) {
    long outer = z.re().dims()[0];
    long n = z.re().dims()[1];
    long inner = z.re().dims()[2];
    long width = partOf(inner, lanesFor(z.re(), n));
    long strips = Math.ceilDiv(inner, width);
    if (strips == 1) {
      return Stockham.transform(z);
    }
    return Stockham.transform(
            z.each(
                part ->
                    part.pad(2, 0, strips * width - inner, Border.ZERO)
                        .reshape(outer, n, strips, width)
                        .transpose(0, 2, 1, 3)
                        .reshape(-1, n, width)))
        .each(
            part ->
                part.reshape(outer, strips, n, width)
                    .transpose(0, 2, 1, 3)
                    .reshape(outer, n, -1)
                    .slice(2, 0, inner));
  }

  private static long lanesFor(Real<?> like, long n) {
    return Math.max(LANES, Long.highestOneBit((like instanceof F32 ? 4 : 2) * LONGEST / n));
  }

  /** A size for parts of {@code total}: about {@code wanted}, and a divisor if one is near. */
  private static long partOf(long total, long wanted) {
    return total < 2 * wanted
        ? total
        : LongStream.range(wanted, 2 * wanted)
            .filter(size -> total % size == 0)
            .findFirst()
            .orElse(wanted);
  }

  /** The least length from this one on that has only the cheapest radices. */
  static long smooth(long least) {
    long best = Long.MAX_VALUE;
    for (long fives = 1; fives < 2 * least; fives *= 5) {
      for (long odd = fives; odd < 2 * least; odd *= 3) {
        long length = odd;
        while (length < least) {
          length *= 2;
        }
        best = Math.min(best, length);
      }
    }
    return best;
  }

  /**
   * Bluestein's: between two products with a chirp, the transform is a convolution, which may be
   * padded to any length.
   */
  private static <V extends Real<V>> Complex<V> bluestein(Complex<V> z, long[] dims) {
    long n = dims[1];
    long padded = smooth(2 * n - 1);
    Complex<V> chirp = Twiddles.chirp(z.re(), n).each(part -> part.expand(1));
    Complex<V> filter =
        Twiddles.kept(
            z.re(),
            "filter " + n,
            () -> {
              Complex<F64> wrapped =
                  Twiddles.chirp(F64.of(), n)
                      .conjugate()
                      .each(
                          part ->
                              part.pad(0, 0, padded - 2 * n + 1, Border.ZERO)
                                  .concat(part.slice(1, n).reverse())
                                  .reshape(1, padded, 1));
              Complex<F64> spectrum = transform(wrapped).each(part -> part.div(padded));
              return new Complex<>(
                  Operands.like(z.re(), spectrum.re()), Operands.like(z.re(), spectrum.im()));
            });
    Complex<V> spectrum =
        transform(z.turnedBy(chirp).each(part -> part.pad(1, 0, padded - n, Border.ZERO)));
    return transform(spectrum.turnedBy(filter).swapped())
        .swapped()
        .each(part -> part.slice(1, 0, n))
        .turnedBy(chirp);
  }
}
