package dev.tvec.ir;

import static dev.tvec.mm.ElementType.F32;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tvec.mm.Storage;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import org.junit.jupiter.api.Test;

class OutlineTest {
  private static Node input(long... lengths) {
    Dims dims = Dims.of(lengths);
    return Nodes.stored(Storage.allocate(F32, dims.length()), dims, true);
  }

  private static Node scaled(Node node, double factor) {
    return Nodes.apply(Operator.MUL, node, Nodes.constant(F32, F32.bitsOfReal(factor)));
  }

  private static Outline outline(Node root) {
    Walk walk = Walk.of(List.of(root));
    return new Outline(walk, new int[] {walk.size() - 1}, new BitSet());
  }

  @Test
  void lengthsAreGeometryAndScalarsAreNeither() {
    Outline first = outline(scaled(input(5), 2));
    assertEquals(first.structure(), outline(scaled(input(900), 7)).structure());
    assertEquals(first.geometry(), outline(scaled(input(5), 7)).geometry());
    assertNotEquals(first.geometry(), outline(scaled(input(900), 2)).geometry());
  }

  @Test
  void sharingAndBroadcastAxesAreStructure() {
    Node a = input(3, 4);
    Key shared = outline(Nodes.apply(Operator.SUB, a, a)).structure();
    Key apart = outline(Nodes.apply(Operator.SUB, a, input(3, 4))).structure();
    Key byRow = outline(Nodes.apply(Operator.SUB, a, input(1, 4))).structure();
    Key byColumn = outline(Nodes.apply(Operator.SUB, a, input(3, 1))).structure();
    assertEquals(4, List.of(shared, apart, byRow, byColumn).stream().distinct().count());
  }

  @Test
  void slotsThatDifferOnlyInTheirHighBitsAreToldApart() {
    List<Node> chain = new ArrayList<>(List.of(input(5)));
    for (int i = 0; i < 5000; i++) {
      chain.add(Nodes.apply(Operator.NEG, chain.getLast()));
    }
    assertNotEquals(
        outline(Nodes.apply(Operator.SUB, chain.getLast(), chain.get(1))).structure(),
        outline(Nodes.apply(Operator.SUB, chain.getLast(), chain.get(4097))).structure());
  }

  @Test
  void anEnumThatOutgrowsItsBitsIsRefusedByName() {
    Kind[] kinds = Kind.values();
    assertEquals(3, Outline.bitsFor(Arrays.copyOf(kinds, 8), 3));
    String message =
        assertThrows(AssertionError.class, () -> Outline.bitsFor(Arrays.copyOf(kinds, 9), 3))
            .getMessage();
    assertTrue(message.contains("Kind needs more than 3 bits"), message);
  }

  @Test
  void aGraphPrintsOneTermOnEachLine() {
    assertEquals(
        """
        %0: F32[shape 1, rank 1] = input
        %1: F32[] = constant
        %2: F32[shape 1, rank 1] = mul %0 %1
        return %2""",
        outline(scaled(input(5), 2)).graph().toString());
  }

  @Test
  void theDriverNamesThePassThatBrokeTheGraph() {
    final class DropOperand implements Pass {
      @Override
      public Graph apply(Graph graph) {
        return graph.rewrite((term, _) -> term.arity() == 2 ? term.withOperands(List.of(0)) : term);
      }
    }
    Graph graph = outline(scaled(input(5), 2)).graph();
    AssertionError error =
        assertThrows(
            AssertionError.class, () -> Pass.runAll(List.of(new DropOperand()), graph, Dump.NONE));
    assertTrue(
        error.getMessage().startsWith("DropOperand left a malformed %2"), error.getMessage());
  }
}
