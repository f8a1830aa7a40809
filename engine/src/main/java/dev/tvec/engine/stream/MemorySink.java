package dev.tvec.engine.stream;

import dev.tvec.mm.Storage;

/** Writes a stream into the user's memory, which must turn out to have its length. */
final class MemorySink implements Outlet {
  private final Storage target;
  private long filled;

  MemorySink(Storage target) {
    target.requireWritable();
    this.target = target;
  }

  @Override
  public void accept(Storage piece) {
    if (piece.length() > target.length() - filled) {
      throw new IllegalArgumentException("copyOut: the stream is longer than " + target);
    }
    piece.copyTo(0, target, filled, piece.length());
    filled += piece.length();
  }

  @Override
  public void finish() {
    if (filled < target.length()) {
      throw new IllegalArgumentException(
          "copyOut: the stream's " + filled + " elements do not fill " + target);
    }
  }

  @Override
  public boolean overwrites(Storage storage) {
    return target.sharesAddresses(storage);
  }
}
