package dev.tvec.spark;

import dev.tvec.Engine;
import dev.tvec.TVec;
import dev.tvec.TVecs;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;

/** Takes a batch of rows, evaluates the function, and then gives each row's new columns in turn. */
final class NewColumns {
  private final Extension extension;
  private final ColumnType[] types;
  private final Engine engine = Engines.forThisTask();
  private final BatchBuilder builder;
  private final boolean[] complete;
  private final Object[] results;
  private int nextResult;

  /** {@code selection} says where the chosen columns are in the rows that it will get. */
  NewColumns(Extension extension, Selection selection) {
    this.extension = extension;
    this.types =
        Arrays.stream(extension.added.fields()).map(ColumnType::of).toArray(ColumnType[]::new);
    this.builder = new BatchBuilder(selection, selection.batchRows());
    this.complete = new boolean[selection.batchRows()];
    this.results = new Object[types.length];
  }

  int capacity() {
    return complete.length;
  }

  void read(int position, InternalRow row) {
    complete[position] = builder.add(row);
  }

  void evaluate() {
    nextResult = 0;
    if (builder.rows() > 0) {
      engine.run(this::apply);
    }
  }

  /** For each position that was read, in order. */
  void write(int position, InternalRow into) {
    for (int field = 0; field < types.length; field++) {
      if (complete[position]) {
        types[field].write(results[field], nextResult, into, field);
      } else {
        into.setNullAt(field);
      }
    }
    nextResult += complete[position] ? 1 : 0;
  }

  private void apply() {
    int count = builder.rows();
    List<? extends TVec<?>> columns = extension.function.apply(builder.finish());
    if (!columns.stream().map(ColumnType::of).toList().equals(Arrays.asList(types))) {
      throw new IllegalArgumentException(
          "the function must return the same types for every batch: " + extension.added.toDDL());
    }
    TVecs.evalAll(columns.toArray(TVec<?>[]::new));
    for (int field = 0; field < types.length; field++) {
      TVec<?> column = columns.get(field);
      if (column.length() != count) {
        throw new IllegalArgumentException(
            "column "
                + extension.added.fieldNames()[field]
                + " got "
                + column.length()
                + " values for "
                + count
                + " rows");
      }
      results[field] = types[field].copyOut(column);
    }
  }
}
