package dev.tvec.engine.stream;

import dev.tvec.ir.Node;
import dev.tvec.mm.Storage;
import java.util.List;

/** Where the pieces of some streamed vectors end up. */
interface Drain {
  /** The streamed vectors, all of one length. */
  List<Node> operands();

  /** What to compute for each piece, from that piece of each operand. */
  default List<Node> outputs(List<Node> pieces) {
    return pieces;
  }

  /** Takes the outputs for a piece of {@code count} elements; they are reused afterwards. */
  void accept(List<Storage> outputs, int count);

  void finish();

  static Drain into(Node node, Outlet sink) {
    return new Drain() {
      @Override
      public List<Node> operands() {
        return List.of(node);
      }

      @Override
      public void accept(List<Storage> outputs, int count) {
        sink.accept(outputs.getFirst());
      }

      @Override
      public void finish() {
        sink.finish();
      }
    };
  }
}
