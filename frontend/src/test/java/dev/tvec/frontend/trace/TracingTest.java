package dev.tvec.frontend.trace;

import static dev.tvec.mm.ElementType.I32;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tvec.frontend.derive.Algebra;
import dev.tvec.frontend.derive.Packs;
import dev.tvec.frontend.derive.Slices;
import dev.tvec.ir.AwaitsShapes.Repeat;
import dev.tvec.ir.AwaitsValues.Rounds;
import dev.tvec.ir.AwaitsValues.UncountedPack;
import dev.tvec.ir.Dims;
import dev.tvec.ir.Node;
import dev.tvec.ir.Nodes;
import dev.tvec.ir.Operation;
import dev.tvec.ir.Operation.Edge;
import dev.tvec.ir.Operation.Shift;
import dev.tvec.ir.Operator;
import dev.tvec.ir.Subgraph;
import java.util.List;
import org.junit.jupiter.api.Test;

/** There is no engine here: what tracing builds is data, which a pass can read. */
class TracingTest {
  private final Node line = Algebra.index(I32, 8);
  private final Node packed =
      Packs.pack(line, Nodes.apply(Operator.GT, line, Algebra.number(I32, 2)));

  private static Node rotated(Node initial) {
    return TracedLoops.counted(
            5,
            List.of(initial),
            (_, state) -> List.of(Slices.shift(state.getFirst(), Edge.WRAP, 1)))
        .getFirst();
  }

  private static List<Operation> operations(Subgraph subgraph) {
    return subgraph.definitions().stream().map(Subgraph.Definition::operation).toList();
  }

  @Test
  void aLoopHoldsItsRound() {
    Rounds loop = assertInstanceOf(Rounds.class, rotated(line).form().operation());
    assertEquals(5, loop.times());
    assertEquals(List.of(new Shift(Edge.WRAP, List.of(1L))), operations(loop.round()));
  }

  @Test
  void aLoopThatWaitsForAShapeHoldsItsBody() {
    assertEquals(new UncountedPack(I32), packed.form().operation());
    Repeat loop = assertInstanceOf(Repeat.class, rotated(packed).form().operation());
    assertEquals(1, loop.body().size());
    Node expanded = Expander.expand(loop, List.of(line)).getFirst();
    assertInstanceOf(Rounds.class, expanded.form().operation());
    assertEquals(line.dims(), expanded.dims());
  }

  @Test
  void whatALoopCapturesIsAmongItsOperands() {
    Node loop =
        TracedLoops.counted(
                5,
                List.of(line),
                (_, state) -> List.of(Nodes.apply(Operator.ADD, state.getFirst(), packed)))
            .getFirst();
    assertEquals(List.of(line, packed), loop.form().operands());
  }

  @Test
  void aLengthThatTakesEvaluationComesFromTheCaller() {
    Recording recording =
        new Recording(
            List.of(packed),
            parameters -> {
              assertEquals(Dims.of(8), Tracing.dims(parameters.getFirst(), _ -> Dims.of(8)));
              return parameters;
            });
    assertTrue(recording.isSpecialised());
    assertTrue(recording.accepts(List.of(line), Node::dims));
  }
}
