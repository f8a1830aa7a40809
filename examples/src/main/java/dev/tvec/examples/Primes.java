package dev.tvec.examples;

import dev.tvec.I32;
import dev.tvec.TVecs;

/**
 * Counts primes by trial division. Each number leaves the loop by itself, and large ones take far
 * longer, but threads claim blocks as they go and so finish together.
 */
final class Primes {
  private Primes() {}

  private static long count(int limit) {
    I32 odd = I32.index((limit - 1) / 2).mul(2).add(3);
    I32 divisor =
        TVecs.loopWhile(
            I32.constant(3, odd.length()),
            d -> d.mul(d).le(odd).and(odd.rem(d).ne(0)),
            d -> d.add(2));
    return 1 + divisor.mul(divisor).gt(odd).count().item(); // 2 is prime too.
  }

  static void run(Arguments arguments) {
    int limit = arguments.count(0, 3_000_000, 2, 2_000_000_000);
    long primes = Timed.tvec(() -> count(limit)).result();
    long expected = Timed.plain(() -> plainCount(limit)).result();
    System.out.printf("There are %,d primes up to %,d%n", primes, limit);
    CrossCheck.close("the count", (double) primes, (double) expected, 0);
  }

  private static long plainCount(int limit) {
    long count = 1;
    for (int odd = 3; odd <= limit; odd += 2) {
      int divisor = 3;
      while (divisor * divisor <= odd && odd % divisor != 0) {
        divisor += 2;
      }
      count += divisor * divisor > odd ? 1 : 0;
    }
    return count;
  }
}
