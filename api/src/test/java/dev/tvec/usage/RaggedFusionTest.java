package dev.tvec.usage;

import static dev.tvec.usage.Expect.faults;
import static dev.tvec.usage.Expect.holds;
import static dev.tvec.usage.Expect.kernels;
import static dev.tvec.usage.Expect.numbers;
import static dev.tvec.usage.Expect.refuses;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tvec.Border;
import dev.tvec.Engine;
import dev.tvec.F32;
import dev.tvec.F64;
import dev.tvec.I32;
import dev.tvec.Nesting;
import dev.tvec.TVecs;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Work within segments and keys takes few passes and little memory, and keeps its promises of
 * accuracy.
 */
class RaggedFusionTest {
  private static final int[] LENGTHS = numbers(6000, 0, 120);
  private static final int TOTAL = IntStream.of(LENGTHS).sum();
  private static final int[] VALUES = numbers(TOTAL, -50, 50);
  private static final int[] KEYS = numbers(TOTAL, 0, 50);

  /** Far less than one vector of all the elements. */
  private final Engine engine = Engine.builder().threads(3).memoryLimit(TOTAL).build();

  private final Nesting segments = Nesting.ofLengths(I32.wrap(LENGTHS));
  private final I32 x = I32.wrap(VALUES).applyNesting(segments);

  @AfterEach
  void close() {
    engine.close();
  }

  private void isOnePassTo(int[] expected, I32 vector) {
    int[] actual = new int[expected.length];
    segments.offsets().eval();
    engine.run(
        () -> {
          String plan = vector.explain();
          assertEquals(1, kernels(() -> vector.copyOut(actual)), plan);
        });
    assertArrayEquals(expected, actual);
  }

  private static Stream<int[]> rows() {
    int[] end = {0};
    return IntStream.of(LENGTHS)
        .mapToObj(length -> Arrays.copyOfRange(VALUES, end[0], end[0] += length))
        .toList()
        .stream();
  }

  private static int[] sums(int[] row) {
    Arrays.parallelPrefix(row, Integer::sum);
    return row;
  }

  @ParameterizedTest
  @ValueSource(ints = {-2, -1, 1, 2})
  void oneElementShiftsBesideEmptySegments(int offset) {
    I32 lone = I32.of(7).applyNesting(Nesting.ofLengths(I32.of(0, 1, 0)));
    assertArrayEquals(new int[] {0}, lone.shiftPermute(offset).copyOut());
    assertArrayEquals(
        new int[] {0, 7, 0}, lone.shiftPermute(Border.CLAMP, offset).addReduce().copyOut());
  }

  @Test
  void twoScansAndAFold() {
    I32 profit = x.addScan();
    isOnePassTo(
        rows()
            .map(RaggedFusionTest::sums)
            .mapToInt(
                row -> {
                  int peak = Integer.MIN_VALUE;
                  int deepest = Integer.MIN_VALUE;
                  for (int each : row) {
                    peak = Math.max(peak, each);
                    deepest = Math.max(deepest, peak - each);
                  }
                  return deepest;
                })
            .toArray(),
        profit.maxScan().sub(profit).maxReduce());
  }

  @Test
  void aFoldGoesBackToItsElements() {
    I32 above = x.sub(x.minReduce().add(1).distribute(segments));
    isOnePassTo(
        rows()
            .flatMapToInt(
                row -> {
                  int least = IntStream.of(row).min().orElse(0) + 1;
                  int total = IntStream.of(row).map(each -> each - least).sum();
                  return IntStream.of(row).map(each -> (each - least) * total);
                })
            .toArray(),
        above.mul(above.addReduce().distribute(segments)));
  }

  @Test
  void shiftsAndGathersReadComputedNeighbours() {
    I32 sums = x.addScan();
    isOnePassTo(VALUES, sums.sub(sums.shiftPermute(-1)));
    isOnePassTo(
        rows()
            .map(RaggedFusionTest::sums)
            .flatMapToInt(row -> IntStream.range(0, row.length).map(i -> row[row.length - 1 - i]))
            .toArray(),
        x.addScan().reverse());
  }

