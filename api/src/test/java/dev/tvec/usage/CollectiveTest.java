package dev.tvec.usage;

import static dev.tvec.usage.Expect.holds;
import static dev.tvec.usage.Expect.holdsEach;
import static dev.tvec.usage.Expect.numbers;
import static dev.tvec.usage.Expect.refuses;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.tvec.F32;
import dev.tvec.F64;
import dev.tvec.I16;
import dev.tvec.I32;
import dev.tvec.I64;
import dev.tvec.I8;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.function.BinaryOperator;
import java.util.function.IntBinaryOperator;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;

class CollectiveTest {
  private static int[] prefixes(int[] values, IntBinaryOperator op) {
    int[] running = values.clone();
    Arrays.parallelPrefix(running, op);
    return running;
  }

  @ParameterizedTest
  @FieldSource("dev.tvec.usage.Expect#LENGTHS")
  void flatCollectivesMatchLoops(int n) {
    int[] a = numbers(n, -500, 500);
    I32 v = I32.wrap(a);
    int least = Arrays.stream(a).min().orElse(Integer.MAX_VALUE);
    int most = Arrays.stream(a).max().orElse(Integer.MIN_VALUE);
    List<Integer> list = Arrays.stream(a).boxed().toList();
    assertEquals(Arrays.stream(a).sum(), v.addReduce().item());
    assertEquals(Arrays.stream(a).reduce(1, (x, y) -> x * (y | 1)), v.or(1).mulReduce().item());
    assertEquals(least, v.minReduce().item());
    assertEquals(most, v.maxReduce().item());
    assertEquals(list.indexOf(least), v.minIndex().item());
    assertEquals(list.indexOf(most), v.toF32().maxIndex().item());
    assertEquals(Arrays.stream(a).filter(x -> x > 0).count(), v.gt(0).count().item());
    assertEquals(most > 490, v.gt(490).any().item());
    assertEquals(least > -490, v.gt(-490).all().item());
    int[] sums = prefixes(a, Integer::sum);
    assertArrayEquals(sums, v.addScan().copyOut());
    holdsEach(v.addScanExclusive(), n, i -> sums[i] - a[i]);
    assertArrayEquals(prefixes(a, (x, y) -> x * y), v.mulScan().copyOut());
    assertArrayEquals(prefixes(a, Math::min), v.minScan().copyOut());
    assertArrayEquals(prefixes(a, Math::max), v.maxScan().copyOut());
    assertArrayEquals(Arrays.stream(a).sorted().toArray(), v.sort().copyOut());
    assertArrayEquals(
        IntStream.range(0, n)
            .boxed()
            .sorted(Comparator.comparingInt(i -> a[i]))
            .mapToLong(i -> i)
            .toArray(),
        v.sortIndex().copyOut());
  }

  @ParameterizedTest
  @FieldSource("dev.tvec.usage.Expect#LENGTHS")
  void aUsersOperatorKeepsItsOrder(int n) {
    int[] a = Arrays.stream(numbers(n, -900, 100)).map(x -> Math.max(x, 0)).toArray();
    I32 none = I32.constant(0);
    BinaryOperator<I32> latest = (x, y) -> y.eq(none).select(x, y);
    int[] expected = prefixes(a, (x, y) -> y == 0 ? x : y);
    assertArrayEquals(expected, I32.wrap(a).scan(none, latest).copyOut());
    assertEquals(n == 0 ? 0 : expected[n - 1], I32.wrap(a).reduce(none, latest).item());
  }

  @Test
  void everyAxisOfACube() {
    int[] dims = {5, 67, 3};
    int[] a = numbers(5 * 67 * 3, 0, 40);
    I32 cube = I32.wrap(a).reshape(5, 67, 3);
    for (int axis = 0; axis < 3; axis++) {
      int length = dims[axis];
      int stride = new int[] {67 * 3, 3, 1}[axis];
      IntFunction<List<Integer>> through =
          i ->
              IntStream.range(0, length)
                  .mapToObj(k -> a[i + (k - i / stride % length) * stride])
                  .toList();
      IntFunction<List<Integer>> line =
          r -> through.apply(r / stride * stride * length + r % stride);
      int lines = a.length / length;
      holdsEach(cube.addReduce(axis), lines, r -> line.apply(r).stream().mapToInt(x -> x).sum());
      holdsEach(cube.maxReduce(axis), lines, r -> Collections.max(line.apply(r)));
      holdsEach(
          cube.toF64().minIndex(axis),
          lines,
          r -> line.apply(r).indexOf(Collections.min(line.apply(r))));
      holdsEach(cube.eq(7).count(axis), lines, r -> Collections.frequency(line.apply(r), 7));
      holdsEach(cube.eq(7).any(axis), lines, r -> line.apply(r).contains(7) ? 1 : 0);
      holdsEach(cube.ne(7).all(axis), lines, r -> line.apply(r).contains(7) ? 0 : 1);
      holdsEach(
          cube.minScan(axis),
          a.length,
          i -> Collections.min(through.apply(i).subList(0, i / stride % length + 1)));
      holdsEach(
          cube.addScanExclusive(axis),
          a.length,
          i -> through.apply(i).stream().limit(i / stride % length).mapToInt(x -> x).sum());
      holdsEach(
          cube.sort(axis),
          a.length,
          i -> through.apply(i).stream().sorted().toList().get(i / stride % length));
    }
    assertArrayEquals(cube.sort(2).copyOut(), cube.gatherWithin(cube.sortIndex(2)).copyOut());
    holds(I32.of(new int[][] {{5, 1}, {2, 1}}).sortIndex(0), 1, 0, 0, 1);
    assertEquals(cube.flatten().maxIndex().item(), cube.maxIndex().item());
  }

