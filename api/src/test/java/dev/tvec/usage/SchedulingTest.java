package dev.tvec.usage;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tvec.Border;
import dev.tvec.Engine;
import dev.tvec.F64;
import dev.tvec.I64;
import dev.tvec.TVecs;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.management.ManagementFactory;
import java.nio.channels.FileChannel;
import java.nio.channels.FileChannel.MapMode;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import jdk.jfr.Recording;
import jdk.jfr.consumer.RecordingFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What runs together, and how much memory it takes. */
class SchedulingTest {
  private static final int SIDE = 1024;
  private static final int SLACK = 1 << 20;

  private final double[] data = IntStream.range(0, SIDE * SIDE).mapToDouble(i -> i % 17).toArray();
  private final double[] out = new double[data.length];

  /** Runs one kernel, with room for no temporary of the data's size. */
  private static void inOneKernel(Runnable work) {
    try (Engine engine = Engine.builder().threads(3).memoryLimit(SLACK).build()) {
      engine.run(work);
      assertEquals(1, engine.stats().kernelsRun());
    }
  }

  @Test
  void aRowsReductionsAndItsConsumersRunTogether() {
    F64 x = F64.wrap(data).reshape(SIDE, SIDE);
    F64 below = x.sub(x.maxReduce(1).expand(1));
    inOneKernel(() -> below.div(below.addReduce(1).expand(1)).copyOut(out));
    double sum = Arrays.stream(data, 5 * SIDE, 6 * SIDE).map(value -> value - 16).sum();
    assertEquals((data[5 * SIDE + 7] - 16) / sum, out[5 * SIDE + 7]);
  }

  @Test
  void aScansConsumerRunsInItsUpdatePhase() {
    inOneKernel(() -> F64.wrap(data).mul(2).addScan().add(1).copyOut(out));
    double[] expected = Arrays.stream(data).map(value -> 2 * value).toArray();
    Arrays.parallelPrefix(expected, Double::sum);
    assertArrayEquals(Arrays.stream(expected).map(value -> value + 1).toArray(), out);
  }

  @Test
  void aScanInPlaceNeedsNoTemporary() {
    double[] sums = data.clone();
    Arrays.parallelPrefix(sums, Double::sum);
    double[] columns = sums.clone();
    for (int i = SIDE; i < columns.length; i++) {
      columns[i] += columns[i - SIDE];
    }
    inOneKernel(() -> F64.wrap(data).addScan().copyOut(data));
    assertArrayEquals(sums, data);
    inOneKernel(() -> F64.wrap(data).reshape(SIDE, SIDE).addScan(0).copyOut(data));
    assertArrayEquals(columns, data);
  }

  @Test
  void oneMappedFileGoesToAnotherWithoutATemporary(@TempDir Path folder) throws Exception {
    try (Arena arena = Arena.ofShared();
        FileChannel in = FileChannel.open(folder.resolve("in"), CREATE, READ, WRITE);
        FileChannel to = FileChannel.open(folder.resolve("to"), CREATE, READ, WRITE)) {
      MemorySegment source = in.map(MapMode.READ_WRITE, 0, 8L * data.length, arena);
      MemorySegment target = to.map(MapMode.READ_WRITE, 0, 8L * data.length, arena);
      F64.wrap(data).copyOut(source);
      inOneKernel(() -> F64.wrap(source).reverse().copyOut(target));
      Arrays.setAll(out, i -> data[data.length - 1 - i]);
      assertArrayEquals(out, F64.wrap(target).copyOut());
    }
  }

  @Test
  void aScanFeedsAReductionWithTheSameBitsAsFromMemory() {
    for (int length : new int[] {32, 4096, 4097, 7 * 4096 + 5, data.length}) {
      F64 sums = F64.wrap(data).slice(0, length).sub(8).div(3).addScan();
      F64 total = sums.maxScan().sub(sums).addReduce();
      inOneKernel(total::item);
      F64 stored = sums.eval();
      assertEquals(stored.maxScan().sub(stored).eval().addReduce().item(), total.item());
    }
  }

  @Test
  void reductionsShareAPassWhateverIsDoneWithTheirTotals() {
    F64 x = F64.wrap(data);
    F64 most = x.maxReduce();
    F64 mean = x.addReduce().div(data.length);
    I64 zeros = x.eq(0).count();
    inOneKernel(() -> TVecs.evalAll(most, mean, zeros));
    assertEquals(16, most.item());
    assertEquals(Arrays.stream(data).sum() / data.length, mean.item());
    assertEquals(Math.ceilDiv(data.length, 17), zeros.item());
  }

  @Test
  void whatUsesAScansTotalWaitsForIt() {
    I64 sums = I64.index(20_000).addScan();
    assertEquals(-19_999L * 20_000 / 2, sums.sub(sums.maxReduce()).copyOut()[0]);
  }

