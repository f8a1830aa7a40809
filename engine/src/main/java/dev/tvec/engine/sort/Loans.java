package dev.tvec.engine.sort;

import dev.tvec.mm.BufferPool;
import dev.tvec.mm.ElementType;
import dev.tvec.mm.Storage;
import java.util.ArrayList;
import java.util.List;

/** Pooled arrays that one thread takes, and gives back together. */
final class Loans implements AutoCloseable {
  private final BufferPool pool;
  private final List<Storage> taken = new ArrayList<>();

  Loans(BufferPool pool) {
    this.pool = pool;
  }

  Storage take(ElementType type, long length) {
    Storage storage = pool.take(type, length);
    taken.add(storage);
    return storage;
  }

  /** Exactly {@code 1 << width} counts, with arbitrary contents. */
  int[] counts(int width) {
    int[] counts = (int[]) Keys.arrayOf(take(ElementType.I32, 1 << width));
    return counts.length == 1 << width ? counts : new int[1 << width];
  }

  @Override
  public void close() {
    taken.forEach(pool::give);
  }
}
