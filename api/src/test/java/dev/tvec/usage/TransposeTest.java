package dev.tvec.usage;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tvec.Engine;
import dev.tvec.I32;
import dev.tvec.Num;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Transpositions whose sides are no multiple of the squares that kernels turn. */
class TransposeTest {
  private static final int PLANES = 2;

  @ParameterizedTest
  @ValueSource(strings = {"interpreter", "scalar", "vector", "vector128"})
  void everyElementArrivesForEachType(String backend) {
    try (Engine engine = Engine.builder().backend(backend).threads(2).build()) {
      engine.run(
          () -> {
            for (int[] shape :
                List.of(new int[] {9, 131}, new int[] {133, 17}, new int[] {75, 147})) {
              check(shape[0], shape[1], I32::toI8);
              check(shape[0], shape[1], I32::toI16);
              check(shape[0], shape[1], I32::toF32);
              check(shape[0], shape[1], I32::toI64);
            }
          });
      assertTrue(engine.profile().toString().contains(" transpose\n"), "no kernel transposed");
    }
  }

  private static <V extends Num<V>> void check(int rows, int columns, Function<I32, V> convert) {
    int plane = rows * columns;
    int[] values = IntStream.range(0, PLANES * plane).map(i -> i % 127).toArray();
    int[] expected =
        IntStream.range(0, values.length)
            .map(i -> values[i / plane * plane + i % rows * columns + i % plane / rows])
            .toArray();
    V stored = convert.apply(I32.of(values)).reshape(PLANES, rows, columns).eval();
    assertArrayEquals(expected, stored.transpose(0, 2, 1).eval().toI32().copyOut());
    int[] turned =
        IntStream.range(0, values.length)
            .map(i -> expected[i + (columns - 1 - 2 * (i % plane / rows)) * rows])
            .toArray();
    assertArrayEquals(turned, stored.reverse(2).transpose(0, 2, 1).eval().toI32().copyOut());
    // With two operands against it, the result is the one that is turned.
    V other = convert.apply(I32.constant(0, values.length)).reshape(PLANES, rows, columns).eval();
    assertArrayEquals(expected, stored.add(other).transpose(0, 2, 1).eval().toI32().copyOut());
  }
}
