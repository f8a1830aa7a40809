package dev.tvec.ir;

import java.util.Arrays;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** The lengths of a dense shape's axes. Immutable. */
public final class Dims {
  /** A length that depends on data, or on the arguments of a traced function. */
  public static final long UNKNOWN = -1;

  public static final int MAXIMUM_RANK = 8;

  /** The most elements of one vector; sizes in bytes and sums of positions then fit a long. */
  public static final long MAXIMUM_LENGTH = 1L << 56;

  public static final Dims SCALAR = new Dims(new long[0]);

  private final long[] lengths;
  private final long length;
  private final int units;

  private Dims(long[] lengths) {
    this.lengths = lengths;
    if (lengths.length > MAXIMUM_RANK) {
      throw new IllegalArgumentException(
          "the shape " + this + " has rank " + lengths.length + "; the limit is " + MAXIMUM_RANK);
    }
    long product = 1;
    boolean unknown = false;
    boolean empty = false;
    int ones = 0;
    for (int axis = 0; axis < lengths.length; axis++) {
      long each = lengths[axis];
      if (each < UNKNOWN) {
        throw new IllegalArgumentException("the shape " + this + " has a negative length");
      }
      unknown |= each == UNKNOWN;
      empty |= each == 0;
      ones |= each == 1 ? 1 << axis : 0;
      if (each > 1) {
        if (Math.multiplyHigh(product, each) != 0
            || Long.compareUnsigned(product * each, MAXIMUM_LENGTH) > 0) {
          throw new IllegalArgumentException(
              "the shape " + this + " overflows the limit of 2^56 elements");
        }
        product *= each;
      }
    }
    this.length = unknown ? UNKNOWN : empty ? 0 : product;
    this.units = ones;
  }

  /** Each length is at least 0, or {@link #UNKNOWN}. */
  public static Dims of(long... lengths) {
    return lengths.length == 0 ? SCALAR : new Dims(lengths.clone());
  }

  public static Dims of(long length) {
    return new Dims(new long[] {length});
  }

  public int rank() {
    return lengths.length;
  }

  public long get(int axis) {
    return lengths[axis];
  }

  /** The number of elements, or {@link #UNKNOWN} if any length is. */
  public long length() {
    return length;
  }

  public boolean isKnown() {
    return length != UNKNOWN;
  }

  /** One bit for each axis of length 1. */
  public int units() {
    return units;
  }

  /** The number of elements between neighbours along {@code axis}, in row-major order. */
  public long stride(int axis) {
    long stride = 1;
    for (int inner = axis + 1; inner < lengths.length; inner++) {
      stride *= lengths[inner];
    }
    return stride;
  }

  public long[] toArray() {
    return lengths.clone();
  }

  public Dims with(int axis, long length) {
    long[] changed = lengths.clone();
    changed[axis] = length;
    return new Dims(changed);
  }

  /** With one more axis, which becomes number {@code axis}. */
  public Dims inserting(int axis, long length) {
    long[] more = Arrays.copyOf(lengths, lengths.length + 1);
    System.arraycopy(lengths, axis, more, axis + 1, lengths.length - axis);
    more[axis] = length;
    return new Dims(more);
  }

  public Dims without(int axis) {
    long[] rest = Arrays.copyOf(lengths, lengths.length - 1);
    System.arraycopy(lengths, axis + 1, rest, axis, rest.length - axis);
    return new Dims(rest);
  }

  /** Whether the two differ only by axes of length 1. */
  public boolean equalsIgnoringUnits(Dims other) {
    int theirs = 0;
    for (long each : lengths) {
      if (each != 1) {
        while (theirs < other.rank() && other.lengths[theirs] == 1) {
          theirs++;
        }
        if (theirs == other.rank() || other.lengths[theirs++] != each) {
          return false;
        }
      }
    }
    return rank() - Integer.bitCount(units) == other.rank() - Integer.bitCount(other.units);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return this == other
        || (other instanceof Dims dims && length == dims.length && hasLengths(dims.lengths));
  }

  // On so few elements a plain loop beats the JDK's vectorised comparison.
  private boolean hasLengths(long[] others) {
    boolean same = lengths.length == others.length;
    for (int axis = 0; same && axis < lengths.length; axis++) {
      same = lengths[axis] == others[axis];
    }
    return same;
  }

  @Override
  public int hashCode() {
    // Lengths are often multiples of a power of two, so their low bits alone would collide.
    return Long.hashCode(
        (31 * length + (lengths.length == 0 ? 0 : lengths[0])) * 0x9E3779B97F4A7C15L);
  }

  @Override
  public String toString() {
    StringJoiner text = new StringJoiner(", ", "[", "]");
    for (long each : lengths) {
      text.add(each == UNKNOWN ? "?" : Long.toString(each));
    }
    return text.toString();
  }
}
