package dev.tvec.engine.stream;

import dev.tvec.ir.Node;
import dev.tvec.mm.Storage;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** The packs of one set of flags. What they keep is gathered into whole pieces for later work. */
final class Filtering implements Drain {
  private final Piecework next;
  private final int[] kept = new int[Piecework.PIECE];
  private int filled;

  /** The inputs of {@code next} are the packs. */
  Filtering(Piecework next) {
    this.next = next;
  }

  @Override
  public List<Node> operands() {
    List<Node> operands = new ArrayList<>();
    for (Node pack : next.inputs()) {
      operands.add(pack.form().operand(0));
    }
    operands.add(next.inputs().getFirst().form().operand(1));
    return operands;
  }

  @Override
  public void accept(List<Storage> outputs, int count) {
    boolean[] flags = (boolean[]) Objects.requireNonNull(outputs.getLast().array());
    int found = 0;
    for (int i = 0; i < count; i++) {
      kept[found] = i;
      found += flags[i] ? 1 : 0;
    }
    for (int at = 0; at < found; ) {
      int moved = Math.min(found - at, Piecework.PIECE - filled);
      for (int i = 0; i < outputs.size() - 1; i++) {
        outputs
            .get(i)
            .gather(kept, at, Objects.requireNonNull(next.buffer(i).array()), filled, moved);
      }
      at += moved;
      filled += moved;
      if (filled == Piecework.PIECE) {
        next.run(filled);
        filled = 0;
      }
    }
  }

  @Override
  public void finish() {
    next.finish(filled);
  }
}
