package dev.tvec.spark;

import dev.tvec.TVec;
import java.io.Serializable;
import java.util.List;
import org.apache.spark.sql.types.StructType;

/**
 * What one call of {@link Columns#withColumns} computes. It has identity, so Spark takes two plans
 * for equal only if they come from one call.
 */
final class Extension implements Serializable {
  final Selection selection;
  final BatchFunction<List<? extends TVec<?>>> function;
  final StructType added;

  Extension(
      Selection selection, BatchFunction<List<? extends TVec<?>>> function, StructType added) {
    this.selection = selection;
    this.function = function;
    this.added = added;
  }

  @Override
  public String toString() {
    return "tvec(" + String.join(", ", selection.names()) + ")";
  }
}
