package dev.tvec.engine.sort;

import dev.tvec.mm.BufferPool;
import dev.tvec.mm.ElementType;
import dev.tvec.mm.Storage;
import dev.tvec.trt.Workers;
import java.util.Arrays;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Shrinks a vector with few distinct values to a short list of them, which is then quick to sort.
 * Each thread hashes one part.
 */
public final class Hashing {
  private static final int SHORTEST_PART = 1 << 17;

  /** A larger table would leave the cache, where a sort is faster. */
  private static final int MOST_DISTINCT = 1 << 19;

  /**
   * What hashing found.
   *
   * @param values each at least once, in no order
   * @param places for each element, the {@code I32} position of its value; empty unless they were
   *     asked for
   */
  public record Found(Storage values, Storage places) {}

  private final OrderKeys keys;
  private final int limit;
  private long[] distinct = new long[64];

  /** Each is 0, or 1 more than a position among the distinct keys. At most a quarter are in use. */
  private int[] slots = new int[4 * distinct.length];

  private int count;

  private Hashing(OrderKeys keys, long length) {
    this.keys = keys;
    this.limit = (int) Math.min(MOST_DISTINCT, length / 4);
  }

  /** Null if the distinct values are too many. */
  public static @Nullable Found of(
      Storage all, boolean wantsPlaces, Workers workers, BufferPool pool) {
    if (all.length() > Storage.MAXIMUM_ARRAY_LENGTH) {
      return null;
    }
    OrderKeys keys = new OrderKeys(all);
    Team team = new Team(workers, pool, all.isConfined());
    int[] places = new int[wantsPlaces ? (int) all.length() : 0];
    Hashing[] parts = new Hashing[Math.clamp(all.length() / SHORTEST_PART, 1, workers.threads())];
    IntUnaryOperator startOf = part -> (int) (all.length() * part / parts.length);
    team.forEach(
        parts.length,
        part -> {
          Hashing table = new Hashing(keys, all.length() / parts.length);
          parts[part] = table;
          team.alone()
              .forEachSlice(
                  startOf.applyAsInt(part),
                  startOf.applyAsInt(part + 1),
                  (from, to) -> table.add(from, to, places));
        });
    if (Arrays.stream(parts).anyMatch(part -> part.count > part.limit)) {
      return null;
    }
    Storage values =
        Storage.allocate(all.type(), Arrays.stream(parts).mapToLong(part -> part.count).sum());
    for (int part = 0, before = 0; part < parts.length; before += parts[part++].count) {
      for (int i = 0; i < parts[part].count; i++) {
        values.set((long) before + i, keys.bitsOf(parts[part].distinct[i]));
      }
      int offset = before;
      if (wantsPlaces && offset > 0) {
        team.forEachSlice(
            startOf.applyAsInt(part),
            startOf.applyAsInt(part + 1),
            (from, to) -> {
              for (int i = from; i < to; i++) {
                places[i] += offset;
              }
            });
      }
    }
    return new Found(values, Storage.ofArray(ElementType.I32, places));
  }

  private void add(int from, int to, int[] places) {
    for (int i = from; i < to && count <= limit; i++) {
      long key = keys.at(i);
      int slot = slotOf(key);
      int place = slots[slot] > 0 ? slots[slot] - 1 : insert(key, slot);
      if (places.length > 0) {
        places[i] = place;
      }
    }
  }

  /** Two rounds of mixing, since ids often have a pattern that one product keeps. */
  private int slotOf(long key) {
    long mixed = (key ^ (key >>> 32)) * 0xD6E8_FEB8_6659_FD93L;
    mixed = (mixed ^ (mixed >>> 32)) * 0xD6E8_FEB8_6659_FD93L;
    int slot = (int) (mixed >>> 40) & (slots.length - 1);
    while (slots[slot] > 0 && distinct[slots[slot] - 1] != key) {
      slot = (slot + 1) & (slots.length - 1);
    }
    return slot;
  }

  private int insert(long key, int slot) {
    distinct[count] = key;
    slots[slot] = ++count;
    if (count == distinct.length) {
      distinct = Arrays.copyOf(distinct, 2 * count);
      slots = new int[4 * distinct.length];
      for (int i = 0; i < count; i++) {
        slots[slotOf(distinct[i])] = i + 1;
      }
    }
    return count - 1;
  }
}
