package dev.tvec.lib;

import dev.tvec.Real;
import dev.tvec.TVecs;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Stockham's transform of each column of {@code [outer, n, lanes]}. Every stage reads and writes
 * whole rows, and the last leaves them in order.
 */
final class Stockham {
  private static final List<Integer> RADICES = List.of(4, 2, 3, 5, 7, 11, 13);

  private Stockham() {}

  /** Whether a length is a product of the radices. */
  static boolean suits(long n) {
    long rest = n;
    for (int radix : RADICES) {
      while (rest % radix == 0) {
        rest /= radix;
      }
    }
    return rest == 1;
  }

  static <V extends Real<V>> Complex<V> transform(Complex<V> z) {
    long[] dims = z.re().dims();
    Complex<V> state = z;
    long done = 1;
    for (int radix : RADICES) {
      for (; dims[1] / done % radix == 0; done *= radix) {
        state = stage(state, dims[0], done, radix);
      }
    }
    return state.each(part -> part.reshape(dims));
  }

  /** Joins {@code radix} transforms of length {@code done} into one. */
  private static <V extends Real<V>> Complex<V> stage(
      Complex<V> z, long outer, long done, int radix) {
    Complex<V> split = z.each(part -> part.reshape(outer, done, radix, -1).expand(1));
    Complex<V> roots =
        Twiddles.table(z.re(), done * radix, done, radix).each(part -> part.expand(2));
    List<Complex<V>> terms = new ArrayList<>();
    for (int i = 0; i < radix; i++) {
      int p = i;
      Complex<V> term = split.each(part -> part.slice(3, p, p + 1));
      terms.add(
          p == 0 || done == 1 ? term : term.turnedBy(roots.each(part -> part.slice(1, p, p + 1))));
    }
    List<Complex<V>> sums = butterfly(terms);
    return new Complex<>(
        TVecs.concat(1, sums.stream().map(Complex::re).toList()),
        TVecs.concat(1, sums.stream().map(Complex::im).toList()));
  }

  private static <V extends Real<V>> List<Complex<V>> butterfly(List<Complex<V>> x) {
    if (x.size() == 2) {
      return List.of(x.get(0).add(x.get(1)), x.get(0).sub(x.get(1)));
    } else if (x.size() == 4) {
      List<Complex<V>> even = butterfly(List.of(x.get(0), x.get(2)));
      List<Complex<V>> odd = butterfly(List.of(x.get(1), x.get(3)));
      Complex<V> turned = odd.get(1).clockwise();
      return List.of(
          even.get(0).add(odd.get(0)),
          even.get(1).add(turned),
          even.get(0).sub(odd.get(0)),
          even.get(1).sub(turned));
    }
    return oddButterfly(x);
  }

  /** Opposite terms have equal cosines and opposite sines, which halves the work twice. */
  private static <V extends Real<V>> List<Complex<V>> oddButterfly(List<Complex<V>> x) {
    int n = x.size();
    List<Complex<V>> sums =
        IntStream.rangeClosed(1, n / 2).mapToObj(p -> x.get(p).add(x.get(n - p))).toList();
    List<Complex<V>> differences =
        IntStream.rangeClosed(1, n / 2).mapToObj(p -> x.get(p).sub(x.get(n - p))).toList();
    List<V> cosines =
        IntStream.range(0, n).mapToObj(k -> x.getFirst().re().scalar(Twiddles.cos(k, n))).toList();
    List<V> sines =
        IntStream.range(0, n).mapToObj(k -> x.getFirst().re().scalar(Twiddles.sin(k, n))).toList();
    List<Complex<V>> results = new ArrayList<>(x);
    results.set(0, sums.stream().reduce(x.getFirst(), Complex::add));
    for (int q = 1; q <= n / 2; q++) {
      V sine = sines.get(q);
      Complex<V> even = plus(x.getFirst(), sums.getFirst(), cosines.get(q));
      Complex<V> odd = differences.getFirst().each(part -> part.mul(sine));
      for (int p = 2; p <= n / 2; p++) {
        even = plus(even, sums.get(p - 1), cosines.get(p * q % n));
        odd = plus(odd, differences.get(p - 1), sines.get(p * q % n));
      }
      results.set(q, even.add(odd.clockwise()));
      results.set(n - q, even.sub(odd.clockwise()));
    }
    return results;
  }

  private static <V extends Real<V>> Complex<V> plus(Complex<V> sum, Complex<V> term, V factor) {
    return new Complex<>(term.re().fma(factor, sum.re()), term.im().fma(factor, sum.im()));
  }
}
