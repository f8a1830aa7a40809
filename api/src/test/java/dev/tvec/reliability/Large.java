package dev.tvec.reliability;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT;
import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tvec.Border;
import dev.tvec.F32;
import dev.tvec.F64;
import dev.tvec.I16;
import dev.tvec.I64;
import dev.tvec.I8;
import dev.tvec.Rng;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.function.LongUnaryOperator;
import java.util.stream.LongStream;

/** Vectors of more than 2^31 elements, in a heap of 64 MB. */
final class Large {
  private static final long LENGTH = (1L << 31) + 12_345;

  /** The only elements of the mapped file that are not zero: each is 1. */
  private static final long[] MARKS = {0, 4096, Integer.MAX_VALUE, 1L << 31, LENGTH - 1};

  private Large() {}

  public static void main(String[] form) throws IOException {
    boolean full = form[0].equals("full");
    timed(
        "sum of generated integers",
        () -> assertEquals(LENGTH * ((LENGTH - 1) / 2), I64.index(LENGTH).addReduce().item()));
    assertArrayEquals(
        new long[] {2 * LENGTH - 4, 2 * LENGTH - 2},
        I64.index(LENGTH).mul(2).slice(LENGTH - 2, LENGTH).copyOut());
    if (full) {
      generated();
      inAndOut();
    }
    try (Arena arena = Arena.ofShared();
        FileChannel file =
            FileChannel.open(
                Files.createTempFile("tvec-large", ".bin"), READ, WRITE, DELETE_ON_CLOSE)) {
      MemorySegment mapped = file.map(FileChannel.MapMode.READ_WRITE, 0, LENGTH, arena);
      Arrays.stream(MARKS).forEach(mark -> mapped.set(JAVA_BYTE, mark, (byte) 1));
      I8 bytes = I8.wrap(mapped.asReadOnly());
      assertArrayEquals(new byte[] {1, 0}, bytes.gather(I64.of(1L << 31, LENGTH - 2)).copyOut());
      timed(
          "sum of a mapped file",
          () -> assertEquals(3 * MARKS.length, bytes.mul(3).addReduce().item()));
      if (full) {
        timed(
            "pack of a mapped file",
            () -> assertArrayEquals(MARKS, I64.index(LENGTH).pack(bytes.gt(0)).copyOut()));
        timed("update of a mapped file, in place", () -> bytes.mul(4).add(1).copyOut(mapped));
        check(mapped, i -> Arrays.binarySearch(MARKS, i) < 0 ? 1 : 5);
      }
    }
  }

  private static void generated() {
    I64 index = I64.index(LENGTH);
    timed(
        "position of a maximum",
        () -> assertEquals(LENGTH - 7, index.eq(LENGTH - 7).toF32().maxIndex().item()));
    timed(
        "sum of generated reals",
        () -> assertEquals(LENGTH / 2.0, F64.constant(0.5, LENGTH).addReduce().item()));
    timed(
        "mean of random numbers",
        () -> assertEquals(0.5, new Rng(1).uniformF32(LENGTH).addReduce().item() / LENGTH, 1e-4));
    timed(
        "sums of two rows",
        () -> {
          I16 ones = I16.constant((short) 1, 2, LENGTH);
          assertArrayEquals(
              new short[] {(short) LENGTH, (short) LENGTH}, ones.addReduce(1).copyOut());
        });
    timed(
        "a fault",
        () -> {
          I64 quotients = index.div(index.sub(LENGTH - 2)).addReduce();
          String message = assertThrows(ArithmeticException.class, quotients::item).getMessage();
          assertTrue(message.contains("position " + (LENGTH - 2)), message);
        });
  }

  private static void inAndOut() {
    try (Arena arena = Arena.ofShared()) {
      MemorySegment first = arena.allocate(LENGTH);
      MemorySegment second = arena.allocate(LENGTH);
      timed("generated, into a segment", () -> I64.index(LENGTH).shr(20).toI8().copyOut(first));
      check(first, i -> i >> 20);
      timed("element-wise, between segments", () -> I8.wrap(first).mul(3).add(1).copyOut(second));
      check(second, i -> (i >> 20) * 3 + 1);
      timed(
          "shift, between segments",
          () -> I8.wrap(first).shiftPermute(Border.CLAMP, -1).copyOut(second));
      check(second, i -> Math.max(0, i - 1) >> 20);
      timed("scan, into a segment", () -> I8.constant((byte) 3, LENGTH).addScan().copyOut(second));
      check(second, i -> 3 * (i + 1));
    }
    try (Arena arena = Arena.ofShared()) {
      MemorySegment floats = arena.allocate(JAVA_FLOAT, LENGTH);
      timed(
          "real scan, into a segment",
          () -> I64.index(LENGTH).and(0xFFFFF).eq(0).toF32().addScan().copyOut(floats));
      LongStream.iterate(LENGTH - 1, i -> i >= 0, i -> i - 997)
          .forEach(i -> assertEquals((float) ((i >> 20) + 1), floats.getAtIndex(JAVA_FLOAT, i)));
      timed("maximum of a segment", () -> assertEquals(2049f, F32.wrap(floats).maxReduce().item()));
    }
  }

  private static void check(MemorySegment bytes, LongUnaryOperator expected) {
    for (long i = 0; i < LENGTH; i++) {
      if (bytes.get(JAVA_BYTE, i) != (byte) expected.applyAsLong(i)) {
        throw new AssertionError("byte " + i + " is " + bytes.get(JAVA_BYTE, i));
      }
    }
  }

  private static void timed(String name, Runnable work) {
    long start = System.nanoTime();
    work.run();
    System.out.printf("%s: %.1f s%n", name, (System.nanoTime() - start) / 1e9);
  }
}
