package dev.tvec.codecache;

import java.util.Arrays;

/**
 * Notices when generated code runs slower on real calls than the interpreter did. Threads may race
 * on it.
 */
final class Watch {
  private static final int REMEMBERED = 16;
  private static final int STRIKES = 4;
  private static final double TOLERANCE = 1.5;

  /** Covers the fixed cost of a call and of reading the clock. */
  private static final long SLACK_NANOS = 1_000;

  /** The interpreter's latest nanoseconds for each unit of work. */
  private final double[] costs = new double[REMEMBERED];

  private int next;
  private int known;
  private double limit;
  private int strikes;

  void interpreted(long elapsed, long work) {
    int place = next;
    costs[place] = (double) elapsed / Math.max(work, 1);
    next = (place + 1) % REMEMBERED;
    known = Math.min(known + 1, REMEMBERED);
  }

  /**
   * Sets the limit from the interpreter's upper quartile. It never falls, so a kernel whose calls
   * differ in cost is demoted by mistake only until the interpreter has met the costly ones.
   */
  void arm() {
    double[] sorted = Arrays.copyOf(costs, known);
    Arrays.sort(sorted);
    limit = sorted.length == 0 ? limit : Math.max(limit, TOLERANCE * sorted[sorted.length * 3 / 4]);
    strikes = 0;
  }

  /** Whether this call of generated code, and the few timed before it, were all too slow. */
  boolean turnedSlow(long elapsed, long work) {
    strikes = limit > 0 && elapsed > limit * Math.max(work, 1) + SLACK_NANOS ? strikes + 1 : 0;
    return strikes >= STRIKES;
  }
}
