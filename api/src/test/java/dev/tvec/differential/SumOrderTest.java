package dev.tvec.differential;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import dev.tvec.Border;
import dev.tvec.Engine;
import dev.tvec.F64;
import dev.tvec.Real;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The order of a real sum follows its operand's shape, and not where the elements lie. */
class SumOrderTest {
  private static final List<long[]> SHAPES =
      List.of(
          new long[] {17, 2},
          new long[] {3, 33},
          new long[] {64, 65},
          new long[] {1025, 20},
          new long[] {1300, 259},
          new long[] {7, 4097},
          new long[] {4096, 3},
          new long[] {5, 1023, 4},
          new long[] {31, 2, 63});

  @ParameterizedTest
  @ValueSource(strings = {"interpreter", "vector"})
  void aViewSumsToTheBitsOfItsEvaluatedCopy(String backend) {
    try (Engine engine = Engine.builder().backend(backend).threads(2).build()) {
      engine.run(
          () -> {
            for (long[] dims : SHAPES) {
              check(dims, F64::toF32);
              check(dims, F64::toF64);
            }
          });
    }
  }

  private static <V extends Real<V>> void check(long[] dims, Function<F64, V> convert) {
    long count = Arrays.stream(dims).reduce(1, (a, b) -> a * b);
    double[] elements = new SplittableRandom(count).doubles(count, -1, 1).toArray();
    V stored = convert.apply(F64.of(elements)).reshape(dims).eval();
    views(stored)
        .forEach(
            (viewName, view) -> {
              V evaluated = view.get().eval();
              SumOrderTest.<V>sums(evaluated.rank())
                  .forEach(
                      (sumName, sum) ->
                          assertArrayEquals(
                              sum.apply(evaluated).eval().toF64().copyOut(),
                              sum.apply(view.get()).eval().toF64().copyOut(),
                              () -> sumName + " of " + stored + ", " + viewName));
            });
  }

  /** Suppliers, because evaluating a vector changes how later steps read it. */
  private static <V extends Real<V>> Map<String, Supplier<V>> views(V x) {
    long[] dims = x.dims();
    int last = dims.length - 1;
    long[] ones = new long[dims.length];
    Arrays.fill(ones, 1);
    Map<String, Supplier<V>> views = new LinkedHashMap<>();
    views.put("transposed", x::transpose);
    views.put("reversed", () -> x.reverse(0).reverse(last));
    views.put("sliced", () -> x.slice(1, dims[0]).slice(last, 0, dims[last], 2));
    views.put("one row broadcast", () -> x.slice(0, 1).broadcastTo(dims));
    views.put("one column broadcast", () -> x.slice(last, 0, 1).broadcastTo(dims));
    views.put("shifted", () -> x.shiftPermute(Border.WRAP, ones));
    views.put("transposed and flattened", () -> x.transpose().flatten());
    views.put("times a column, transposed", () -> x.mul(x.slice(last, 0, 1)).transpose());
    return views;
  }

  private static <V extends Real<V>> Map<String, UnaryOperator<V>> sums(int rank) {
    Map<String, UnaryOperator<V>> sums = new LinkedHashMap<>();
    sums.put("addReduce()", x -> x.addReduce());
    for (int each = 0; each < rank; each++) {
      int axis = each;
      sums.put("addReduce(" + axis + ")", x -> x.addReduce(axis));
      sums.put("addScan(" + axis + ")", x -> x.addScan(axis));
    }
    return sums;
  }
}
