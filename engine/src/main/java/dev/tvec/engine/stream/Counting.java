package dev.tvec.engine.stream;

import dev.tvec.ir.Node;
import dev.tvec.ir.Operation.Constant;
import dev.tvec.mm.Storage;
import java.util.List;

/** The lazy size of a streamed vector. */
final class Counting implements Drain {
  private final Node size;
  private long length;

  Counting(Node size) {
    this.size = size;
  }

  @Override
  public List<Node> operands() {
    return size.form().operands();
  }

  @Override
  public List<Node> outputs(List<Node> pieces) {
    return List.of();
  }

  @Override
  public void accept(List<Storage> outputs, int count) {
    length += count;
  }

  @Override
  public void finish() {
    size.become(new Constant(length));
  }
}
