package dev.tvec.vip.random;

import dev.tvec.vip.math.Formula;

/** Threefry4x32-20 (Salmon, Moraes, Dror and Shaw, 2011), which needs no multiplication. */
final class Threefry {
  private static final int ROUNDS = 20;
  private static final int KEY_PARITY = 0x1BD11BDA;

  /** Two for each round, repeating after eight rounds. */
  private static final int[] ROTATIONS = {
    10, 26, 11, 21, 13, 27, 23, 5, 6, 20, 17, 11, 25, 10, 18, 20
  };

  private Threefry() {}

  /** Four random words from the four words of a key and of a counter. */
  static Formula[] encrypt(Formula[] key, Formula[] counter) {
    Formula parity = key[0].integer(KEY_PARITY).xor(key[0]).xor(key[1]).xor(key[2]).xor(key[3]);
    Formula[] schedule = {key[0], key[1], key[2], key[3], parity};
    Formula[] words = counter.clone();
    inject(words, schedule, 0);
    for (int round = 0; round < ROUNDS; round++) {
      int partner = round % 2 == 0 ? 1 : 3;
      mix(words, 0, partner, ROTATIONS[round % 8 * 2]);
      mix(words, 2, 4 - partner, ROTATIONS[round % 8 * 2 + 1]);
      if (round % 4 == 3) {
        inject(words, schedule, round / 4 + 1);
      }
    }
    return words;
  }

  private static void mix(Formula[] words, int sum, int rotated, int rotation) {
    words[sum] = words[sum].add(words[rotated]);
    words[rotated] = words[rotated].rotate(rotation).xor(words[sum]);
  }

  private static void inject(Formula[] words, Formula[] schedule, int number) {
    for (int i = 0; i < words.length; i++) {
      Formula subkey = schedule[(number + i) % schedule.length];
      words[i] = words[i].add(i == 3 && number > 0 ? subkey.add(number) : subkey);
    }
  }
}
