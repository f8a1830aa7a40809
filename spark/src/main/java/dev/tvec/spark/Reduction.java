package dev.tvec.spark;

import dev.tvec.TVec;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.apache.commons.lang3.SerializationUtils;
import org.apache.spark.sql.catalyst.InternalRow;

/** Folds batches within each partition, and then partitions, from left to right. */
record Reduction<V extends TVec<V>>(
    Selection selection, BatchFunction<V> function, Combiner<V> combiner) implements Serializable {

  /**
   * A partition's result, as bytes, which every serializer takes; none if it has no complete row.
   */
  Iterator<byte[]> ofPartition(Iterator<InternalRow> rows) {
    List<byte[]> result = new ArrayList<>();
    Engines.forThisTask().run(() -> fold(rows, result));
    return result.iterator();
  }

  private void fold(Iterator<InternalRow> rows, List<byte[]> result) {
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
      result.add(
          SerializationUtils.serialize(
              new Object[] {type.name(), total.dims(), type.copyOut(total)}));
    }
  }

  V ofAll(List<byte[]> partitions) {
    return partitions.stream()
        .map(this::vector)
        .reduce((earlier, later) -> combiner.combine(earlier, later).eval())
        .orElseGet(() -> function.apply(BatchBuilder.empty(selection)))
        .eval();
  }

  @SuppressWarnings("unchecked") // It was a V when it left the executor.
  private V vector(byte[] partial) {
    Object[] parts = SerializationUtils.deserialize(partial);
    return (V) ColumnType.valueOf((String) parts[0]).wrap(parts[2]).reshape((long[]) parts[1]);
  }
}
