package dev.tvec.vip;

/** The fused multiply-add, which takes {@link java.math.BigDecimal} in the JDK if the processor has none. */
public final class Fma {
  public static final boolean IS_FAST = true;

  private Fma() {}

  public static float of(float a, float b, float c) { return Math.fma(a, b, c); }

  public static double of(double a, double b, double c) { return Math.fma(a, b, c); }
}
