package dev.tvec.lib;

import dev.tvec.F32;
import dev.tvec.F64;
import dev.tvec.Real;
import java.lang.ref.SoftReference;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.function.LongUnaryOperator;
import java.util.function.Supplier;

/**
 * Tables of roots of unity, each within an ulp. The latest are kept for as long as memory allows.
 * Thread-safe.
 */
final class Twiddles {
  private static final int MOST_KEPT = 64;
  private static final LinkedHashMap<List<Object>, SoftReference<Complex<?>>> KEPT =
      new LinkedHashMap<>(MOST_KEPT, 0.75f, true);

  private Twiddles() {}

  /** {@code exp(-2πi j k / n)} for row j and column k, in the element type of {@code like}. */
  static <V extends Real<V>> Complex<V> table(V like, long n, long rows, long columns) {
    return kept(
        like,
        List.of(n, rows, columns),
        () ->
            roots(like, n, rows * columns, at -> at / columns * (at % columns))
                .each(part -> part.reshape(rows, columns)));
  }

  /** {@code exp(-2πi k / n)} for each k below {@code count}. */
  static <V extends Real<V>> Complex<V> first(V like, long n, long count) {
    return kept(like, List.of(n, count), () -> roots(like, n, count, k -> k));
  }

  /** {@code exp(-πi k² / n)} for each k below n. */
  static <V extends Real<V>> Complex<V> chirp(V like, long n) {
    return kept(like, "chirp " + n, () -> roots(like, 2 * n, n, k -> k * k));
  }

  /** What {@code make} gave for this name and element type. It is made under no lock. */
  @SuppressWarnings("unchecked") // The key holds the class.
  static <V extends Real<V>> Complex<V> kept(V like, Object name, Supplier<Complex<V>> make) {
    List<Object> key = List.of(like.getClass(), name);
    Complex<?> found;
    synchronized (KEPT) {
      SoftReference<Complex<?>> reference = KEPT.get(key);
      found = reference == null ? null : reference.get();
    }
    if (found == null) {
      found = make.get();
      synchronized (KEPT) {
        KEPT.put(key, new SoftReference<>(found));
        if (KEPT.size() > MOST_KEPT) {
          KEPT.pollFirstEntry();
        }
      }
    }
    return (Complex<V>) found;
  }

  private static <V extends Real<V>> Complex<V> roots(
      V like, long n, long count, LongUnaryOperator power) {
    double[] re = new double[Math.toIntExact(count)];
    double[] im = new double[re.length];
    for (int i = 0; i < re.length; i++) {
      long k = power.applyAsLong(i) % n;
      re[i] = cos(k, n);
      im[i] = -sin(k, n);
    }
    return new Complex<>(stored(like, re), stored(like, im));
  }

  /** By plain Java, since a prepared call may evaluate nothing. */
  private static <V extends Real<V>> V stored(V like, double[] values) {
    float[] narrow = new float[like instanceof F32 ? values.length : 0];
    for (int i = 0; i < narrow.length; i++) {
      narrow[i] = (float) values[i];
    }
    return Operands.like(like, like instanceof F32 ? F32.of(narrow) : F64.of(values));
  }

  /**
   * Of {@code 2π k / n}, for k from 0 below n. The angle is reduced in integers to an eighth of a
   * turn, so the symmetries are exact.
   */
  static double cos(long k, long n) {
    long quarters = (4 * k + n / 2) / n;
    double rest = (4 * k - quarters * n) * (Math.PI / 2) / n;
    double size = quarters % 2 == 0 ? StrictMath.cos(rest) : -StrictMath.sin(rest);
    return quarters % 4 < 2 ? size : -size;
  }

  static double sin(long k, long n) {
    return cos((4 * k + 3 * n) % (4 * n), 4 * n);
  }
}
