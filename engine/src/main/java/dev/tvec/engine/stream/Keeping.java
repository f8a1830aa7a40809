package dev.tvec.engine.stream;

import dev.tvec.engine.run.Resources;
import dev.tvec.ir.Dims;
import dev.tvec.ir.Node;
import dev.tvec.ir.Operation.Stored;
import dev.tvec.mm.Storage;
import java.util.ArrayList;
import java.util.List;

/** Holds a streamed vector in memory, for a user who evaluates it. */
final class Keeping implements Outlet {
  private final Resources resources;
  private final Node node;
  private final List<Storage> pieces = new ArrayList<>();
  private long length;

  Keeping(Resources resources, Node node) {
    this.resources = resources;
    this.node = node;
  }

  static Storage copyOf(Storage storage) {
    Storage copy = Storage.allocate(storage.type(), storage.length());
    storage.copyTo(0, copy, 0, storage.length());
    return copy;
  }

  @Override
  public void accept(Storage piece) {
    length += piece.length();
    // The pieces, and the whole that they are joined into.
    resources.requireMemory(2.0 * length * piece.type().bytes());
    pieces.add(copyOf(piece));
  }

  @Override
  public void finish() {
    Storage whole = Storage.allocate(node.type(), length);
    long at = 0;
    for (Storage piece : pieces) {
      piece.copyTo(0, whole, at, piece.length());
      at += piece.length();
    }
    node.become(new Stored(whole, Dims.of(length), true));
  }
}
