package dev.tvec.engine.sort;

import dev.tvec.mm.ElementType;
import java.util.Arrays;
import java.util.SplittableRandom;

/**
 * Selects the element of a rank, the one after it, and the greatest. In a long range, a sample
 * gives two bounds that almost surely enclose them, as in Floyd and Rivest's method, and one pass
 * on all threads copies what lies between.
 */
final class Ranked implements Questions.Answerer {
  private static final int SHORTEST_SAMPLED = 1 << 12;
  private static final int LONGEST_SORTED = 12;

  private final Questions questions;
  private final Team team;
  private final OrderKeys keys;
  private final SplittableRandom random = new SplittableRandom(1);

  /** The keys between the bounds, in no order. */
  private long[] between = new long[64];

  private int count;
  private long below;
  private long atLow;
  private long atHigh;
  private long greatest;

  Ranked(Questions questions, Team team) {
    this.questions = questions;
    this.team = team;
    this.keys = new OrderKeys(questions.values());
  }

  @Override
  public void answer(long range, long from, long to) {
    long start = questions.ranges().start(range);
    long length = questions.ranges().length(range);
    if (length == 0) {
      deliver(from, 0, 0, 0);
      return;
    }
    long rank = Math.clamp(questions.arguments().get(from), 0, length - 1);
    long next = Math.min(rank + 1, length - 1);
    long low = Long.MIN_VALUE;
    long high = Long.MAX_VALUE;
    if (length < SHORTEST_SAMPLED) {
      clear((int) length);
      for (; count < length; count++) {
        between[count] = keys.at(start + count);
        greatest = Math.max(greatest, between[count]);
      }
    }
    // Each miss doubles the margin, which at last takes in everything.
    for (long margin = 2; length >= SHORTEST_SAMPLED; margin *= 2) {
      int samples = (int) (Math.pow((double) length, 2.0 / 3) / 4);
      clear(samples);
      for (; count < samples; count++) {
        between[count] = keys.at(start + Math.unsignedMultiplyHigh(random.nextLong(), length));
      }
      long centre = (long) ((double) rank / length * samples);
      // Twice the standard deviation of the sample's rank, which is small near either end.
      long reach = margin * (2 + (long) (2 * Math.sqrt(centre * (1 - (double) rank / length))));
      low = centre - reach < 0 ? Long.MIN_VALUE : select((int) (centre - reach));
      high = centre + reach >= samples ? Long.MAX_VALUE : select((int) (centre + reach));
      collect(start, length, low, high);
      if (rank >= below && next < below + atLow + count + atHigh) {
        break;
      }
    }
    long place = rank - below - atLow;
    long first = place < 0 ? low : place >= count ? high : select((int) place);
    long second =
        next == rank
            ? first
            : place + 1 < 0 ? low : place + 1 >= count ? high : leastFrom((int) place + 1);
    deliver(from, first, second, greatest);
  }

  private void deliver(long argument, long first, long second, long last) {
    questions.set(0, argument, keys.bitsOf(first));
    questions.set(1, argument, keys.bitsOf(second));
    questions.set(2, argument, keys.bitsOf(last));
  }

  private void clear(int room) {
    count = 0;
    below = 0;
    atLow = 0;
    atHigh = 0;
    greatest = Long.MIN_VALUE;
    reserve(room);
  }

  private void reserve(int room) {
    if (room > between.length) {
      between = Arrays.copyOf(between, Math.max(room, 2 * between.length));
    }
  }

  private void collect(long start, long length, long low, long high) {
    clear(0);
    team.forEach(
        Math.toIntExact(Math.ceilDiv(length, Team.SLICE)),
        slice -> {
          long done = (long) slice * Team.SLICE;
          try (Loans loans = new Loans(team.pool())) {
            collectSlice(
                start + done,
                (int) Math.min(Team.SLICE, length - done),
                low,
                high,
                (long[]) Keys.arrayOf(loans.take(ElementType.I64, Team.SLICE)));
          }
        });
  }

  /**
   * Few keys take either branch. It compares halves, whose differences cannot overflow, so it may
   * keep a key just outside the bounds.
   */
  private void collectSlice(long from, int length, long low, long high, long[] kept) {
    int found = 0;
    long lower = 0;
    long most = Long.MIN_VALUE;
    for (int i = 0; i < length; i++) {
      long key = keys.at(from + i);
      long aboveLow = (key >> 1) - (low >> 1);
      lower += aboveLow >>> 63;
      if ((aboveLow | ((high >> 1) - (key >> 1))) >= 0) {
        kept[found++] = key;
      }
      if (key > most) {
        most = key;
      }
    }
    keep(kept, found, lower, most, low, high);
  }

  private synchronized void keep(
      long[] kept, int found, long lower, long most, long low, long high) {
    below += lower;
    greatest = Math.max(greatest, most);
    reserve(Math.addExact(count, found));
    for (int i = 0; i < found; i++) {
      if (kept[i] < low) {
        below++;
      } else if (kept[i] == low) {
        atLow++;
      } else if (kept[i] == high) {
        atHigh++;
      } else if (kept[i] < high) {
        between[count++] = kept[i];
      }
    }
  }

  private long leastFrom(int from) {
    long least = Long.MAX_VALUE;
    for (int i = from; i < count; i++) {
      least = Math.min(least, between[i]);
    }
    return least;
  }

  /** Hoare's selection. It leaves no lesser key after that rank. */
  private long select(int rank) {
    int from = 0;
    int to = count;
    while (to - from > LONGEST_SORTED) {
      long one = between[from + (random.nextInt() >>> 1) % (to - from)];
      long other = between[(from + to) >>> 1];
      long pivot = Math.clamp(between[to - 1], Math.min(one, other), Math.max(one, other));
      int cut = partition(from, to, pivot);
      if (rank < cut) {
        to = cut;
      } else if (cut > from) {
        from = cut;
      } else {
        // The pivot is the least, so only its copies can be set aside.
        from = pivot == Long.MAX_VALUE ? to : partition(from, to, pivot + 1);
        if (rank < from) {
          return pivot;
        }
      }
    }
    for (int end = from + 1; end < to; end++) {
      long rising = between[end];
      for (int i = from; i < end; i++) {
        long key = between[i];
        between[i] = Math.min(key, rising);
        rising = Math.max(key, rising);
      }
      between[end] = rising;
    }
    return between[rank];
  }

  /** Moves the keys below the pivot to the front, without a branch, and returns where they end. */
  private int partition(int from, int to, long pivot) {
    long[] all = between;
    int cut = from;
    for (int i = from; i < to; i++) {
      long key = all[i];
      all[i] = all[cut];
      all[cut] = key;
      cut += key < pivot ? 1 : 0;
    }
    return cut;
  }
}
