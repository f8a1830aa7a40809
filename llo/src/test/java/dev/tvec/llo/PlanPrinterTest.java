package dev.tvec.llo;

import static dev.tvec.ir.Nodes.apply;
import static dev.tvec.ir.Operator.MUL;
import static dev.tvec.ir.Operator.SUB;
import static dev.tvec.llo.Sample.input;
import static dev.tvec.llo.Sample.stencil;
import static dev.tvec.llo.Sample.sum;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertLinesMatch;

import dev.tvec.ir.Node;
import dev.tvec.ir.Operation.Edge;
import dev.tvec.ir.Scope;
import java.util.List;
import org.junit.jupiter.api.Test;

class PlanPrinterTest {
  @Test
  void itListsTheBuffersAndThenWhatEachStageDoes() {
    Node x = input(100);
    Node centred = apply(SUB, x, sum(apply(MUL, x, x), new Scope.All()));
    String text = PlanPrinter.text(Lowerings.of(centred).plan);
    assertLinesMatch(
        List.of(
            "buffer 0: F64.*; it is a result",
            "buffer 1: F64.*; the add reduce ends here",
            "buffer 2: F64.*; it is an input",
            "stage 0 over .*",
            "  s0: F64 input 2",
            ">> its other streams and its pieces >>",
            "  buffer 1 = add reduce",
            "stage 1 over .*",
            ">> its inputs >>",
            "  s2: F64 output 0",
            "  .* operators on .*"),
        text.lines().toList());
  }

  @Test
  void itHoldsNoLengths() {
    assertEquals(
        PlanPrinter.text(Lowerings.of(stencil(input(20, 30), Edge.CLAMP, 3)).plan),
        PlanPrinter.text(Lowerings.of(stencil(input(77, 55), Edge.CLAMP, 3)).plan));
  }
}
