package dev.tvec.conformance;

import dev.tvec.spi.Kernel;
import dev.tvec.spi.LaneType;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.DoubleStream;
import java.util.stream.LongStream;

/** The data of the suite's calls, as encoded scalars and as buffers. */
final class CallData {
  /** Every type has this many edge values. */
  static final int EDGES = 24;

  /** Covers every pair of edge values and then some random ones, and is a multiple of no width. */
  static final int GREATEST_COUNT = EDGES * EDGES + 127;

  /** The counts below this have every tail, after none, one and two groups of 16 lanes. */
  static final int SWEEP = 50;

  private static final int[] COUNTS = {GREATEST_COUNT, 0, 1, 3, 4, 7, 16, 17, 63, 64, 65, 131};

  private CallData() {}

  static long encode(LaneType type, double number) {
    return switch (type) {
      case BOOL, I8, I16, I32, I64 -> narrow(type, (long) number);
      case F32 -> Float.floatToRawIntBits((float) number);
      case F64 -> Double.doubleToRawLongBits(number);
    };
  }

  private static long narrow(LaneType type, long bits) {
    int spare = Long.SIZE - Byte.SIZE * type.bytes();
    return type == LaneType.BOOL ? bits & 1 : (bits << spare) >> spare;
  }

  /** The values at which operators and casts change their behaviour. */
  static long[] edges(LaneType type) {
    if (type.isReal()) {
      boolean single = type == LaneType.F32;
      double least = single ? Float.MIN_VALUE : Double.MIN_VALUE;
      double greatest = single ? Float.MAX_VALUE : Double.MAX_VALUE;
      double infinity = Double.POSITIVE_INFINITY;
      return DoubleStream.of(
              0,
              -0.0,
              1,
              -1,
              Double.NaN,
              infinity,
              -infinity,
              3,
              least,
              -least,
              greatest,
              -greatest,
              0.5,
              -2.5,
              0.1,
              128,
              -129,
              40_000.75,
              0x1p31,
              -0x1p31 - 256,
              0x1p63,
              -0x1p63,
              0x1.8p52 + 1,
              -0x1.fffffep62)
          .mapToLong(number -> encode(type, number))
          .toArray();
    }
    long least = -1L << (Byte.SIZE * type.bytes() - 1);
    // The last two round wrongly to a float if they are rounded to a double on the way.
    return LongStream.of(
            0,
            1,
            -1,
            8,
            7,
            -7,
            least,
            ~least,
            2,
            -2,
            3,
            least + 1,
            15,
            16,
            31,
            32,
            63,
            64,
            65,
            0x80_8080L,
            0x100_0001L,
            0x20_0000_0000_0001L,
            0x4000_0040_0000_0001L,
            -0x4000_0040_0000_0001L)
        .map(bits -> narrow(type, bits))
        .toArray();
  }

  private static long random(LaneType type, SplittableRandom random) {
    return type.isReal()
        ? encode(type, Math.scalb(random.nextDouble(-2, 2), random.nextInt(-8, 40)))
        : narrow(type, random.nextLong() >> random.nextInt(Long.SIZE));
  }

  /** The first two buffers hold every pair of edge values. The rest is random, outputs included. */
  static Object[] buffers(Kernel kernel) {
    SplittableRandom random = new SplittableRandom(1);
    Object[] buffers = new Object[kernel.buffers().size()];
    for (int index = 0; index < buffers.length; index++) {
      LaneType type = kernel.buffers().get(index);
      long[] edges = edges(type);
      buffers[index] = Array.newInstance(type.primitive(), Kernel.SAMPLE_LENGTH);
      for (int i = 0; i < Kernel.SAMPLE_LENGTH; i++) {
        boolean edge = index < 2 && i < EDGES * EDGES;
        long bits = edge ? edges[index == 0 ? i % EDGES : i / EDGES] : random(type, random);
        write(type, buffers[index], i, bits);
      }
    }
    return buffers;
  }

  /**
   * The scalars of each call. The first parameter takes counts around the widths of vectors, and
   * the others are random within their ranges, except in the first call.
   */
  static List<long[]> calls(Kernel kernel) {
    SplittableRandom random = new SplittableRandom(2);
    List<long[]> calls = new ArrayList<>();
    for (int count : COUNTS) {
      long[] scalars = new long[kernel.parameters().size()];
      for (int i = 0; i < scalars.length; i++) {
        Kernel.Parameter parameter = kernel.parameters().get(i);
        long other =
            calls.isEmpty()
                ? parameter.least()
                : random.nextLong(parameter.least(), parameter.greatest() + 1L);
        int first = Math.clamp(count, parameter.least(), parameter.greatest());
        scalars[i] = encode(parameter.type(), (double) (i == 0 ? first : other));
      }
      calls.add(scalars);
    }
    return calls;
  }

  static Object[] copy(Object[] buffers) {
    Object[] copies = new Object[buffers.length];
    for (int i = 0; i < buffers.length; i++) {
      copies[i] = Array.newInstance(buffers[i].getClass().componentType(), Kernel.SAMPLE_LENGTH);
      System.arraycopy(buffers[i], 0, copies[i], 0, Kernel.SAMPLE_LENGTH);
    }
    return copies;
  }

  /** The first index at which two buffers differ, or -1. All NaNs are alike; the zeros are not. */
  static int mismatch(LaneType type, Object left, Object right) {
    return switch (type) {
      case BOOL -> Arrays.mismatch((boolean[]) left, (boolean[]) right);
      case I8 -> Arrays.mismatch((byte[]) left, (byte[]) right);
      case I16 -> Arrays.mismatch((short[]) left, (short[]) right);
      case I32 -> Arrays.mismatch((int[]) left, (int[]) right);
      case I64 -> Arrays.mismatch((long[]) left, (long[]) right);
      case F32 -> Arrays.mismatch((float[]) left, (float[]) right);
      case F64 -> Arrays.mismatch((double[]) left, (double[]) right);
    };
  }

  private static void write(LaneType type, Object buffer, int index, long bits) {
    switch (type) {
      case BOOL -> ((boolean[]) buffer)[index] = bits != 0;
      case I8 -> ((byte[]) buffer)[index] = (byte) bits;
      case I16 -> ((short[]) buffer)[index] = (short) bits;
      case I32 -> ((int[]) buffer)[index] = (int) bits;
      case I64 -> ((long[]) buffer)[index] = bits;
      case F32 -> ((float[]) buffer)[index] = Float.intBitsToFloat((int) bits);
      case F64 -> ((double[]) buffer)[index] = Double.longBitsToDouble(bits);
    }
  }
}
