package dev.tvec.llo.schedule;

import static dev.tvec.ir.Nodes.apply;
import static dev.tvec.ir.Operator.ADD;
import static dev.tvec.ir.Operator.EXP;
import static dev.tvec.ir.Operator.MUL;
import static dev.tvec.ir.Operator.SUB;
import static dev.tvec.llo.Sample.constant;
import static dev.tvec.llo.Sample.input;
import static dev.tvec.llo.Sample.runningSum;
import static dev.tvec.llo.Sample.stencil;
import static dev.tvec.llo.Sample.sum;
import static dev.tvec.llo.Sample.valuesOf;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tvec.ir.Node;
import dev.tvec.ir.Operation.Edge;
import dev.tvec.ir.Scope;
import dev.tvec.llo.Lowerings;
import dev.tvec.llo.call.Step;
import dev.tvec.llo.call.Task;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The list of calls that a plan becomes for given lengths. */
class ScheduleTest {
  private static Node squares(Node node) {
    return apply(ADD, apply(MUL, node, node), constant(3));
  }

  private static Task.Blocks onlyTask(Lowerings lowering) {
    assertEquals(1, lowering.tasks().size());
    return (Task.Blocks) lowering.tasks().getFirst();
  }

  private static long blocksOf(Task.Blocks task) {
    return task.blocks().tiling().count(task.grid());
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 17, 30_001})
  void aMapIsOneCallOverAllItsAxes(int rows) {
    Node x = input(rows, 3);
    Lowerings lowering = Lowerings.of(squares(x));
    assertArrayEquals(new long[] {3L * rows}, onlyTask(lowering).grid().high);
    assertEquals(1, lowering.steps(Step.Call.class).size());
    assertArrayEquals(Arrays.stream(valuesOf(x)).map(v -> v * v + 3).toArray(), lowering.run());
  }

  @Test
  void nothingIsCalledForNoElements() {
    Lowerings lowering = Lowerings.of(squares(input(0, 5)));
    assertEquals(List.of(), lowering.tasks());
    assertEquals(List.of(), lowering.written);
  }

  @Test
  void aTotalIsHeldFromItsWriterToItsLastReader() {
    Node x = input(20_000);
    Lowerings lowering = Lowerings.of(apply(SUB, x, sum(squares(x), new Scope.All())));
    List<Schedule.Entry> entries = lowering.calls.entries();
    assertEquals(
        List.of("add reduce", "map"), entries.stream().map(Schedule.Entry::label).toList());
    assertEquals(1, entries.getLast().gives().size());
    assertTrue(entries.getFirst().takes().containsAll(entries.getLast().gives()));
    assertEquals(Double.BYTES, lowering.schedule.peakBytes());
    double total = Arrays.stream(valuesOf(x)).map(v -> v * v + 3).sum();
    assertArrayEquals(Arrays.stream(valuesOf(x)).map(v -> v - total).toArray(), lowering.run());
  }

  @Test
  void arithmeticOnATotalCountsWithItsReduction() {
    Node x = input(1000);
    Lowerings lowering = Lowerings.of(apply(MUL, sum(x, new Scope.All()), constant(2)));
    assertEquals(1, lowering.calls.entries().size());
    assertArrayEquals(new double[] {2 * Arrays.stream(valuesOf(x)).sum()}, lowering.run());
  }

  @Test
  void onlyASegmentGoesThroughScratchAndEachPlacementIsLoweredOnce() {
    Node x = input(1000);
    Lowerings lowering = Lowerings.of(squares(x));
    int buffer = lowering.bufferOf(x);
    assertEquals(List.of(), lowering.steps(Step.Transfer.class));
    Schedule.Calls outside = lowering.callsWithSegments(buffer);
    List<Step.Transfer> transfers = Lowerings.steps(outside, Step.Transfer.class);
    assertEquals(1, transfers.size());
    assertTrue(transfers.getFirst().far() instanceof Step.Far.Read);
    assertSame(outside, lowering.callsWithSegments(buffer));
    assertSame(lowering.calls, lowering.callsWithSegments());
  }

  @Test
  void otherLengthsWriteNoNewKernels() {
    List<Function<Node, Node>> programs =
        List.of(
            ScheduleTest::squares,
            x -> sum(x, new Scope.Axis(0)),
            x -> sum(x, new Scope.Axis(1)),
            x -> runningSum(x, 0),
            x -> stencil(x, Edge.CLAMP, 1));
    for (Function<Node, Node> program : programs) {
      Lowerings first = Lowerings.of(program.apply(input(101, 203)));
      assertFalse(first.written.isEmpty());
      Node other = program.apply(input(117, 229));
      Lowerings second = first.again(other);
      assertEquals(List.of(), second.written);
      assertArrayEquals(Lowerings.of(other).run(), second.run());
    }
  }

  /** The code cache finds kernels by equality. */
  @Test
  void separatePlansWriteEqualKernels() {
    assertEquals(
        Lowerings.of(squares(input(1000))).written, Lowerings.of(squares(input(7777))).written);
  }

  @ParameterizedTest
  @CsvSource({"5, 1", "1000, 1", "200003, 1", "200003, 4"})
  void aScanIsOneTaskThatReadsItsInputInOneCall(int length, int threads) {
    Node x = input(length);
    Lowerings lowering = Lowerings.of(runningSum(squares(x), 0), threads, true);
    Task.Memory[] memory = onlyTask(lowering).memory();
    int buffer = lowering.bufferOf(x);
    long readers =
        lowering.steps(Step.Call.class).stream()
            .filter(
                call -> Arrays.stream(call.buffers()).anyMatch(i -> memory[i].shared() == buffer))
            .count();
    assertEquals(1, readers);
    assertEquals(0, lowering.schedule.peakBytes());
    double[] expected = Arrays.stream(valuesOf(x)).map(v -> v * v + 3).toArray();
    Arrays.parallelPrefix(expected, Double::sum);
    assertArrayEquals(expected, lowering.run());
  }

  @Test
  void theBlocksOfAScanTakeTurnsOnlyIfTheyShareARow() {
    Task.Blocks oneRow = onlyTask(Lowerings.of(runningSum(input(1 << 20), 0), 4, true));
    assertTrue(oneRow.shares() && blocksOf(oneRow) >= 4);
    assertEquals(1, oneRow.turns());
    Task.Blocks manyRows = onlyTask(Lowerings.of(runningSum(input(1024, 1024), 1), 4, true));
    assertTrue(manyRows.shares() && blocksOf(manyRows) >= 4);
    assertEquals(0, manyRows.turns());
  }

  @Test
  void littleWorkStaysOnOneThreadAndMuchIsCutForAll() {
    Task.Blocks little = onlyTask(Lowerings.of(squares(input(500)), 8, true));
    assertFalse(little.shares());
    assertEquals(1, blocksOf(little));
    Task.Blocks much = onlyTask(Lowerings.of(squares(input(1 << 20)), 8, true));
    assertTrue(much.shares());
    assertTrue(blocksOf(much) >= 8);
  }

  @Test
  void dearElementsAreSharedAtAShorterLength() {
    assertTrue(sharedFrom(x -> apply(EXP, apply(EXP, x))) < sharedFrom(ScheduleTest::squares));
  }

  /** The first power of two at which threads share the work. */
  private static int sharedFrom(Function<Node, Node> program) {
    int length = 2;
    while (!onlyTask(Lowerings.of(program.apply(input(length)), 2, true)).shares()) {
      length *= 2;
    }
    return length;
  }

  /** Threads look for a cancellation between blocks. */
  @Test
  void oneThreadStillTakesLongWorkInBlocks() {
    assertTrue(blocksOf(onlyTask(Lowerings.of(squares(input(1 << 20))))) > 1);
  }
}
