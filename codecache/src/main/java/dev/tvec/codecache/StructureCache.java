package dev.tvec.codecache;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.RemovalCause;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/** A bounded map from a structure to what was made from it. Many threads may use it at once. */
public final class StructureCache<K, V> {
  private final Cache<K, V> entries;
  private final LongAdder hits = new LongAdder();
  private final LongAdder misses = new LongAdder();

  /** Keeps values until their weights add up to {@code maximumWeight}. */
  public StructureCache(long maximumWeight, ToIntFunction<V> weigher) {
    this(maximumWeight, weigher, _ -> {});
  }

  StructureCache(long maximumWeight, ToIntFunction<V> weigher, Consumer<V> evicted) {
    entries =
        Caffeine.newBuilder()
            .executor(Runnable::run)
            .maximumWeight(maximumWeight)
            .weigher((K _, V value) -> weigher.applyAsInt(value))
            .evictionListener(
                (@Nullable K _, @Nullable V value, RemovalCause _) ->
                    evicted.accept(Objects.requireNonNull(value)))
            .build();
  }

  /**
   * The value for {@code key}. On a miss, {@code make} runs under no lock, and if it throws nothing
   * is stored. Threads that miss together each make a value, and all get the one stored first.
   */
  public V get(K key, Function<K, V> make) {
    V found = entries.getIfPresent(key);
    if (found != null) {
      hits.increment();
      return found;
    }
    misses.increment();
    V made = make.apply(key);
    V earlier = entries.asMap().putIfAbsent(key, made);
    return earlier == null ? made : earlier;
  }

  public long hits() {
    return hits.sum();
  }

  public long misses() {
    return misses.sum();
  }

  /** Drops every value, and keeps the counts. */
  public void clear() {
    entries.invalidateAll();
  }

  List<V> values() {
    return new ArrayList<>(entries.asMap().values());
  }
}
