package dev.tvec.llo.schedule;

import static dev.tvec.ir.Nodes.apply;
import static dev.tvec.ir.Operator.ADD;
import static dev.tvec.ir.Operator.MUL;
import static dev.tvec.llo.Sample.input;
import static dev.tvec.llo.Sample.sum;
import static dev.tvec.llo.Sample.transposed;
import static dev.tvec.llo.Sample.valuesOf;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tvec.ir.Node;
import dev.tvec.ir.Scope;
import dev.tvec.llo.Lowerings;
import dev.tvec.llo.call.Step;
import dev.tvec.llo.call.Task;
import dev.tvec.spi.Instruction;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Kernels load only adjacent elements, so lanes that go against the data show as a copy. */
class LoopOrderTest {
  private static boolean copiesOperands(Lowerings lowering) {
    return lowering.steps(Step.Transfer.class).stream()
            .anyMatch(step -> step.far() instanceof Step.Far.Read)
        || lowering.uses(Instruction.Copy.class)
        || lowering.uses(Instruction.Transpose.class)
        || lowering.uses(Instruction.Gather.class);
  }

  private static double[] plainSums(Node matrix, int axis) {
    int columns = (int) matrix.dims().get(1);
    double[] values = valuesOf(matrix);
    double[] sums = new double[(int) matrix.dims().get(1 - axis)];
    for (int i = 0; i < values.length; i++) {
      sums[axis == 0 ? i % columns : i / columns] += values[i];
    }
    return sums;
  }

  @ParameterizedTest
  @CsvSource({"203, 301, 0", "203, 301, 1", "5003, 67, 0", "67, 5003, 1"})
  void theLanesOfASumFollowMemoryWhetherOrNotItIsTransposed(int rows, int columns, int axis) {
    Node matrix = input(rows, columns);
    Node direct = sum(matrix, new Scope.Axis(axis));
    Node turned = sum(transposed(matrix), new Scope.Axis(1 - axis));
    for (Node spelling : List.of(direct, turned)) {
      Lowerings lowering = Lowerings.of(spelling);
      assertFalse(copiesOperands(lowering));
      assertEquals(axis == 1, lowering.uses(Instruction.Reduce.class));
      assertArrayEquals(plainSums(matrix, axis), lowering.run());
    }
  }

  @Test
  void aTransposedMatrixTimesAVectorReadsTheMatrixWhereItLies() {
    Node matrix = input(203, 301);
    Node vector = input(203);
    Lowerings lowering =
        Lowerings.of(sum(apply(MUL, transposed(matrix), vector), new Scope.Axis(1)));
    assertFalse(copiesOperands(lowering));
    assertEquals(0, lowering.schedule.peakBytes());
    double[] expected = new double[301];
    for (int i = 0; i < 203 * 301; i++) {
      expected[i % 301] += valuesOf(matrix)[i] * valuesOf(vector)[i / 301];
    }
    assertArrayEquals(expected, lowering.run());
  }

  @Test
  void operandsThatDisagreeMeetInTilesOfScratch() {
    Node matrix = input(701, 701);
    Lowerings lowering = Lowerings.of(apply(ADD, matrix, transposed(matrix)));
    assertTrue(copiesOperands(lowering));
    assertEquals(1, lowering.tasks().size());
    for (Task.Memory memory : ((Task.Blocks) lowering.tasks().getFirst()).memory()) {
      assertTrue(
          memory.shared() != Task.Memory.OWN || memory.length() < matrix.dims().length() / 4);
    }
    double[] values = valuesOf(matrix);
    double[] expected = new double[values.length];
    Arrays.setAll(expected, i -> values[i] + values[i % 701 * 701 + i / 701]);
    assertArrayEquals(expected, lowering.run());
  }

  @Test
  void shortRowsAreSummedWithTheLanesAcrossThem() {
    Node matrix = input(5003, 3);
    Lowerings lowering = Lowerings.of(sum(matrix, new Scope.Axis(1)));
    assertFalse(lowering.uses(Instruction.Reduce.class));
    assertArrayEquals(plainSums(matrix, 1), lowering.run());
  }
}
