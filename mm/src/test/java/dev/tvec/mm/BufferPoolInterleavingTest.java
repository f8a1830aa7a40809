package dev.tvec.mm;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import org.jetbrains.lincheck.datastructures.ModelCheckingOptions;
import org.jetbrains.lincheck.datastructures.Operation;
import org.jetbrains.lincheck.datastructures.Validate;
import org.junit.jupiter.api.Test;

/**
 * Lincheck explores the interleavings of these operations. Alone, each returns true, so any other
 * outcome is one that no sequential order explains.
 */
public class BufferPoolInterleavingTest {
  private static final int LIMIT = 40;

  /** Holds two arrays, so that a third evicts one. */
  private final BufferPool pool = new BufferPool(LIMIT);

  @Operation
  public boolean borrowTwo() {
    Storage first = pool.take(ElementType.BOOL, 17);
    Storage second = pool.take(ElementType.BOOL, 17);
    boolean alone = use(first);
    pool.give(first);
    alone &= use(second);
    pool.give(second);
    return alone;
  }

  @Operation
  public boolean borrowAnotherSize() {
    Storage storage = pool.take(ElementType.BOOL, 18);
    boolean alone = use(storage);
    pool.give(storage);
    return alone;
  }

  @Operation
  public boolean isWithinItsLimit() {
    long idle = pool.idleBytes();
    return idle >= 0 && idle <= LIMIT;
  }

  /** Whether nobody else was using the array. */
  private static boolean use(Storage storage) {
    boolean[] array = (boolean[]) storage.array();
    boolean free = !array[0];
    array[0] = true;
    array[0] = false;
    return free;
  }

  @Validate
  public void theBooksBalance() {
    assertEquals(0, pool.outstanding());
    assertTrue(isWithinItsLimit());
    pool.clear();
    assertEquals(0, pool.idleBytes());
  }

  @Test
  void noArrayIsLentTwiceAndNoThreadBlocksAnother() {
    new ModelCheckingOptions()
        .threads(2)
        .actorsBefore(1)
        .actorsPerThread(2)
        .actorsAfter(0)
        .iterations(4)
        .invocationsPerIteration(100)
        .checkObstructionFreedom(true)
        // Eviction may look at every stack once, which is not a spin.
        .loopIterationsBeforeThreadSwitch(10_000)
        .loopBound(100_000)
        .check(getClass());
  }
}
