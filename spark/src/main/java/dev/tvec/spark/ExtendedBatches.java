package dev.tvec.spark;

import java.util.Arrays;
import java.util.Iterator;
import org.apache.spark.sql.execution.vectorized.MutableColumnarRow;
import org.apache.spark.sql.execution.vectorized.OnHeapColumnVector;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarBatch;

/** A partition's columnar batches with new columns. The old ones are passed on as they are. */
final class ExtendedBatches implements Iterator<ColumnarBatch> {
  private final Iterator<ColumnarBatch> source;
  private final NewColumns columns;
  private final OnHeapColumnVector[] added;

  ExtendedBatches(Iterator<ColumnarBatch> source, NewColumns columns, StructType added) {
    this.source = source;
    this.columns = columns;
    this.added = OnHeapColumnVector.allocateColumns(columns.capacity(), added);
  }

  @Override
  public boolean hasNext() {
    return source.hasNext();
  }

  @Override
  public ColumnarBatch next() {
    ColumnarBatch batch = source.next();
    for (OnHeapColumnVector column : added) {
      column.reset();
      column.reserve(batch.numRows());
    }
    MutableColumnarRow target = new MutableColumnarRow(added);
    for (int first = 0; first < batch.numRows(); first += columns.capacity()) {
      int count = Math.min(columns.capacity(), batch.numRows() - first);
      for (int row = 0; row < count; row++) {
        columns.read(row, batch.getRow(first + row));
      }
      columns.evaluate();
      for (int row = 0; row < count; row++) {
        target.rowId = first + row;
        columns.write(row, target);
      }
    }
    ColumnVector[] all = new ColumnVector[batch.numCols() + added.length];
    Arrays.setAll(all, i -> i < batch.numCols() ? batch.column(i) : added[i - batch.numCols()]);
    return new ColumnarBatch(all, batch.numRows());
  }
}
