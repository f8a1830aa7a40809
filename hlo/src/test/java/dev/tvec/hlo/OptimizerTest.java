package dev.tvec.hlo;

import static dev.tvec.ir.Nodes.apply;
import static dev.tvec.ir.Operator.ADD;
import static dev.tvec.ir.Operator.EXP;
import static dev.tvec.ir.Operator.MUL;
import static dev.tvec.ir.Operator.NEG;
import static dev.tvec.mm.ElementType.F64;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tvec.ir.CombinerCode;
import dev.tvec.ir.Dims;
import dev.tvec.ir.Dump;
import dev.tvec.ir.Node;
import dev.tvec.ir.Nodes;
import dev.tvec.ir.Operation;
import dev.tvec.ir.Outline;
import dev.tvec.ir.Scope;
import dev.tvec.ir.Term;
import dev.tvec.ir.Walk;
import dev.tvec.mm.Storage;
import java.util.BitSet;
import java.util.List;
import org.junit.jupiter.api.Test;

class OptimizerTest {
  private final Node x = input(100);

  private static Node input(long... lengths) {
    Dims dims = Dims.of(lengths);
    return Nodes.stored(Storage.allocate(F64, dims.length()), dims, true);
  }

  private static Node constant(double value) {
    return Nodes.constant(F64, F64.bitsOfReal(value));
  }

  private static Node sum(Node node) {
    Operation.Reduce reduce = new Operation.Reduce(CombinerCode.of(ADD, F64), new Scope.All());
    return Nodes.collective(reduce, List.of(node, constant(0))).getFirst();
  }

  private static Node neighbours(Node node) {
    Node left = Nodes.view(new Operation.Shift(Operation.Edge.WRAP, List.of(-1L)), node);
    return apply(
        ADD, left, Nodes.view(new Operation.Shift(Operation.Edge.WRAP, List.of(1L)), node));
  }

  private static Fusion optimize(Node... roots) {
    Walk walk = Walk.of(List.of(roots));
    int[] slots = List.of(roots).stream().mapToInt(walk::indexOf).toArray();
    return Optimizer.run(new Outline(walk, slots, new BitSet()).graph(), true, Dump.NONE);
  }

  private static List<String> labels(Node root) {
    return optimize(root).graph().terms().stream().map(Term::label).toList();
  }

  @Test
  void equalTermsAreComputedOnce() {
    assertEquals(List.of("input", "exp", "add"), labels(apply(ADD, apply(EXP, x), apply(EXP, x))));
  }

  @Test
  void onlyExactIdentitiesAreSimplified() {
    assertEquals(List.of("input"), labels(apply(NEG, apply(NEG, apply(MUL, x, constant(1))))));
    assertEquals(List.of("input", "constant", "add"), labels(apply(ADD, x, constant(0))));
    assertEquals(List.of("input", "constant", "mul"), labels(apply(MUL, x, constant(0))));
  }

  @Test
  void reductionsShareAStageWithTheirProducersAndEachOther() {
    Node powers = apply(EXP, x);
    List<Stage> stages = optimize(powers, sum(powers), sum(apply(MUL, x, x))).stages();
    assertEquals(1, stages.size());
    assertEquals(2, stages.getFirst().consumers().size());
    assertEquals(1, stages.getFirst().outputs().size());
  }

  @Test
  void workOnASingleValueTakesNoStage() {
    assertEquals(2, optimize(apply(ADD, x, apply(MUL, sum(x), constant(0.01)))).stages().size());
  }

  @Test
  void aCheapProducerIsRepeatedAndACostlyOneIsStored() {
    assertEquals(1, optimize(neighbours(apply(NEG, x))).stages().size());
    Fusion costly = optimize(neighbours(apply(EXP, x)));
    assertEquals(2, costly.stages().size());
    assertTrue(FusionPrinter.text(costly).contains("(exp): it is used at 2 places"));
  }

  @Test
  void aBroadcastProducerIsStoredAtItsOwnSize() {
    Fusion fusion = optimize(apply(ADD, input(50, 100), apply(EXP, x)));
    assertEquals(
        List.of(1, 2),
        fusion.stages().stream().map(stage -> stage.domain().shape().rank()).toList());
  }

  @Test
  void chainedShiftsStayLinear() {
    Node field = x;
    for (int round = 0; round < 200; round++) {
      field = neighbours(field);
    }
    int stages = optimize(field).stages().size();
    assertTrue(stages > 100 && stages <= 200, stages + " stages");
  }
}
