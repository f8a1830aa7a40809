package dev.tvec.usage;

import static dev.tvec.usage.Expect.holds;
import static dev.tvec.usage.Expect.holdsEach;
import static dev.tvec.usage.Expect.kernels;
import static dev.tvec.usage.Expect.lazily;
import static dev.tvec.usage.Expect.refuses;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tvec.Bool;
import dev.tvec.F32;
import dev.tvec.F64;
import dev.tvec.I16;
import dev.tvec.I32;
import dev.tvec.I64;
import dev.tvec.I8;
import dev.tvec.Nesting;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;

class InOutTest {
  @Test
  void everyTypeComesBackUnchanged() {
    assertArrayEquals(new boolean[] {true, false}, Bool.of(true, false).copyOut());
    assertArrayEquals(new byte[] {-128, 127}, I8.of((byte) -128, (byte) 127).copyOut());
    assertArrayEquals(new short[] {-32768, 9}, I16.of((short) -32768, (short) 9).copyOut());
    assertArrayEquals(new int[] {Integer.MIN_VALUE}, I32.of(Integer.MIN_VALUE).copyOut());
    assertArrayEquals(new long[] {Long.MAX_VALUE}, I64.of(Long.MAX_VALUE).copyOut());
    assertArrayEquals(new float[] {-0f, Float.NaN}, F32.of(-0f, Float.NaN).copyOut());
    assertArrayEquals(new double[] {Double.MIN_VALUE}, F64.of(Double.MIN_VALUE).copyOut());
  }

  @Test
  void constantsAreItems() {
    assertTrue(Bool.constant(true).item());
    assertEquals(-3, I8.constant((byte) -3).item());
    assertEquals(-300, I16.constant((short) -300, 1, 1).item());
    assertEquals(-7, I32.constant(-7).item());
    assertEquals(Long.MIN_VALUE, I64.constant(Long.MIN_VALUE).item());
    assertEquals(-1.5f, F32.constant(-1.5f).item());
    assertEquals(-0.0, F64.constant(-0.0).item());
    assertEquals(0, F32.constant(1).rank());
  }

  @Test
  void generatorsTakeNoMemory() {
    assertEquals(1L << 50, F64.constant(1, 1L << 25, 1L << 25).length());
    holds(I64.index(1L << 40).slice((1L << 40) - 1, 1L << 40), 0x1p40 - 1);
    holds(F32.identity(2), 1, 0, 0, 1);
    holds(F64.identity(0));
    holds(F64.identity(1), 1);
  }

  @Test
  void ofCopiesAndEvalReleasesWrappedMemory() {
    int[] values = {1, 2};
    I32 copy = I32.of(values);
    I32 evaluated = I32.wrap(values).eval();
    values[0] = 9;
    holds(copy, 1, 2);
    holds(evaluated, 1, 2);
    holds(I32.wrap(values), 9, 2);
  }

  @Test
  void evalReleasesAWrappedNestingToo() {
    int[] lengths = {1, 2};
    I32 nested = I32.of(1, 2, 3).applyNesting(Nesting.ofLengths(I32.wrap(lengths))).eval();
    lengths[0] = 77;
    holds(nested.addReduce(), 1, 5);
  }

  @Test
  void stridesGoEitherWay() {
    int[] values = {0, 1, 2, 3, 4, 5};
    holds(I32.of(values, 1, 3, 2), 1, 3, 5);
    holds(I32.of(values, 5, 2, -4), 5, 1);
    holds(I32.of(values, 2, 2, 0), 2, 2);
    holds(I32.of(values, 6, 0, 1));
    refuses(() -> I32.of(values, 2, 3, 2), "of", "offset 2", "stride 2", "6");
    refuses(() -> I32.of(values, 0, 3, Integer.MIN_VALUE), "do not fit");
    refuses(() -> I32.of(values, 0, -1, 1), "-1");
  }

  @Test
  void rowsMakeMatricesOrSegments() {
    F32 matrix = F32.of(new float[][] {{1, 2, 3}, {4, 5, 6}});
    assertArrayEquals(new long[] {2, 3}, matrix.dims());
    holds(matrix, 1, 2, 3, 4, 5, 6);
    assertArrayEquals(new long[] {0, 0}, F32.of(new float[0][]).dims());
    holds(Bool.nested(new boolean[][] {{true}, {}, {true, true}}).count(), 1, 0, 2);
    refuses(() -> F32.of(new float[][] {{1, 2}, {3}}), "row 1", "nested");
  }

  @Test
  void nativeMemoryGoesInAndOut() {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment memory = arena.allocateFrom(ValueLayout.JAVA_INT, 1, 2, 3);
      I32.wrap(memory).reverse().mul(2).copyOut(memory);
      assertArrayEquals(new int[] {6, 4, 2}, memory.toArray(ValueLayout.JAVA_INT));
      refuses(() -> F64.wrap(memory), "12 bytes");
      refuses(() -> I32.index(4).copyOut(memory), "3", "4");
    }
  }

  @Test
  void conversionsAreJavasCasts() {
    holds(F64.of(Double.NaN, 1e30, -1.9, 300).toI8(), 0, -1, -1, 44);
    holds(I32.of(70_000, -1).toI16().toUnsigned(), 4464, 65535);
    holds(I32.of(-1).toI8().toUnsigned(), 255);
    holds(Bool.of(true, false).toF32(), 1, 0);
  }

  @Test
  void shapesAreReadWithoutRunning() {
    I32 cube = I32.index(24).reshape(2, 3, 4).mul(2);
    assertEquals(0, kernels(() -> assertArrayEquals(new long[] {2, 3, 4}, cube.dims())));
    holds(cube.size(1), 3);
    holdsEach(cube.indexAlong(1), 24, i -> i / 4 % 3);
    assertEquals("I32[2, 3, 4]", cube.toString());
    assertEquals("I32[?]", lazily(I32.of(1)).toString());
  }

  @Test
  void limitsAreNamed() {
    refuses(() -> F32.constant(0, 2, -1), "constant", "[2, -1]", "negative");
    refuses(() -> F32.constant(0, 1L << 40, 1L << 40), "constant", "overflows");
    refuses(() -> F32.constant(0, new long[9]), "rank 9", "8");
    refuses(() -> I32.index((1L << 31) + 1), "I64.index");
    refuses(() -> I64.index(-1), "index", "negative");
    refuses(() -> I8.constant((byte) 0, 1L << 32).copyOut(), "MemorySegment");
    refuses(() -> I32.index(3).copyOut(new int[2]), "2", "3");
  }

  @Test
  void nullsAreNamed() {
    I32 v = I32.of(1);
    Map<String, Executable> calls =
        Map.of(
            "wrap", () -> F32.wrap((float[]) null),
            "row 1", () -> F32.nested(new float[][] {{}, null}),
            "add", () -> v.add(null),
            "lt", () -> v.lt(null),
            "select", () -> v.eq(1).select(null, v),
            "gather", () -> v.gather(null),
            "concat", () -> v.concat(null),
            "applyNesting", () -> v.applyNesting(null),
            "reduce", () -> v.reduce(v.scalar(0), (a, b) -> null));
    calls.forEach(
        (name, call) -> Expect.mentions(assertThrows(NullPointerException.class, call), name));
  }
}
