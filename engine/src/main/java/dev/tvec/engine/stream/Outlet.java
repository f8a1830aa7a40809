package dev.tvec.engine.stream;

import dev.tvec.mm.Storage;

/** Takes a vector's elements in order. */
public interface Outlet {
  /** The storage is reused afterwards. */
  void accept(Storage piece);

  default void finish() {}

  /** Whether it writes over some of this memory. */
  default boolean overwrites(Storage storage) {
    return false;
  }
}
