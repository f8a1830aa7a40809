package dev.tvec.reliability;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;

import dev.tvec.Engine;
import dev.tvec.engine.Evaluator;
import dev.tvec.ir.AwaitsShapes.Derived;
import dev.tvec.ir.Dims;
import dev.tvec.ir.Node;
import dev.tvec.ir.Nodes;
import dev.tvec.ir.Operation.Index;
import dev.tvec.ir.Operation.Promise;
import dev.tvec.ir.Operation.Stored;
import dev.tvec.mm.ElementType;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;

/** Interleavings that are too rare for {@link Crowd} to meet, forced. */
class RacesTest {
  @Test
  void aSlowExpansionDoesNotUndoAnotherThreadsEvaluation() {
    try (Engine engine = Engine.builder().build()) {
      Evaluator evaluator = engine.call(Evaluator::current);
      AtomicReference<Node> overtaken = new AtomicReference<>();
      Derived slow =
          new Derived(
              "slow",
              List.of(new Promise(ElementType.I32, Dims.of(Dims.UNKNOWN))),
              _ -> {
                Node other = overtaken.getAndSet(null);
                if (other != null) {
                  engine
                      .spawn(
                          () -> {
                            evaluator.evaluate(List.of(other));
                            return other;
                          })
                      .join();
                }
                return Node.of(new Index(3), ElementType.I32);
              });
      Node node = Nodes.pending(slow, List.of()).getFirst();
      overtaken.set(node);
      assertEquals(Dims.of(3), evaluator.dims(node));
      assertInstanceOf(Stored.class, node.form().operation());
    }
  }
}
