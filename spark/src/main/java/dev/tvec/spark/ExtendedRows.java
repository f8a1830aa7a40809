package dev.tvec.spark;

import dev.tvec.Engine;
import dev.tvec.TVec;
import dev.tvec.TVecs;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.JoinedRow;
import org.apache.spark.sql.catalyst.expressions.SpecificInternalRow;
import org.apache.spark.sql.types.StructType;

/** A partition's rows with new columns. Like Spark's own iterators, it reuses what it returns. */
final class ExtendedRows implements Iterator<InternalRow> {
  private final Iterator<InternalRow> source;
  private final BatchFunction<List<? extends TVec<?>>> function;
  private final StructType added;
  private final ColumnType[] types;
  private final Engine engine = Engines.forThisTask();
  private final BatchBuilder builder;

  private final InternalRow[] rows;
  private final boolean[] complete;
  private final Object[] results;
  private final InternalRow extension;
  private final JoinedRow joined = new JoinedRow();
  private int rowCount;
  private int nextRow;
  private int nextResult;

  ExtendedRows(
      Iterator<InternalRow> source,
      Selection selection,
      BatchFunction<List<? extends TVec<?>>> function,
      StructType added) {
    this.source = source;
    this.function = function;
    this.added = added;
    this.types = Arrays.stream(added.fields()).map(ColumnType::of).toArray(ColumnType[]::new);
    this.builder = new BatchBuilder(selection, selection.batchRows());
    this.rows = new InternalRow[selection.batchRows()];
    this.complete = new boolean[rows.length];
    this.results = new Object[types.length];
    this.extension = new SpecificInternalRow(added);
  }

  @Override
  public boolean hasNext() {
    return nextRow < rowCount || source.hasNext();
  }

  @Override
  public InternalRow next() {
    if (!hasNext()) {
      throw new NoSuchElementException();
    }
    if (nextRow == rowCount) {
      readBatch();
    }
    if (complete[nextRow]) {
      for (int field = 0; field < types.length; field++) {
        types[field].write(results[field], nextResult, extension, field);
      }
      nextResult++;
    } else {
      for (int field = 0; field < types.length; field++) {
        extension.setNullAt(field);
      }
    }
    return joined.apply(rows[nextRow++], extension);
  }

  private void readBatch() {
    for (rowCount = 0; rowCount < rows.length && source.hasNext(); rowCount++) {
      rows[rowCount] = source.next().copy();
      complete[rowCount] = builder.add(rows[rowCount]);
    }
    nextRow = 0;
    nextResult = 0;
    if (builder.rows() > 0) {
      engine.run(this::evaluate);
    }
  }

  private void evaluate() {
    int count = builder.rows();
    List<? extends TVec<?>> columns = function.apply(builder.finish());
    if (!columns.stream().map(ColumnType::of).toList().equals(Arrays.asList(types))) {
      throw new IllegalArgumentException(
          "the function must return the same types for every batch: " + added.toDDL());
    }
    TVecs.evalAll(columns.toArray(TVec<?>[]::new));
    for (int field = 0; field < types.length; field++) {
      TVec<?> column = columns.get(field);
      if (column.length() != count) {
        throw new IllegalArgumentException(
            "column "
                + added.fieldNames()[field]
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
