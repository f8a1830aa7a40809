package dev.tvec.llo.call;

import org.jspecify.annotations.Nullable;

/**
 * How a call gets one of its kernel's scalars.
 *
 * @param narrow whether the kernel takes only its low 32 bits
 */
public record Argument(
    Source source, int index, long value, @Nullable Address address, boolean narrow) {
  public Argument(Source source, int index, long value, @Nullable Address address) {
    this(source, index, value, address, false);
  }

  public Argument narrowed() {
    return new Argument(source, index, value, address, true);
  }

  public enum Source {
    /** The value. */
    FIXED,
    /** The constant in slot {@code index} of the graph. */
    CONSTANT,
    /** The first element of buffer {@code index}. */
    ELEMENT,
    /** The address. */
    ADDRESS,
    /** Where the box starts on axis {@code index}. */
    LOW,
    /** Where it ends. */
    HIGH,
    /** Its extent there. */
    EXTENT,
    /** How far it starts before the value there, or 0. */
    HEAD,
    /** How far it ends after the value there, or 0. */
    TAIL,
    /** The round of the loop at depth {@code index}. */
    COUNTER,
    /** How many rounds of the innermost loop to run. */
    ROUNDS
  }

  public static Argument fixed(long value) {
    return new Argument(Source.FIXED, 0, value, null);
  }

  public static Argument of(Source source, int index) {
    return new Argument(source, index, 0, null);
  }

  public static Argument of(Address address) {
    return new Argument(Source.ADDRESS, 0, 0, address);
  }
}
