package dev.tvec.mm;

import java.lang.foreign.MemorySegment;

/**
 * The innermost loops that move elements of one type. Java has no generics over primitives, and a
 * loop that chose its type for each element would be several times slower, so the build expands
 * {@code src/main/templates} into a subclass for each type. Positions and strides count elements.
 */
abstract sealed class Moves
    permits BooleanMoves, ByteMoves, ShortMoves, IntMoves, LongMoves, FloatMoves, DoubleMoves {

  static Moves of(ElementType type) {
    return switch (type) {
      case BOOL -> BooleanMoves.INSTANCE;
      case I8 -> ByteMoves.INSTANCE;
      case I16 -> ShortMoves.INSTANCE;
      case I32 -> IntMoves.INSTANCE;
      case I64 -> LongMoves.INSTANCE;
      case F32 -> FloatMoves.INSTANCE;
      case F64 -> DoubleMoves.INSTANCE;
    };
  }

  /** The length of {@code array}, or -1 if it is no array of this type. */
  abstract int lengthOf(Object array);

  abstract long get(Object array, int at);

  abstract void fill(Object array, int at, int count, long bits);

  abstract void copy(Object from, int at, int step, Object to, int toAt, int toStep, int count);

  /**
   * Copies runs that are {@code gap} apart. With their type known, each takes a few instructions,
   * so many are under way at once.
   */
  abstract void copyRows(
      Object from, int at, int gap, Object to, int toAt, int toGap, int rows, int count);

  /** Takes four adjacent elements at each step to four rows, so it meets each cache line seldom. */
  abstract void turnFour(Object from, int at, int step, Object to, int toAt, int toGap, int count);

  abstract void load(
      MemorySegment from, long at, long step, Object to, int toAt, int toStep, int count);

  abstract void store(
      Object from, int at, int step, MemorySegment to, long toAt, long toStep, int count);

  /** Stops at the first index outside {@code length}, and returns how many it moved. */
  abstract int gather(
      Object from, int length, Object indices, int at, Object to, int toAt, int count);

  /** Stops at the first index outside {@code length}, and returns how many it moved. */
  abstract int gather(
      MemorySegment from, long length, Object indices, int at, Object to, int toAt, int count);

  abstract void scatter(
      Object from, int fromAt, Object indices, int at, Object to, int count, int least, int limit);

  /** The test is the same for a whole loop, so HotSpot compiles a loop for each outcome. */
  static long index(Object indices, int at) {
    return indices instanceof int[] narrow ? narrow[at] : ((long[]) indices)[at];
  }

  /** How many of up to {@code most} indices count up from the first. */
  static int runLength(Object indices, int at, int most) {
    long first = index(indices, at);
    int length = 1;
    if (indices instanceof int[] narrow) {
      while (length < most && narrow[at + length] == first + length) {
        length++;
      }
    } else {
      while (length < most && ((long[]) indices)[at + length] == first + length) {
        length++;
      }
    }
    return length;
  }

  /** Whether {@code 0 <= index < length}, in one comparison. */
  static boolean within(long index, long length) {
    return Long.compareUnsigned(index, length) < 0;
  }

  /** C2 makes one comparison of these two, once it knows that the length is not negative. */
  static boolean within(int index, int length) {
    return index >= 0 && index < (length & Integer.MAX_VALUE);
  }
}
