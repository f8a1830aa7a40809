package dev.tvec.codecache;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class StructureCacheTest {
  private final StructureCache<Integer, String> cache = new StructureCache<>(1000, String::length);

  private static String get(StructureCache<Integer, String> cache, int key, String made) {
    String found = cache.find(key);
    return found != null ? found : cache.store(key, made);
  }

  @Test
  void findsWhatWasStoredUntilCleared() {
    assertEquals("first", get(cache, 1, "first"));
    assertEquals("first", get(cache, 1, "second"));
    cache.clear();
    assertEquals("third", get(cache, 1, "third"));
    assertEquals(1, cache.hits());
    assertEquals(2, cache.misses());
  }

  @Test
  void theFirstValueWins() {
    cache.store(1, "quick");
    assertEquals("quick", cache.store(1, "slow"));
  }

  @Test
  void staysWithinItsWeightAndReportsEachEviction() {
    AtomicInteger evictions = new AtomicInteger();
    StructureCache<Integer, String> small =
        new StructureCache<>(1000, String::length, _ -> evictions.incrementAndGet());
    IntStream.range(10_000, 30_000)
        .parallel()
        .forEach(key -> assertEquals(String.valueOf(key), get(small, key, String.valueOf(key))));
    get(small, 99_999, "99999");
    assertTrue(small.values().size() <= 200, () -> small.values().size() + " values");
    assertEquals(20_001, small.values().size() + evictions.get());
  }

  @Test
  void keepsWhatIsUsedOftenAmongManyUsedOnce() {
    for (int key = 1; key < 5000; key++) {
      get(cache, 0, "often");
      get(cache, key, "rarely");
    }
    assertTrue(cache.hits() > 4990, () -> cache.hits() + " hits");
  }
}
