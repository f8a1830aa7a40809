package dev.tvec.ir;

import java.util.Arrays;

/** A growing sequence of numbers that, once complete, is compared and hashed by content. */
public final class Key {
  private long[] words;
  private int size;

  /** 0 until it is known. */
  private int hash;

  public Key(int capacity) {
    words = new long[capacity];
  }

  public void add(long word) {
    if (size == words.length) {
      words = Arrays.copyOf(words, 2 * size + 8);
    }
    words[size++] = word;
    hash = 0;
  }

  @Override
  public boolean equals(Object other) {
    return this == other
        || (other instanceof Key key && Arrays.equals(words, 0, size, key.words, 0, key.size));
  }

  @Override
  public int hashCode() {
    int known = hash;
    if (known == 0) {
      long sum = 0;
      for (int i = 0; i < size; i++) {
        sum = Long.rotateLeft(sum, 23) + words[i] * 0x9E3779B97F4A7C15L;
      }
      hash = known = Long.hashCode(sum);
    }
    return known;
  }
}
