package dev.tvec.ir;

import java.util.Arrays;

/** A growing sequence of numbers that, once complete, is compared and hashed by content. */
public final class Key {
  private long[] words;
  private int size;
  private long hash;

  public Key(int capacity) {
    words = new long[capacity];
  }

  public void add(long word) {
    if (size == words.length) {
      words = Arrays.copyOf(words, 2 * size + 8);
    }
    words[size++] = word;
    hash = Long.rotateLeft(hash, 23) + word * 0x9E3779B97F4A7C15L;
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof Key key
        && hash == key.hash
        && Arrays.equals(words, 0, size, key.words, 0, key.size);
  }

  @Override
  public int hashCode() {
    return Long.hashCode(hash);
  }
}