  @Test
  void aScanFeedsATotalAndASumByKey() {
    int[] sums = rows().map(RaggedFusionTest::sums).flatMapToInt(IntStream::of).toArray();
    isOnePassTo(new int[] {IntStream.of(sums).sum()}, x.addScan().flatten().addReduce());
    int[] bins = new int[50];
    IntStream.range(0, TOTAL).forEach(i -> bins[KEYS[i]] += sums[i]);
    isOnePassTo(bins, x.addScan().applyNesting(Nesting.byKey(I32.wrap(KEYS), 50)).addReduce());
  }

  @Test
  void aDistributedValueIsSummedByKey() {
    int[] bins = new int[50];
    for (int segment = 0, i = 0; segment < LENGTHS.length; segment++) {
      for (int end = i + LENGTHS[segment]; i < end; i++) {
        bins[KEYS[i]] += LENGTHS[segment] * VALUES[i];
      }
    }
    isOnePassTo(
        bins,
        I32.wrap(LENGTHS)
            .distribute(segments)
            .mul(x)
            .applyNesting(Nesting.byKey(I32.wrap(KEYS), 50))
            .addReduce());
  }

  @Test
  void foldsOverOneKeyingShareAPassWithItsCounts() {
    Nesting keys = Nesting.byKey(I32.wrap(KEYS), 50);
    F32 v = I32.wrap(VALUES).toF32().applyNesting(keys);
    F32 means = v.addReduce().div(keys.lengths().toF32());
    F32 greatest = v.maxReduce();

    assertEquals(2, kernels(() -> TVecs.evalAll(means, greatest)));
    assertEquals(1, kernels(() -> TVecs.evalAll(v.addScan(), v.minScan())));
    int[] first = IntStream.range(0, TOTAL).filter(i -> KEYS[i] == 0).map(i -> VALUES[i]).toArray();
    assertEquals((float) IntStream.of(first).sum() / first.length, means.copyOut()[0]);
  }

  @Test
  void aProducerOfAScatterIsNotStored() {
    int[] expected = new int[50];
    IntStream.range(0, TOTAL).forEach(i -> expected[KEYS[i]] = VALUES[i] * 3);
    I32 scattered = I32.wrap(VALUES).mul(3).scatter(I32.wrap(KEYS), I32.constant(0, 50));

    assertArrayEquals(expected, engine.call(scattered::copyOut));
  }

  @Test
  void aChainThatEndsInATotalAlsoGivesAResultOnTheWay() {
    I32 y = x.add(I32.wrap(LENGTHS).distribute(segments));
    I32 total = y.reverse().flatten().addReduce();

    TVecs.evalAll(y.flatten(), total);

    holds(
        total,
        IntStream.of(VALUES).sum() + IntStream.of(LENGTHS).map(length -> length * length).sum());
  }

  @Test
  void countingADearPackComputesOnlyWhatItsFlagsNeed() {
    F64 dear = I32.wrap(KEYS).toF64().exp().log().sin();
    F64 faulty = F64.of(1, 2).gather(I32.wrap(KEYS)).exp().log().sin();

    assertEquals(TOTAL, faulty.pack(dear.lt(2)).length());
  }

  @Test
  void aVastSegmentHasTheSameBitsOnAnyThreads() {
    Nesting skewed = Nesting.ofLengths(I32.of(3, 0, 70_000, 95, TOTAL - 70_098));
    List<float[]> results = new ArrayList<>();
    for (int threads : new int[] {1, 2, 8}) {
      try (Engine own = Engine.builder().threads(threads).build()) {
        F32 sums = I32.wrap(VALUES).toF32().div(7).applyNesting(skewed).addScan();
        results.add(own.call(() -> sums.sub(sums.addReduce().distribute(skewed)).copyOut()));
        assertArrayEquals(results.getFirst(), results.getLast());
      }
    }
  }

