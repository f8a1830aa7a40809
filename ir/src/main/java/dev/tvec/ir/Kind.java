package dev.tvec.ir;

import java.util.Locale;

/** An {@link Operation} without its data: with a {@link Detail}, all that a plan may know of it. */
public enum Kind {
  /** Stored elements, or a parameter that each run supplies. */
  INPUT,
  CONSTANT,
  INDEX,
  RANDOM,
  /** Also any view that moves nothing. */
  COPY,
  APPLY,
  CHECK,
  GATHER,
  DISTRIBUTE,
  SEGMENT_SHIFT,
  RESHAPE,
  BROADCAST,
  TRANSPOSE,
  SLICE,
  WINDOWS,
  /** Also a pad. */
  SHIFT,
  CONCAT,
  REPLACE,
  REDUCE,
  SCAN,
  PACK,
  SCATTER,
  SORT,
  ORDER,
  MATMUL,
  COUNTER,
  STATE,
  LOOP,
  TUPLE,
  RESULT;

  public boolean isView() {
    return compareTo(RESHAPE) >= 0 && compareTo(SHIFT) <= 0;
  }

  /** Whether it reads its first operand at places that follow from offsets, its second. */
  public boolean followsSegments() {
    return this == DISTRIBUTE || this == SEGMENT_SHIFT;
  }

  /** Whether it is a pass of its own, which no user can inline. */
  public boolean isAlwaysStored() {
    return compareTo(CONCAT) >= 0 && compareTo(MATMUL) <= 0;
  }

  public String label() {
    return name().toLowerCase(Locale.ROOT);
  }
}
