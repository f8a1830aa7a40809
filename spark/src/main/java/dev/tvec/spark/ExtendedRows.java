package dev.tvec.spark;

import java.util.Iterator;
import java.util.NoSuchElementException;
import org.apache.spark.rdd.InputFileBlockHolder;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.JoinedRow;
import org.apache.spark.sql.catalyst.expressions.SpecificInternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;

/** A partition's rows with new columns. Like Spark's own iterators, it reuses what it returns. */
final class ExtendedRows implements Iterator<InternalRow> {
  /** What {@code input_file_name()} and its kin say of a row. Reading ahead changes Spark's own. */
  private record Origin(UTF8String path, long start, long length) {
    static Origin current() {
      return new Origin(
          InputFileBlockHolder.getInputFilePath(),
          InputFileBlockHolder.getStartOffset(),
          InputFileBlockHolder.getLength());
    }

    void restore() {
      if (start < 0) {
        InputFileBlockHolder.unset();
      } else {
        InputFileBlockHolder.set(path.toString(), start, length);
      }
    }
  }

  private final Iterator<InternalRow> source;
  private final NewColumns columns;
  private final UnsafeProjection projection;
  private final InternalRow[] rows;
  private final Origin[] origins;
  private final InternalRow added;
  private final JoinedRow joined = new JoinedRow();
  private int rowCount;
  private int nextRow;

  ExtendedRows(Iterator<InternalRow> source, NewColumns columns, StructType added, StructType all) {
    this.source = source;
    this.columns = columns;
    this.projection = UnsafeProjection.create(all);
    this.rows = new InternalRow[columns.capacity()];
    this.origins = new Origin[rows.length];
    this.added = new SpecificInternalRow(added);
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
    if (nextRow == 0 || origins[nextRow] != origins[nextRow - 1]) {
      origins[nextRow].restore();
    }
    columns.write(nextRow, added);
    return projection.apply(joined.apply(rows[nextRow++], added));
  }

  private void readBatch() {
    Origin origin = Origin.current();
    for (rowCount = 0; rowCount < rows.length && source.hasNext(); rowCount++) {
      rows[rowCount] = source.next().copy();
      // Each block of a file gets a path object of its own.
      origin = origin.path == InputFileBlockHolder.getInputFilePath() ? origin : Origin.current();
      origins[rowCount] = origin;
      columns.read(rowCount, rows[rowCount]);
    }
    nextRow = 0;
    columns.evaluate();
  }
}
