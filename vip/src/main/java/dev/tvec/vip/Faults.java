package dev.tvec.vip;

import dev.tvec.spi.Instruction.Check;

/** What a {@link Check} does for its bad lanes, in plain Java. */
public final class Faults {
  private Faults() {}

  /** Notes one bad element. */
  public static void note(long[] report, int place, long round, long element, long value) {
    if (round < report[place] || (round == report[place] && element < report[place + 1])) {
      report[place] = round;
      report[place + 1] = element;
      report[place + 2] = value;
    }
  }

  /**
   * Notes the lowest element among the lanes whose bits are set, in a group whose first element is
   * {@code origin}.
   *
   * @param values an {@code int[]} or a {@code long[]} with each lane's value, or if they are not
   *     {@code varying}, the one value of all
   */
  public static void noteLanes(
      long[] report,
      int place,
      long round,
      long origin,
      long stride,
      long lanes,
      Object values,
      boolean varying) {
    int lane =
        stride < 0
            ? Long.SIZE - 1 - Long.numberOfLeadingZeros(lanes)
            : Long.numberOfTrailingZeros(lanes);
    note(report, place, round, origin + lane * stride, integer(values, varying ? lane : 0));
  }

  /** An element of an {@code int[]} or a {@code long[]}. */
  public static long integer(Object values, int index) {
    return values instanceof int[] ints ? ints[index] : ((long[]) values)[index];
  }
}
