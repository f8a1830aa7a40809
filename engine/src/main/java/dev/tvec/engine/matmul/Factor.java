package dev.tvec.engine.matmul;

import dev.tvec.llo.product.Layout;
import dev.tvec.mm.Storage;
import org.jspecify.annotations.Nullable;

/** An operand of a product, from the matrix that starts at {@code at} on. */
public record Factor(Storage storage, Layout layout, long at) {
  public Factor(Storage storage, Layout layout) {
    this(storage, layout, layout.offset());
  }

  /** That matrix of the batch. */
  Factor item(long item) {
    return new Factor(storage, layout, at + layout.batch().offsetOf(item));
  }

  /** Its array, if a kernel can read that in place. */
  @Nullable Object arrayOfRows() {
    return layout.liesInRows() ? storage.array() : null;
  }

  long positionOf(long row, long column) {
    return at + layout.rows().offsetOf(row) + layout.columns().offsetOf(column);
  }
}
