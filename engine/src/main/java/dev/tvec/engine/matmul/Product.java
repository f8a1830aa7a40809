package dev.tvec.engine.matmul;

import dev.tvec.mm.Storage;

/**
 * {@code result = left × right}, for each matrix of a batch. The result is row-major, starts at
 * that position, and overlaps neither.
 */
public record Product(Factor left, Factor right, Storage result, long resultAt) {
  /** The same from that matrix of the batch on. Only the whole product has items. */
  Product item(long item) {
    return item == 0
        ? this
        : new Product(
            left.item(item), right.item(item), result, resultAt + item * rows() * columns());
  }

  long items() {
    return left.layout().batch().count();
  }

  long rows() {
    return left.layout().rows().count();
  }

  long inner() {
    return left.layout().columns().count();
  }

  long columns() {
    return right.layout().columns().count();
  }
}
