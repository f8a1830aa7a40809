package dev.tvec.plugin;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import dev.tvec.Engine;
import dev.tvec.F32;
import dev.tvec.F64;
import dev.tvec.I32;
import dev.tvec.I64;
import dev.tvec.Num;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntToDoubleFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Plain element-wise programs must stay within the instructions that this plug-in knows. If they
 * left them it would decline, and the values would be right all the same, so the tier is checked.
 */
@ParameterizedClass
@MethodSource("shapesAndTypes")
class ElementwiseProgramsTest<V extends Num<V>> {
  private final int rows;
  private final int columns;
  private final Function<F64, V> convert;

  ElementwiseProgramsTest(int rows, int columns, Function<F64, V> convert) {
    this.rows = rows;
    this.columns = columns;
    this.convert = convert;
  }

  static Stream<Arguments> shapesAndTypes() {
    Function<F64, F32> floats = F64::toF32;
    Function<F64, F64> doubles = F64::toF64;
    Function<F64, I32> ints = F64::toI32;
    Function<F64, I64> longs = F64::toI64;
    return Stream.of(
        Arguments.of(37, 131, floats),
        Arguments.of(300, 1031, floats),
        Arguments.of(1000, 5, floats),
        Arguments.of(37, 131, doubles),
        Arguments.of(37, 131, ints),
        Arguments.of(37, 131, longs));
  }

  /** Small whole numbers, so that every type computes exactly what doubles do. */
  private static double element(int position) {
    return position * 31 % 199 - 99;
  }

  /** Evaluated by another engine, so that only the program under test is in the profile. */
  private V input(int from, long... dims) {
    int count = (int) Arrays.stream(dims).reduce(1, (a, b) -> a * b);
    double[] values = IntStream.range(from, from + count).mapToDouble(i -> element(i)).toArray();
    return convert.apply(F64.of(values)).reshape(dims).eval();
  }

  @Test
  void flat() {
    V x = input(0, (long) rows * columns);
    V y = input(7, (long) rows * columns);
    check(() -> x.mul(3).add(y).max(x), i -> Math.max(element(i) * 3 + element(i + 7), element(i)));
  }

  @Test
  void rankTwo() {
    V x = input(0, rows, columns);
    V y = input(7, rows, columns);
    check(() -> x.mul(y).sub(x).abs(), i -> Math.abs(element(i) * element(i + 7) - element(i)));
  }

  @Test
  void aBroadcastRow() {
    V x = input(0, rows, columns);
    V row = input(7, columns);
    check(() -> x.mul(2).add(row), i -> element(i) * 2 + element(i % columns + 7));
  }

  @Test
  void aBroadcastColumn() {
    V x = input(0, rows, columns);
    V column = input(7, rows, 1);
    check(() -> x.sub(column), i -> element(i) - element(i / columns + 7));
  }

  @Test
  void aColumnAgainstARowAndRankZero() {
    V column = input(0, rows, 1);
    V row = input(7, columns);
    V scalar = input(5);
    check(
        () -> column.add(row).min(scalar),
        i -> Math.min(element(i / columns) + element(i % columns + 7), element(5)));
  }

  private void check(Supplier<V> program, IntToDoubleFunction expected) {
    try (Engine engine = Engine.builder().backend("vector1024").build()) {
      V result = engine.call(program);
      String profile = engine.profile();
      List<String> maps = profile.lines().filter(line -> line.contains("map")).toList();
      assertFalse(maps.isEmpty(), profile);
      assertEquals(List.of(), maps.stream().filter(line -> !line.contains("vector1024")).toList());
      assertArrayEquals(
          IntStream.range(0, rows * columns).mapToDouble(expected).toArray(),
          result.toF64().copyOut());
    }
  }
}
