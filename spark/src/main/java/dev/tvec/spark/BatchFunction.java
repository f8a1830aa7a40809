package dev.tvec.spark;

import java.io.Serializable;

/**
 * A function of one batch of rows. Spark sends it to the executors, so what it captures must be
 * serializable. Vectors are not: capture an array, and wrap it inside the function.
 *
 * @param <R> a vector, or a list of vectors
 */
@FunctionalInterface
public interface BatchFunction<R> extends Serializable {
  /** The batch may be empty, and its vectors are valid only for what this call returns. */
  R apply(Batch batch);
}
