package dev.tvec.ir;

import java.util.Locale;

/** An {@link Operation} without its data: all that a plan may know of it. */
public enum Kind {
  /** Stored elements, or a parameter that each run supplies. */
  INPUT,
  /** Detail: 1 if its value is one. */
  CONSTANT,
  INDEX,
  /** Detail: the distribution's ordinal. */
  RANDOM,
  /** Also any view that moves nothing. */
  COPY,
  APPLY,
  CHECK,
  /** Detail: 1 if a bad index is a fault. */
  GATHER,
  SEGMENT_IDS,
  /** Detail: 1 if it only adds and drops axes of length 1. */
  RESHAPE,
  BROADCAST,
  TRANSPOSE,
  /** Detail: 1 if its elements are one run of its operand's. */
  SLICE,
  /** Detail: 1 if there are zeros outside. */
  SHIFT,
  CONCAT,
  REPLACE,
  REDUCE,
  SCAN,
  PACK,
  /** Detail: 1 if the result may be written over the base. */
  SCATTER,
  /** Detail: 1 for positions. */
  SORT,
  MATMUL,
  /** Detail, here and in the next two: the number of the loop. */
  COUNTER,
  STATE,
  LOOP,
  TUPLE,
  /** Detail: the component. */
  RESULT;

  public boolean isView() {
    return compareTo(RESHAPE) >= 0 && compareTo(SHIFT) <= 0;
  }

  public String label() {
    return name().toLowerCase(Locale.ROOT);
  }
}
