package dev.tvec.spark;

import dev.tvec.TVec;
import java.io.Serializable;

/**
 * Joins the reductions of two adjacent runs of rows. It should be associative, and need not
 * commute.
 *
 * @param <V> the type of the reductions
 */
@FunctionalInterface
public interface Combiner<V extends TVec<V>> extends Serializable {
  /** The reduction of both runs together. */
  V combine(V earlier, V later);
}
