package dev.tvec.spark;

import dev.tvec.TVec;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;

/** Folds batches within each partition, and then partitions, from left to right. */
record Reduction<V extends TVec<V>>(
    Selection selection, BatchFunction<V> function, Combiner<V> combiner) implements Serializable {

  /** A dense vector on its way to the driver. */
  record Partial(ColumnType type, long[] dims, Object elements) implements Serializable {}

  /** A partition's result; none if it has no complete row. */
  Iterator<Partial> ofPartition(Iterator<InternalRow> rows) {
    List<Partial> result = new ArrayList<>();
    Engines.forThisTask().run(() -> fold(rows, result));
    return result.iterator();
  }

  private void fold(Iterator<InternalRow> rows, List<Partial> result) {
    BatchBuilder builder = new BatchBuilder(selection, selection.batchRows());
    V total = null;
    while (rows.hasNext()) {
      builder.add(rows.next());
      if (builder.rows() == selection.batchRows() || (builder.rows() > 0 && !rows.hasNext())) {
        V part = function.apply(builder.finish());
        total = (total == null ? part : combiner.combine(total, part)).eval();
      }
    }
    if (total != null) {
      ColumnType type = ColumnType.of(total);
      result.add(new Partial(type, total.dims(), type.copyOut(total)));
    }
  }

  V ofAll(List<Partial> partitions) {
    return partitions.stream()
        .map(this::vector)
        .reduce((earlier, later) -> combiner.combine(earlier, later).eval())
        .orElseGet(() -> function.apply(BatchBuilder.empty(selection)))
        .eval();
  }

  @SuppressWarnings("unchecked") // It was a V when it left the executor.
  private V vector(Partial partial) {
    return (V) partial.type().wrap(partial.elements()).reshape(partial.dims());
  }
}
