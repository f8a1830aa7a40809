package dev.tvec.ir;

/** The levels that math functions come in, tightest first. */
public enum Accuracy {
  /** Within 1 ulp. */
  TIGHT,
  /** Within 2 ulps: the default. */
  STANDARD,
  /** Within {@link #FAST_ULPS}. */
  FAST;

  public static final double FAST_ULPS = 32;

  /** The fastest level that keeps a tolerance of at least 1 ulp. */
  public static Accuracy within(double ulps) {
    return ulps < 2 ? TIGHT : ulps < FAST_ULPS ? STANDARD : FAST;
  }
}
