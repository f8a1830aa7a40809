package dev.tvec.mm;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotSame;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.lang.reflect.Array;
import org.junit.jupiter.api.Test;

class BufferPoolTest {
  private final BufferPool pool = new BufferPool(10_000);

  @Test
  void anExactArrayIsReusedButNeverGivenToALongerRequest() {
    BufferPool pool = new BufferPool(1 << 20);
    Storage exact = pool.take(ElementType.I32, 1001, true);
    assertEquals(1001, ((int[]) exact.array()).length);
    pool.give(exact);
    Storage again = pool.take(ElementType.I32, 1001, true);
    assertSame(exact.array(), again.array());
    pool.give(again);

    assertTrue(((int[]) pool.take(ElementType.I32, 1002).array()).length >= 1002);
  }

  @Test
  void lengthsOfOneClassThatAreWantedInTurnAreAllKept() {
    BufferPool pool = new BufferPool(1 << 20);
    Object[] arrays = new Object[4];
    for (int turn = 0; turn < 3 * arrays.length; turn++) {
      int kind = turn % arrays.length;
      Storage storage = pool.take(ElementType.I32, 1001 + kind, true);
      arrays[kind] = turn == kind ? storage.array() : arrays[kind];
      assertSame(arrays[kind], storage.array());
      pool.give(storage);
    }
  }

  @Test
  void lengthsThatAreNeverWantedAgainDoNotPileUp() {
    BufferPool pool = new BufferPool(1 << 24);
    for (int length = 4000; length < 4096; length++) {
      pool.give(pool.take(ElementType.I32, length, true));
    }
    assertEquals(8 * 4096 * Integer.BYTES, pool.idleBytes());
  }

  @Test
  void everSmallerLargeRequestsShareAnArrayOfUpToTwiceTheirLength() {
    BufferPool pool = new BufferPool(16 << 20);
    Storage first = pool.take(ElementType.F64, 1 << 18);
    pool.give(first);
    for (int length = 1 << 18; length >= 1 << 17; length -= 1 << 14) {
      Storage smaller = pool.take(ElementType.F64, length);
      assertSame(first.array(), smaller.array());
      pool.give(smaller);
      assertEquals(2 << 20, pool.idleBytes());
    }
    assertNotSame(first.array(), pool.take(ElementType.F64, 100_000).array());
    assertNotSame(first.array(), pool.take(ElementType.F64, 200_000, true).array());
  }

  @Test
  void reusesAnArrayForASimilarLengthOfTheSameType() {
    Storage first = pool.take(ElementType.I32, 1000);
    pool.give(first);
    assertEquals(4096, pool.idleBytes());
    assertNotSame(first.array(), pool.take(ElementType.F32, 1000).array());
    Storage second = pool.take(ElementType.I32, 1024);
    assertSame(first.array(), second.array());
    assertEquals(1024, second.length());
    assertEquals(0, pool.idleBytes());
    assertEquals(2, pool.outstanding());
  }

  @Test
  void roundsUpByAtMostASixteenth() {
    for (int length = 0; length < 3_000_000; length += 1 + length / 50) {
      int capacity = Array.getLength(pool.take(ElementType.I8, length).array());
      assertTrue(
          capacity >= length && capacity <= Math.max(17, length + length / 16), "for " + length);
    }
  }

  @Test
  void aFullPoolDropsOldArraysForNewOnes() {
    pool.give(pool.take(ElementType.I8, 8192));
    Storage newer = pool.take(ElementType.F64, 512);
    pool.give(newer);
    assertEquals(4096, pool.idleBytes());
    assertSame(newer.array(), pool.take(ElementType.F64, 512).array());
  }

  @Test
  void anArrayLargerThanThePoolDisplacesNothing() {
    pool.give(pool.take(ElementType.I8, 1024));
    pool.give(pool.take(ElementType.I8, 20_000));
    assertEquals(1024, pool.idleBytes());
    assertEquals(0, pool.outstanding());
    pool.clear();
    assertEquals(0, pool.idleBytes());
  }

  @Test
  void refusesWhatItDidNotLend() {
    Storage storage = pool.take(ElementType.I8, 32);
    assertThrows(IllegalStateException.class, () -> new BufferPool(100).give(storage));
    pool.give(storage);
    assertThrows(IllegalStateException.class, () -> pool.give(storage));
    assertThrows(IllegalArgumentException.class, () -> pool.take(ElementType.I8, -1));
    assertEquals(0, pool.outstanding());
    assertEquals(32, pool.idleBytes());
  }
}
