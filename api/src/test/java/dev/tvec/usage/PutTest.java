package dev.tvec.usage;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tvec.Border;
import dev.tvec.Engine;
import dev.tvec.I32;
import dev.tvec.I64;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.List;
import java.util.function.UnaryOperator;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** One slice put at a computed position, whose rows a kernel stores where they belong. */
class PutTest {
  private static final int PLANES = 3;
  private static final int ROWS = 5;

  private static final List<UnaryOperator<I32>> PARTS =
      List.of(
          part -> part,
          _ -> I32.constant(7),
          part -> part.reverse(1).mul(3),
          part -> part.pad(1, 2, 0, Border.CLAMP).slice(1, 0, part.dims()[1]),
          part -> part.pad(0, 1, 0, Border.ZERO).slice(0, 0, PLANES),
          part -> part.transpose().eval().transpose(),
          part -> part.flatten().gather(part.and(1)).toF32().exp().toI32());

  @ParameterizedTest
  @ValueSource(strings = {"interpreter", "scalar", "vector", "vector128"})
  void changesThatSliceAlone(String backend) {
    try (Engine engine = Engine.builder().backend(backend).threads(2).build()) {
      engine.run(
          () -> {
            for (int width : new int[] {3, 37, 50_001}) {
              PARTS.forEach(part -> check(width, part));
            }
            I32 base = I32.index(PLANES * ROWS * 40).reshape(PLANES, ROWS, 40);
            for (long bad : new long[] {-1, ROWS, 1L << 32}) {
              Expect.faults(
                  IndexOutOfBoundsException.class,
                  base.put(1, I64.of(bad), I32.constant(0)),
                  "put");
            }
          });
      assertTrue(engine.profile().toString().contains(" put"), "no kernel put a row");
    }
  }

  private static void check(int width, UnaryOperator<I32> made) {
    int[] expected = Expect.numbers(PLANES * ROWS * width, 0, 100);
    I32 base = I32.of(expected).reshape(PLANES, ROWS, width);
    I32 part = made.apply(I32.of(Expect.numbers(PLANES * width, 0, 50)).reshape(PLANES, width));
    I32 changed = base.put(1, I32.of(1, 2).addReduce(), part);
    int[] whole = changed.copyOut();
    int[] values = part.broadcastTo(PLANES, width).copyOut();
    for (int plane = 0; plane < PLANES; plane++) {
      System.arraycopy(values, plane * width, expected, (plane * ROWS + 3) * width, width);
    }
    assertArrayEquals(expected, whole);
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment segment = arena.allocate(ValueLayout.JAVA_INT, expected.length);
      base.put(1, I64.constant(3), part).copyOut(segment);
      assertArrayEquals(expected, segment.toArray(ValueLayout.JAVA_INT));
    }
  }
}
