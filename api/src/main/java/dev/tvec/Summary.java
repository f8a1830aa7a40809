package dev.tvec;

import dev.tvec.frontend.derive.Parts;
import dev.tvec.frontend.derive.Summaries;
import dev.tvec.ir.Node;
import dev.tvec.ir.Operator;
import dev.tvec.mm.ElementType;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The statistics of a real vector. It computes nothing by itself: each method gives a lazy vector,
 * and those that are evaluated together share their passes.
 *
 * <p>One from {@link Real#summary()} is shaped like a reduction. One from {@link
 * Real#rolling(long)} keeps the vector's shape and nesting. Unless NaNs are skipped, one makes NaN
 * of every statistic that covers it, except {@link #count}, {@link #first} and {@link #last}.
 *
 * @param <V> the class of the vector
 */
public final class Summary<V extends Real<V>> {
  private final TVec<V> vector;
  private final Parts parts;

  /** That of its windows, or 0 if it has none. */
  private final long width;

  private final boolean skipsNaN;

  Summary(TVec<V> vector, Parts parts, long width, boolean skipsNaN) {
    this.vector = vector;
    this.parts = parts;
    this.width = width;
    this.skipsNaN = skipsNaN;
  }

  private Node node(ElementType type, Function<Summaries, Node> statistic) {
    return width == 0
        ? Summaries.of(parts, vector.node, skipsNaN, statistic)
        : Summaries.rolling(parts, width, vector.node, skipsNaN, type, statistic);
  }

  private @Nullable Nesting nesting() {
    return width == 0 ? Collectives.reduced(vector.nesting) : vector.nesting;
  }

  private V real(Function<Summaries, Node> statistic) {
    return vector.make(node(vector.node.type(), statistic), nesting(), vector.tolerance);
  }

  /** The same summary without the NaNs. They still take their places in a window. */
  public Summary<V> skipNaN() {
    return new Summary<>(vector, parts, width, true);
  }

  /** The number of elements. */
  public I64 count() {
    return new I64(node(ElementType.I64, Summaries::count), nesting(), vector.tolerance);
  }

  /** The sum; of nothing, 0. */
  public V sum() {
    return real(Summaries::sum);
  }

  /** The minimum; of nothing, NaN. */
  public V min() {
    return real(all -> all.extreme(Operator.MIN));
  }

  /** The maximum; of nothing, NaN. */
  public V max() {
    return real(all -> all.extreme(Operator.MAX));
  }

  /** The sum over the count; of nothing, NaN. */
  public V mean() {
    return real(Summaries::mean);
  }

  /**
   * The mean squared deviation. It is never negative, exactly 0 for equal values, and NaN over an
   * infinity or nothing.
   */
  public V variance() {
    return real(all -> all.spread(0, false));
  }

  /** The root of {@link #variance}. */
  public V std() {
    return real(all -> all.spread(0, true));
  }

  /** As {@link #variance}, but it divides by n − 1; of fewer than two, NaN. */
  public V sampleVariance() {
    return real(all -> all.spread(1, false));
  }

  /** The root of {@link #sampleVariance}. */
  public V sampleStd() {
    return real(all -> all.spread(1, true));
  }

  /** The {@link #quantile} at one half. */
  public V median() {
    return quantile(0.5);
  }

  /**
   * The sorted elements at position {@code q * (n - 1)}, by linear interpolation, as NumPy's
   * default; of nothing, NaN.
   */
  public V quantile(double q) {
    if (!(q >= 0 && q <= 1)) {
      throw new IllegalArgumentException("quantile: q is " + q + ", but must be from 0 to 1");
    }
    return real(all -> all.quantile(q));
  }

  /** The first element, in the vector's order; of nothing, NaN. */
  public V first() {
    return real(all -> all.end(false));
  }

  /** The last element; of nothing, NaN. */
  public V last() {
    return real(all -> all.end(true));
  }
}
