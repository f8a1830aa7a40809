package dev.tvec.codecache;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class StructureCacheTest {
  private final StructureCache<Integer, String> cache = new StructureCache<>(1000, String::length);

  @Test
  void makesOnceUntilCleared() {
    assertEquals("first", cache.get(1, _ -> "first"));
    assertEquals("first", cache.get(1, _ -> "second"));
    cache.clear();
    assertEquals("third", cache.get(1, _ -> "third"));
    assertEquals(1, cache.hits());
    assertEquals(2, cache.misses());
  }

  @Test
  void storesNothingWhenMakingThrows() {
    assertThrows(NumberFormatException.class, () -> cache.get(1, _ -> "" + Integer.valueOf("x")));
    assertEquals("fine", cache.get(1, _ -> "fine"));
  }

  @Test
  void makingBlocksNobodyAndTheFirstValueWins() {
    String value =
        cache.get(
            1, _ -> CompletableFuture.supplyAsync(() -> cache.get(1, _ -> "quick")).join() + "er");
    assertEquals("quick", value);
  }

  @Test
  void staysWithinItsWeightAndReportsEachEviction() {
    AtomicInteger evictions = new AtomicInteger();
    StructureCache<Integer, String> small =
        new StructureCache<>(1000, String::length, _ -> evictions.incrementAndGet());
    IntStream.range(10_000, 30_000)
        .parallel()
        .forEach(key -> assertEquals(String.valueOf(key), small.get(key, String::valueOf)));
    small.get(99_999, String::valueOf);
    assertTrue(small.values().size() <= 200, () -> small.values().size() + " values");
    assertEquals(20_001, small.values().size() + evictions.get());
  }

  @Test
  void keepsWhatIsUsedOftenAmongManyUsedOnce() {
    for (int key = 1; key < 5000; key++) {
      cache.get(0, _ -> "often");
      cache.get(key, _ -> "rarely");
    }
    assertTrue(cache.hits() > 4990, () -> cache.hits() + " hits");
  }
}