  @Test
  void nothingReducesToTheIdentity() {
    holds(I8.of().minReduce(), 127);
    holds(I16.of().maxReduce(), -32768);
    assertEquals(Long.MIN_VALUE, I64.of().maxReduce().item());
    holds(F64.of().maxReduce(), Double.NEGATIVE_INFINITY);
    holds(F32.constant(3, 2, 0).mulReduce(1), 1, 1);
    holds(F32.constant(3, 2, 0).minIndex(1), -1, -1);
    holds(F32.constant(3, 2, 0).addReduce(0));
  }

  @Test
  void theExtremesPositionHoldsTheExtremesBits() {
    double infinity = Double.POSITIVE_INFINITY;
    holds(F64.of(-infinity, Double.NaN, Double.NaN).minIndex(), 1);
    holds(F64.of(infinity, 1, Double.NaN).maxIndex(), 2);
    holds(F64.of(infinity, infinity).minIndex(), 0);
    holds(F64.of(0.0, -0.0, -0.0).minIndex(), 1);
    holds(F64.of(-0.0, 0.0, 0.0).maxIndex(), 1);
    holds(I32.of(Integer.MAX_VALUE, Integer.MAX_VALUE).minIndex(), 0);
  }

  @Test
  void rankZeroIsOneElement() {
    I32 seven = I32.constant(7);
    for (I32 same : List.of(seven.addReduce(), seven.addScan(), seven.sort(), seven.reverse())) {
      assertEquals(0, same.rank());
      holds(same, 7);
    }
    holds(seven.minIndex(), 0);
  }

  @Test
  void products() {
    F64 matrix = I32.index(6).toF64().reshape(2, 3);
    F64 vector = F64.of(1, 10, 100);
    holds(vector.dot(vector), 10101);
    holds(matrix.matmul(vector), 210, 543);
    holds(matrix.matmul(matrix.transpose()), 5, 14, 14, 50);
    holds(F64.constant(1, 2, 0).matmul(F64.of()), 0, 0);
    refuses(() -> matrix.matmul(F64.of(1)), "matmul", "[2, 3]", "[1]");
    refuses(() -> matrix.matmul(matrix), "matmul", "[2, 3]");
    refuses(() -> vector.addReduce().matmul(matrix), "matmul", "rank");
    refuses(() -> vector.dot(F64.of(1)), "dot", "[3]", "[1]");
    refuses(() -> matrix.dot(matrix), "dot", "matmul");
  }

  @Test
  void noAxisIsGuessed() {
    I32 matrix = I32.index(6).reshape(2, 3);
    refuses(matrix::addScan, "addScan", "[2, 3]", "axis");
    refuses(matrix::sort, "sort", "axis");
    refuses(matrix::sortIndex, "sortIndex", "axis");
    refuses(matrix::reverse, "reverse", "axis");
    refuses(() -> matrix.pack(matrix.gt(1)), "pack", "flatten");
    refuses(() -> matrix.scan(matrix.scalar(0), I32::add), "scan");
    refuses(() -> matrix.addReduce(2), "addReduce", "[2, 3]", "axis 2");
    refuses(() -> matrix.maxIndex(-1), "maxIndex", "axis -1");
  }

  @Test
  void aUsersOperatorMustBeElementwise() {
    I32 v = I32.index(4);
    refuses(() -> v.reduce(v, I32::add), "identity", "rank 0");
    refuses(() -> v.reduce(v.scalar(0), (a, b) -> a.add(v)), "reduce", "element-wise");
    refuses(() -> v.scan(v.scalar(1), I32::div), "scan", "divide");
    assertThrows(
        IllegalStateException.class, () -> v.reduce(v.scalar(0), (a, b) -> a.add(b.item())));
  }
}
