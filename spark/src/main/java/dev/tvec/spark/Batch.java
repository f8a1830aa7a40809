package dev.tvec.spark;

import dev.tvec.Bool;
import dev.tvec.F32;
import dev.tvec.F64;
import dev.tvec.I16;
import dev.tvec.I32;
import dev.tvec.I64;
import dev.tvec.I8;
import dev.tvec.TVec;
import java.util.Map;

/**
 * Consecutive rows of one partition, without those that have a null, as a flat vector for each
 * chosen column. Nothing is converted: asking for another type than the column's, or for a column
 * that was not chosen, throws {@link IllegalArgumentException}.
 */
public final class Batch {
  private final Map<String, TVec<?>> columns;

  Batch(Map<String, TVec<?>> columns) {
    this.columns = columns;
  }

  /** A {@code boolean} column. */
  public Bool bool(String name) {
    return column(name, Bool.class);
  }

  /** A {@code tinyint} column. */
  public I8 i8(String name) {
    return column(name, I8.class);
  }

  /** A {@code smallint} column. */
  public I16 i16(String name) {
    return column(name, I16.class);
  }

  /** An {@code int} column. */
  public I32 i32(String name) {
    return column(name, I32.class);
  }

  /** A {@code bigint} column. */
  public I64 i64(String name) {
    return column(name, I64.class);
  }

  /** A {@code float} column. */
  public F32 f32(String name) {
    return column(name, F32.class);
  }

  /** A {@code double} column. */
  public F64 f64(String name) {
    return column(name, F64.class);
  }

  private <V> V column(String name, Class<V> type) {
    TVec<?> column = columns.get(name);
    if (column == null) {
      throw new IllegalArgumentException(
          "column " + name + " is not among those chosen: " + columns.keySet());
    }
    if (!type.isInstance(column)) {
      throw new IllegalArgumentException(
          "column "
              + name
              + " holds "
              + column.getClass().getSimpleName()
              + ", not "
              + type.getSimpleName());
    }
    return type.cast(column);
  }
}
