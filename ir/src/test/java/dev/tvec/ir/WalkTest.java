package dev.tvec.ir;

import static dev.tvec.mm.ElementType.I32;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;

class WalkTest {
  private static void visit(Node node, Predicate<Node> enter, Set<Node> order) {
    if (!order.contains(node) && enter.test(node)) {
      node.form().operands().forEach(operand -> visit(operand, enter, order));
      order.add(node);
    }
  }

  @Test
  void deepGraphsWithSharingComeInTheOrderOfPlainRecursion() {
    for (int seed = 0; seed < 50; seed++) {
      SplittableRandom random = new SplittableRandom(seed);
      List<Node> nodes = new ArrayList<>(List.of(Nodes.constant(I32, 0)));
      for (int i = 1; i < 600; i++) {
        Node near = nodes.get(Math.max(0, i - random.nextInt(1, 5)));
        Node other = random.nextInt(4) == 0 ? nodes.get(random.nextInt(i)) : Nodes.constant(I32, i);
        nodes.add(
            random.nextBoolean()
                ? Nodes.apply(Operator.ADD, near, other)
                : Nodes.apply(Operator.ADD, other, near));
      }
      Node left = nodes.get(random.nextInt(300));
      Predicate<Node> enter = node -> !node.equals(left);
      List<Node> roots = nodes.subList(597, 600);
      Set<Node> order = new LinkedHashSet<>();
      roots.forEach(root -> visit(root, enter, order));

      Walk walk = Walk.of(roots, enter);
      List<Node> expected = List.copyOf(order);
      assertEquals(expected, walk.nodes());
      for (int slot = 0; slot < walk.size(); slot++) {
        for (int i = 0; i < walk.form(slot).arity(); i++) {
          assertEquals(expected.indexOf(walk.form(slot).operand(i)), walk.operand(slot, i));
        }
      }
    }
  }

  @Test
  void aChainMayBeDeeperThanAStack() {
    Node node = Nodes.constant(I32, 1);
    for (int i = 0; i < 200_000; i++) {
      node = Nodes.apply(Operator.NEG, node);
    }
    assertEquals(200_001, Walk.of(List.of(node)).size());
  }
}
