package dev.tvec.usage;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tvec.Bool;
import dev.tvec.Engine;
import dev.tvec.TVec;
import java.util.SplittableRandom;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.function.Executable;

/** Assertions about vectors, and data for them. */
final class Expect {
  /** Around nothing, a vector register and a block. */
  static final int[] LENGTHS = {0, 1, 2, 15, 16, 17, 63, 65, 1023, 1025, 4095, 4096, 4097, 20_011};

  private Expect() {}

  /** Exact: NaN equals NaN, and the two zeros differ. */
  static void holds(TVec<?> actual, double... expected) {
    assertArrayEquals(expected, actual.toF64().copyOut());
  }

  static void holdsEach(TVec<?> actual, int length, IntUnaryOperator expected) {
    assertArrayEquals(IntStream.range(0, length).map(expected).toArray(), actual.toI32().copyOut());
  }

  /** The call itself throws IllegalArgumentException. */
  static void refuses(Executable call, String... inMessage) {
    mentions(assertThrows(IllegalArgumentException.class, call), inMessage);
  }

  /** The vector could be built, but asking for its elements throws. */
  static void faults(Class<? extends RuntimeException> type, TVec<?> vector, String... inMessage) {
    mentions(assertThrows(type, () -> vector.toF64().copyOut()), inMessage);
  }

  static void mentions(Exception thrown, String... parts) {
    for (String part : parts) {
      assertTrue(thrown.getMessage().contains(part), () -> "no '" + part + "' in " + thrown);
    }
  }

  /** The kernels that {@code work} runs. */
  static long kernels(Runnable work) {
    long before = Engine.current().stats().kernelsRun();
    work.run();
    return Engine.current().stats().kernelsRun() - before;
  }

  /** Repeatable numbers from {@code least} to {@code bound - 1}. */
  static int[] numbers(int length, int least, int bound) {
    return new SplittableRandom(31L * length + bound).ints(length, least, bound).toArray();
  }

  /** The same flat vector, with a length that only evaluation reveals. */
  static <V extends TVec<V>> V lazily(V flat) {
    return flat.pack(Bool.constant(true));
  }
}
