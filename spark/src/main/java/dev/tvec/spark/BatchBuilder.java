package dev.tvec.spark;

import dev.tvec.TVec;
import dev.tvec.spark.Selection.Input;
import java.util.LinkedHashMap;
import java.util.Map;
import org.apache.spark.sql.catalyst.InternalRow;

/** Turns rows into columns, in arrays that every batch of a partition reuses. */
final class BatchBuilder {
  private final Input[] inputs;
  private final Object[] arrays;
  private int rows;

  BatchBuilder(Selection selection, int capacity) {
    inputs = selection.inputs().toArray(Input[]::new);
    arrays = selection.inputs().stream().map(input -> input.type().newArray(capacity)).toArray();
  }

  static Batch empty(Selection selection) {
    return new BatchBuilder(selection, 0).finish();
  }

  /** Takes {@code row} and returns true, unless it has a null in a chosen column. */
  boolean add(InternalRow row) {
    for (int i = 0; i < inputs.length; i++) {
      Input input = inputs[i];
      if (row.isNullAt(input.field())) {
        return false;
      }
      input.type().read(row, input.field(), arrays[i], rows);
    }
    rows++;
    return true;
  }

  int rows() {
    return rows;
  }

  /** The rows so far. The next {@link #add} starts to overwrite them. */
  Batch finish() {
    Map<String, TVec<?>> columns = new LinkedHashMap<>();
    for (int i = 0; i < inputs.length; i++) {
      columns.put(inputs[i].name(), inputs[i].type().wrap(arrays[i]).slice(0, rows));
    }
    rows = 0;
    return new Batch(columns);
  }
}
