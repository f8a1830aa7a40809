package dev.tvec.codecache;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.RemovalCause;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/**
 * A bounded map from a structure to what was made from it. Many threads may use it at once.
 *
 * <p>It is a plain map until it first fills, and Caffeine from then on: starting Caffeine takes as
 * long as all the rest of a first call, and most programs never need to evict.
 */
public final class StructureCache<K, V> {
  private final long maximumWeight;
  private final ToIntFunction<V> weigher;
  private final @Nullable Consumer<V> evicted;
  private final LongAdder hits = new LongAdder();
  private final LongAdder misses = new LongAdder();

  private volatile ConcurrentMap<K, V> entries = new ConcurrentHashMap<>();

  /** The weight that the plain map can still take; negative once Caffeine has replaced it. */
  private long room;

  /** Keeps values until their weights add up to {@code maximumWeight}. */
  public StructureCache(long maximumWeight, ToIntFunction<V> weigher) {
    this(maximumWeight, weigher, null);
  }

  StructureCache(long maximumWeight, ToIntFunction<V> weigher, @Nullable Consumer<V> evicted) {
    if (maximumWeight < 0) {
      throw new IllegalArgumentException("A cache's size cannot be negative: " + maximumWeight);
    }
    this.maximumWeight = maximumWeight;
    this.weigher = weigher;
    this.evicted = evicted;
    room = maximumWeight;
  }

  /** The value for {@code key}. After a miss the caller makes one, under no lock, and stores it. */
  public @Nullable V find(K key) {
    V found = entries.get(key);
    (found == null ? misses : hits).increment();
    return found;
  }

  public long hits() {
    return hits.sum();
  }

  public long misses() {
    return misses.sum();
  }

  /** Drops every value, and keeps the counts. */
  public synchronized void clear() {
    entries = new ConcurrentHashMap<>();
    room = maximumWeight;
  }

  List<V> values() {
    return new ArrayList<>(entries.values());
  }

  /** Threads that missed together all get the value that was stored first. */
  public synchronized V store(K key, V made) {
    V earlier = entries.putIfAbsent(key, made);
    if (earlier != null) {
      return earlier;
    }
    if (room >= 0) {
      room -= weigher.applyAsInt(made);
      if (room < 0) {
        ConcurrentMap<K, V> bounded = bounded();
        bounded.putAll(entries);
        entries = bounded;
      }
    }
    return made;
  }

  private ConcurrentMap<K, V> bounded() {
    return Caffeine.newBuilder()
        .executor(Runnable::run)
        .maximumWeight(maximumWeight)
        .weigher((K _, V value) -> weigher.applyAsInt(value))
        .evictionListener(
            (@Nullable K _, @Nullable V value, RemovalCause _) -> {
              if (evicted != null) {
                evicted.accept(Objects.requireNonNull(value));
              }
            })
        .<K, V>build()
        .asMap();
  }
}
