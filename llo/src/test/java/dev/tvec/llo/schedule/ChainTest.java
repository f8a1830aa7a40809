package dev.tvec.llo.schedule;

import static dev.tvec.llo.Sample.input;
import static dev.tvec.llo.Sample.plainStencil;
import static dev.tvec.llo.Sample.stencil;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tvec.ir.Node;
import dev.tvec.ir.Operation.Edge;
import dev.tvec.llo.Lowerings;
import dev.tvec.llo.call.Step;
import dev.tvec.llo.call.Task;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Stencils, alone and in chains. */
class ChainTest {
  @ParameterizedTest
  @EnumSource
  void aStencilTakesItsBordersInOneCall(Edge edge) {
    Node x = input(37, 131);
    Lowerings lowering = Lowerings.of(stencil(x, edge, 1));
    assertEquals(1, lowering.steps(Step.Call.class).size());
    assertEquals(List.of(), lowering.steps(Step.Transfer.class));
    assertArrayEquals(plainStencil(x, edge, 1), lowering.run());
  }

  @ParameterizedTest
  @EnumSource(names = {"ZERO", "CLAMP", "MIRROR"})
  void aChainOfStencilsHoldsOnlyWindows(Edge edge) {
    Node x = input(3001, 131);
    Lowerings lowering = Lowerings.of(stencil(x, edge, 4), 2, true);
    assertTrue(lowering.plan.phases().size() > 1);
    assertEquals(1, lowering.tasks().size());
    assertEquals(0, lowering.schedule.peakBytes());
    long scratch =
        Arrays.stream(((Task.Blocks) lowering.tasks().getFirst()).memory())
            .filter(memory -> memory.shared() == Task.Memory.OWN)
            .mapToLong(Task.Memory::length)
            .sum();
    assertTrue(scratch < x.dims().length() / 2, scratch + " elements of scratch");
    assertArrayEquals(plainStencil(x, edge, 4), lowering.run());
  }

  @Test
  void theHaloShrinksToNothingAlongAChain() {
    Lowerings lowering = Lowerings.of(stencil(input(3001, 131), Edge.CLAMP, 4));
    List<Step.Reach> links =
        lowering.steps(Step.Link.class).stream().map(link -> link.reaches()[0]).toList();
    assertEquals(lowering.plan.phases().size(), links.size());
    for (int i = 1; i < links.size(); i++) {
      assertTrue(links.get(i).before() < links.get(i - 1).before());
      assertTrue(links.get(i).after() < links.get(i - 1).after());
    }
    assertEquals(0, links.getLast().before() + links.getLast().after());
  }

  @ParameterizedTest
  @EnumSource(names = {"ZERO", "MIRROR"})
  void aChainOverWideRowsIsAlsoCutIntoStrips(Edge edge) {
    Node x = input(53, 20_011);
    Lowerings lowering = Lowerings.of(stencil(x, edge, 2));
    assertEquals(2, lowering.steps(Step.Link.class).getFirst().reaches().length);
    assertArrayEquals(plainStencil(x, edge, 2), lowering.run());
  }

  @Test
  void withoutChainingTwoFieldsAreHeldAtMost() {
    Node x = input(301, 131);
    Lowerings lowering = Lowerings.of(stencil(x, Edge.CLAMP, 8), 1, false);
    assertTrue(lowering.tasks().size() > 3);
    assertEquals(2.0 * Double.BYTES * x.dims().length(), lowering.schedule.peakBytes());
    assertArrayEquals(plainStencil(x, Edge.CLAMP, 8), lowering.run());
  }

  /** The first row needs the last, so the first block computes that too. */
  @Test
  void wrappedRoundsReadTheFarEdge() {
    Node x = input(1201, 131);
    assertArrayEquals(
        plainStencil(x, Edge.WRAP, 3), Lowerings.of(stencil(x, Edge.WRAP, 3), 2, true).run());
  }
}