  @Test
  void aFewElementsAmongABillionKeys() {
    Nesting keys = Nesting.byKey(I32.of(999_999_999, 7, 999_999_999, 7), 1_000_000_000);
    UnaryOperator<F64> compiled = TVecs.<F64, F64>compile(F64::addScan)::apply;
    engine.run(
        () -> {
          F64 v = F64.of(4, 3, 2, 1).applyNesting(keys);
          holds(v.addScan(), 4, 3, 6, 4);
          holds(compiled.apply(v), 4, 3, 6, 4);
          holds(v.pack(v.gt(1)).addScan(), 4, 3, 6);
          holds(v.sort(), 2, 1, 4, 3);
          holds(v.gatherWithin(v.sortIndex()), 2, 1, 4, 3);
          holds(v.reverse(), 2, 1, 4, 3);
          holds(v.shiftPermute(-1), 0, 0, 4, 3);
          holds(v.segmentIndex(), 0, 0, 1, 1);
        });
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 3, 4_000_000})
  void anF32SumByKeyIsRoundedOnce(int keyCount) {
    F32 v =
        F32.constant(0.001f, 6_000_000)
            .applyNesting(Nesting.byKey(I32.constant(0, 6_000_000), keyCount));

    assertEquals((float) (6e6 * 0.001f), v.addReduce().copyOut()[0]);
  }

  @Test
  void aRunningSumOfWeightsByKeyNeverFallsAndAZeroAddsNothing() {
    F64 weights =
        I32.wrap(VALUES).max(0).toF64().div(7).applyNesting(Nesting.byKey(I32.wrap(KEYS), 50));
    for (double[] sums :
        List.of(weights.addScan().copyOut(), weights.toF32().addScan().toF64().copyOut())) {
      double[] latest = new double[50];
      for (int i = 0; i < TOTAL; i++) {
        assertTrue(
            VALUES[i] > 0 ? sums[i] > latest[KEYS[i]] : sums[i] == latest[KEYS[i]], "at " + i);
        latest[KEYS[i]] = sums[i];
      }
    }
  }

  @Test
  void slicesAreSummedBySegmentOrKey() {
    I32 matrix = I32.index(12).reshape(4, 3);
    Nesting runs = Nesting.ofLengths(I32.of(1, 0, 3));

    holds(matrix.addReduce(0, runs), 0, 1, 2, 0, 0, 0, 18, 21, 24);
    holds(matrix.addReduce(1, Nesting.byKey(I32.of(1, 0, 1), 2)), 1, 2, 4, 8, 7, 14, 10, 20);
    holds(
        TVecs.<I32, I32>compile(m -> m.addReduce(0, runs)).apply(matrix),
        0,
        1,
        2,
        0,
        0,
        0,
        18,
        21,
        24);
    assertArrayEquals(new long[] {3, 3}, matrix.addReduce(0, runs).dims());
    refuses(() -> matrix.addReduce(2, runs), "addReduce", "axis 2");
    refuses(() -> matrix.addReduce(0, Nesting.byKey(I32.of(0), 1)), "addReduce", "[1]", "[4]");
    faults(IllegalArgumentException.class, matrix.addReduce(1, runs), "addReduce", "must be 3");
    faults(
        IndexOutOfBoundsException.class,
        matrix.addReduce(1, Nesting.byKey(I32.of(1, 2, 1), 2)),
        "key 2 at position 1");
  }

  @Test
  void takenRowsAreLoadedWholeAndNotStored() {
    I32 table = I32.index(50 * 20).reshape(50, 20).eval();
    int count = TOTAL / 16;
    I32 chosen = I32.wrap(Arrays.copyOf(KEYS, count));
    I32 sums = table.take(0, chosen).addReduce(0, Nesting.byKey(chosen, 50));
    int[] expected = new int[50 * 20];
    Arrays.setAll(
        expected,
        at -> at * (int) Arrays.stream(KEYS, 0, count).filter(key -> key == at / 20).count());

    assertArrayEquals(expected, engine.call(sums::copyOut));
  }

  private record Pair(I32 unused, I32 wanted) {}

  @Test
  void scansThatShareALoopKeepTheirOwnResults() {
    Nesting rows = Nesting.ofLengths(I32.of(2, 2));
    I32 x = I32.of(1, 2, 3, 4).applyNesting(rows);
    Pair none = new Pair(I32.constant(0), I32.constant(0));
    Pair sums =
        TVecs.scan(
            new Pair(x, x.mul(10)),
            none,
            (a, b) -> new Pair(a.unused().add(b.unused()), a.wanted().add(b.wanted())));
    Pair most =
        TVecs.scan(
            new Pair(x, x.mul(100)),
            none,
            (a, b) -> new Pair(a.unused().max(b.unused()), a.wanted().max(b.wanted())));
    Expect.holds(most.wanted().add(x.sort()).add(sums.wanted()), 111, 232, 333, 474);
  }
}
