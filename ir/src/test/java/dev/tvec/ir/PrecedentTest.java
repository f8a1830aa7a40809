package dev.tvec.ir;

import static dev.tvec.mm.ElementType.F32;
import static dev.tvec.mm.ElementType.F64;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertSame;

import dev.tvec.mm.ElementType;
import dev.tvec.mm.Storage;
import java.util.BitSet;
import java.util.List;
import org.junit.jupiter.api.Test;

class PrecedentTest {
  private static final Precedent SCALED =
      Precedent.of(outline(Walk.of(List.of(graph(input(F32, 6), input(F32, 6), 2, 1)))));

  private static Node input(ElementType type, long length) {
    return Nodes.stored(Storage.allocate(type, length), Dims.of(length), true);
  }

  private static Node graph(Node one, Node other, double factor, long offset) {
    Node moved = Nodes.view(new Operation.Shift(Operation.Edge.WRAP, List.of(offset)), one);
    Node scaled =
        Nodes.apply(Operator.MUL, moved, Nodes.constant(one.type(), one.type().bitsOfReal(factor)));
    return Nodes.apply(Operator.SUB, Nodes.apply(Operator.ADD, scaled, other), scaled);
  }

  private static Outline outline(Walk walk) {
    return new Outline(walk, new int[] {walk.size() - 1}, new BitSet());
  }

  @Test
  void otherMemoryAndScalarsGiveTheWalkAndKeysThatTheyWouldAlone() {
    Node root = graph(input(F32, 6), input(F32, 6), 7, 1);
    Walk plain = Walk.of(List.of(root));
    Walk followed = SCALED.follow(root);
    assertEquals(plain.nodes(), followed.nodes());
    assertSame(SCALED.structure, outline(followed).structure());
    assertEquals(outline(plain).structure(), outline(followed).structure());
    assertEquals(outline(plain).geometry(), outline(followed).geometry());
    assertEquals(outline(plain).graph().toString(), outline(followed).graph().toString());
  }

  @Test
  void whateverAKeyShowsIsRefused() {
    Node one = input(F32, 6);
    Node other = input(F32, 6);
    assertNull(SCALED.follow(graph(input(F32, 7), input(F32, 7), 2, 1)));
    assertNull(SCALED.follow(graph(input(F64, 6), input(F64, 6), 2, 1)));
    assertNull(SCALED.follow(graph(one, input(F32, 1), 2, 1)));
    assertNull(SCALED.follow(graph(one, other, 1, 1)));
    assertNull(SCALED.follow(graph(one, other, 2, 2)));
    assertNull(SCALED.follow(graph(one, one, 2, 1)));
    assertNull(SCALED.follow(graph(one, Nodes.apply(Operator.NEG, other), 2, 1)));
    Form form = graph(one, other, 2, 1).form();
    assertNull(SCALED.follow(Nodes.apply(Operator.MAX, form.operand(0), form.operand(1))));
    Node unshared = graph(one, other, 2, 1).form().operand(1);
    assertNull(SCALED.follow(Nodes.apply(Operator.SUB, form.operand(0), unshared)));
  }

  @Test
  void aGraphThatSharesMoreIsRefused() {
    Node x = input(F32, 6);
    Precedent apart =
        Precedent.of(
            outline(Walk.of(List.of(Nodes.apply(Operator.ADD, rootOfScaled(x), rootOfScaled(x))))));
    assertEquals(
        8, apart.follow(Nodes.apply(Operator.ADD, rootOfScaled(x), rootOfScaled(x))).size());
    Node shared = rootOfScaled(x);
    assertNull(apart.follow(Nodes.apply(Operator.ADD, shared, shared)));
  }

  private static Node rootOfScaled(Node node) {
    return Nodes.apply(
        Operator.SQRT, Nodes.apply(Operator.MUL, node, Nodes.constant(F32, F32.bitsOfReal(2))));
  }

  @Test
  void aKeptValueHasKeysOfItsOwnAndSetsNoPrecedent() {
    Walk followed = SCALED.follow(graph(input(F32, 6), input(F32, 6), 2, 1));
    Outline keeping = new Outline(followed, new int[] {followed.size() - 1, 3}, new BitSet());
    assertFalse(keeping.structure().equals(SCALED.structure));
    assertNull(Precedent.of(keeping));
  }
}
