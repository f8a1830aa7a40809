package dev.tvec.mm;

import static java.lang.foreign.ValueLayout.JAVA_SHORT_UNALIGNED;

import java.lang.foreign.MemorySegment;
import java.util.Arrays;

final class ShortMoves extends Moves {
  static final Moves INSTANCE = new ShortMoves();

  @Override
  int lengthOf(Object array) {
    return array instanceof short[] elements ? elements.length : -1;
  }

  @Override
  long get(Object array, int at) {
    return ((short[]) array)[at];
  }

  @Override
  void fill(Object array, int at, int count, long bits) {
    Arrays.fill((short[]) array, at, at + count, (short) bits);
  }

  @Override
  void copy(Object from, int at, int step, Object to, int toAt, int toStep, int count) {
    short[] source = (short[]) from;
    short[] target = (short[]) to;
    for (int i = 0; i < count; i++, at += step, toAt += toStep) {
      target[toAt] = source[at];
    }
  }

  @Override
  void load(MemorySegment from, long at, long step, Object to, int toAt, int toStep, int count) {
    short[] target = (short[]) to;
    for (int i = 0; i < count; i++) {
      target[toAt + i * toStep] = from.getAtIndex(JAVA_SHORT_UNALIGNED, at + i * step);
    }
  }

  @Override
  void store(Object from, int at, int step, MemorySegment to, long toAt, long toStep, int count) {
    short[] source = (short[]) from;
    for (int i = 0; i < count; i++) {
      to.setAtIndex(JAVA_SHORT_UNALIGNED, toAt + i * toStep, source[at + i * step]);
    }
  }

  @Override
  int gather(Object from, int length, Object indices, int at, Object to, int toAt, int count) {
    short[] source = (short[]) from;
    short[] target = (short[]) to;
    int i = 0;
    if (indices instanceof int[] narrow) {
      for (; i < count && within(narrow[at + i], length); i++) {
        target[toAt + i] = source[narrow[at + i]];
      }
    } else {
      for (long[] wide = (long[]) indices; i < count && within(wide[at + i], length); i++) {
        target[toAt + i] = source[(int) wide[at + i]];
      }
    }
    return i;
  }

  @Override
  int gather(
      MemorySegment from, long length, Object indices, int at, Object to, int toAt, int count) {
    short[] target = (short[]) to;
    for (int i = 0; i < count; i++) {
      long index = index(indices, at + i);
      if (!within(index, length)) {
        return i;
      }
      target[toAt + i] = from.getAtIndex(JAVA_SHORT_UNALIGNED, index);
    }
    return count;
  }

  @Override
  void scatter(
      Object from, int fromAt, Object indices, int at, Object to, int count, int least, int limit) {
    short[] source = (short[]) from;
    short[] target = (short[]) to;
    for (int i = 0; i < count; i++) {
      long index = index(indices, at + i);
      if (within(index - least, limit - least)) {
        target[(int) index] = source[fromAt + i];
      }
    }
  }
}
