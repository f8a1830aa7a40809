package dev.tvec.engine.sort;

import dev.tvec.mm.Storage;
import java.util.Arrays;

/**
 * Keys with their positions, the greatest on top. Among equal keys the later position is the
 * greater. It can tell where each entry is, so that any may be replaced.
 */
final class Heap {
  private long[] keys = new long[16];
  private long[] positions = new long[16];
  private int size;

  /** For each position modulo its length, which is a power of two, the place of that entry. */
  private final int[] places;

  /** No two entries may be a multiple of {@code span} apart, or {@link #placeOf} is of no use. */
  Heap(int span) {
    this.places = new int[span];
  }

  int size() {
    return size;
  }

  long topKey() {
    return keys[0];
  }

  long topPosition() {
    return positions[0];
  }

  void clear() {
    size = 0;
  }

  /** Where the entry of that position is, or -1. */
  int placeOf(long position) {
    int place = places[(int) position & (places.length - 1)];
    return place < size && positions[place] == position ? place : -1;
  }

  void add(long key, long position) {
    if (size == keys.length) {
      keys = Arrays.copyOf(keys, (int) Math.min(2L * size, Storage.MAXIMUM_ARRAY_LENGTH));
      positions = Arrays.copyOf(positions, keys.length);
    }
    replace(size++, key, position);
  }

  void remove(int place) {
    if (place < --size) {
      replace(place, keys[size], positions[size]);
    }
  }

  void replace(int place, long key, long position) {
    int at = place;
    while (at > 0 && isBelow((at - 1) / 2, key, position)) {
      at = move((at - 1) / 2, at);
    }
    while (at < size / 2) {
      int child = 2 * at + 1;
      child += child + 1 < size && isBelow(child, keys[child + 1], positions[child + 1]) ? 1 : 0;
      if (isBelow(child, key, position)) {
        break;
      }
      at = move(child, at);
    }
    put(at, key, position);
  }

  private boolean isBelow(int place, long key, long position) {
    return keys[place] == key ? positions[place] < position : keys[place] < key;
  }

  private int move(int from, int to) {
    put(to, keys[from], positions[from]);
    return from;
  }

  private void put(int place, long key, long position) {
    keys[place] = key;
    positions[place] = position;
    places[(int) position & (places.length - 1)] = place;
  }
}