  @Test
  void theUnreadPartOfARecordsScanTakesNoMemory() {
    record Pair(F64 sum, F64 most) {}
    F64 x = F64.wrap(data);
    Pair scanned =
        TVecs.scan(
            new Pair(x, x),
            new Pair(x.scalar(0), x.scalar(0)),
            (a, b) -> new Pair(a.sum().add(b.sum()), a.most().max(b.most())));
    inOneKernel(() -> scanned.sum().copyOut(out));
    Arrays.parallelPrefix(data, Double::sum);
    assertArrayEquals(data, out);
  }

  @Test
  void aLoopOfViewsDoesNotRepeatItsPast() {
    I64 ring = I64.index(64);
    for (int round = 1; round <= 300; round++) {
      ring = ring.shiftPermute(Border.WRAP, 1);
      assertEquals(round % 64, ring.slice(0, 1).item());
    }
    String plan = ring.shiftPermute(Border.WRAP, 1).explain();
    assertTrue(plan.matches("(?s).*fuses (1?[0-9] )?shift.*"), plan);
  }

  @Test
  void anIteratedStencilRecomputesOnlyHalos() {
    F64 field = F64.wrap(data);
    double[] expected = data;
    for (int round = 0; round < 10; round++) {
      field = field.shiftPermute(1).add(field.shiftPermute(-1)).add(field).div(3);
      double[] old = expected;
      expected = new double[old.length];
      Arrays.setAll(
          expected,
          i -> ((i + 1 < old.length ? old[i + 1] : 0) + (i > 0 ? old[i - 1] : 0) + old[i]) / 3);
    }
    F64 last = field;
    inOneKernel(() -> last.copyOut(out));
    assertArrayEquals(expected, out);
  }

  @Test
  void aSumOfManyProductsDoesNotHoldThemAll() {
    try (Engine engine = Engine.builder().memoryLimit(128L << 20).build()) {
      F64 column = F64.constant(1, SIDE / 2, 1);
      double[] total =
          engine.call(
              () -> {
                F64 sum = F64.constant(0, SIDE / 2, SIDE / 2);
                for (int i = 0; i < 100; i++) {
                  sum = sum.add(column.matmul(F64.constant(i, 1, SIDE / 2)));
                }
                return sum.copyOut();
              });
      assertEquals(4950, total[total.length - 1]);
    }
  }

  @Test
  void manySingleValuesDoNotDisturbTheOtherStreamsOfAKernel() {
    for (int vectors = 25; vectors < 45; vectors++) {
      F64 sum = F64.of(0, 1);
      for (int i = 1; i < vectors; i++) {
        sum = sum.add(F64.of(0, 1));
      }
      F64[] singles = {F64.of(1), F64.of(1)};
      for (int i = 0; i < 30; i++) {
        singles[i % 2] = singles[i % 2].add(F64.of(1));
      }
      assertArrayEquals(
          new double[] {16, 16 * vectors + 16}, sum.fma(singles[0], singles[1]).copyOut());
    }
  }

  @Test
  void independentSmallTasksGiveTheirOwnResults() {
    I64[] sums = new I64[12];
    Arrays.setAll(sums, i -> I64.index(5000 + i).mul(3).addReduce());
    TVecs.evalAll(sums);
    for (int i = 0; i < sums.length; i++) {
      assertEquals(3L * (5000 + i) * (4999 + i) / 2, sums[i].item());
    }
  }

  @Test
  void aWarmCallAllocatesNothingInProportionToItsData() {
    Runnable work =
        () -> {
          F64 x = F64.wrap(data);
          F64 powers = x.exp();
          powers.div(powers.addReduce()).sub(x.addScan().reverse()).copyOut(out);
        };
    com.sun.management.ThreadMXBean threads =
        (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();
    try (Engine engine = Engine.builder().threads(1).backend("interpreter").build()) {
      engine.run(work);
      long before = threads.getCurrentThreadAllocatedBytes();
      engine.run(work);
      long allocated = threads.getCurrentThreadAllocatedBytes() - before;
      assertTrue(allocated < data.length / 8, allocated + " bytes");
    }
  }

  @Test
  void theFlightRecorderSeesPlansAndKernels(@TempDir Path folder) throws Exception {
    Path file = folder.resolve("run.jfr");
    try (Recording recording = new Recording();
        Engine engine = Engine.builder().build()) {
      recording.start();
      assertEquals(16, engine.call(() -> F64.wrap(data).maxReduce().item()));
      recording.dump(file);
    }
    List<String> names =
        RecordingFile.readAllEvents(file).stream()
            .map(event -> event.getEventType().getName())
            .toList();
    assertTrue(
        names.containsAll(List.of("dev.tvec.Optimize", "dev.tvec.KernelRun")), names.toString());
  }
}
