package dev.tvec.llo.address;

import dev.tvec.ir.Operation.Edge;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A piecewise affine function on {@code 0 <= i < length}. Immutable once built. */
public final class Polyline {
  public static final Polyline ZERO = affine(1, 0, 0);

  public final long length;

  /** For each piece: its first {@code i}, its value extended to {@code i = 0}, and its slope. */
  private long[] pieces = new long[3];

  private int count;

  private Polyline(long length) {
    this.length = length;
  }

  public static Polyline affine(long length, long offset, long slope) {
    return new Polyline(length).from(0, offset, length > 1 ? slope : 0);
  }

  /**
   * The coordinate that each of {@code count} positions reads, from {@code offset} on, of an axis
   * of that length. With zeros outside, it is that of the nearest element.
   */
  public static Polyline shift(Edge edge, long length, long offset, long count) {
    Polyline line = new Polyline(count);
    if (edge == Edge.ZERO || edge == Edge.CLAMP) {
      long by = Math.clamp(offset, -count, length);
      return line.from(0, 0, 0).from(-by, by, 1).from(length - by, length - 1, 0);
    } else if (length == 1) {
      return line.from(0, 0, 0);
    }
    long period = edge == Edge.WRAP ? length : 2 * (length - 1);
    for (long start = -Math.floorMod(offset, period); start < count; start += period) {
      line.from(start, -start, 1);
      if (edge == Edge.MIRROR) {
        line.from(start + length, start + period, -1);
      }
    }
    return line;
  }

  /** 1 where those positions leave the axis, and 0 elsewhere. */
  public static Polyline outside(long length, long offset, long count) {
    long by = Math.clamp(offset, -count, length);
    return new Polyline(count).from(0, 1, 0).from(-by, 0, 0).from(length - by, 1, 0);
  }

  /** Starts a piece, which replaces any that would be left empty. */
  private Polyline from(long first, long offset, long slope) {
    long start = Math.max(first, 0);
    if (start >= length) {
      return this;
    }
    while (count > 0 && start(count - 1) >= start) {
      count--;
    }
    if (count == 0 || offset(count - 1) != offset || slope(count - 1) != slope) {
      if (3 * count == pieces.length) {
        pieces = Arrays.copyOf(pieces, 9 * count);
      }
      pieces[3 * count] = start;
      pieces[3 * count + 1] = offset;
      pieces[3 * count++ + 2] = slope;
    }
    return this;
  }

  /** {@code i -> outer(this(i))}. */
  public Polyline then(Polyline outer) {
    Polyline result = new Polyline(length);
    for (int piece = 0; piece < count; piece++) {
      long slope = slope(piece);
      for (long i = start(piece); i < end(piece); ) {
        long value = offset(piece) + slope * i;
        int at = outer.pieceAt(value);
        result.from(i, outer.offset(at) + outer.slope(at) * offset(piece), outer.slope(at) * slope);
        long room = slope > 0 ? outer.end(at) - 1 - value : value - outer.start(at);
        i = slope == 0 ? end(piece) : i + room / Math.abs(slope) + 1;
      }
    }
    return result;
  }

  public Polyline times(long factor) {
    Polyline result = new Polyline(length);
    for (int piece = 0; piece < count; piece++) {
      result.from(start(piece), offset(piece) * factor, slope(piece) * factor);
    }
    return result;
  }

  /** The least of {@code sign * (this(i) - i * step)}. */
  public long least(int sign, long step) {
    long least = Long.MAX_VALUE;
    for (int piece = 0; piece < count; piece++) {
      long slope = slope(piece) - step;
      least = Math.min(least, sign * (offset(piece) + slope * start(piece)));
      least = Math.min(least, sign * (offset(piece) + slope * (end(piece) - 1)));
    }
    return least;
  }

  /**
   * The function of {@code i * inner + k} that gives {@code this(i) + k * step}, or null if that
   * would take many pieces. Each row of a thin border gets a piece of its own.
   */
  @Nullable Polyline flattened(long inner, long step) {
    Polyline result = new Polyline(length * inner);
    for (int piece = 0; piece < count; piece++) {
      boolean runsOn = slope(piece) == step * inner;
      if (!runsOn && (count == 1 || end(piece) - start(piece) > Cell.THIN)) {
        return null;
      }
      for (long i = start(piece); i < (runsOn ? start(piece) + 1 : end(piece)); i++) {
        result.from(i * inner, at(i) - i * inner * step, step);
      }
    }
    return result;
  }

  public long at(long i) {
    int piece = pieceAt(i);
    return offset(piece) + slope(piece) * i;
  }

  /** The slope of its longest piece. */
  public long mainSlope() {
    int longest = 0;
    for (int piece = 1; piece < count; piece++) {
      longest = end(piece) - start(piece) > end(longest) - start(longest) ? piece : longest;
    }
    return slope(longest);
  }

  public boolean isConstant() {
    return count == 1 && slope(0) == 0;
  }

  public int pieceAt(long i) {
    int piece = count - 1;
    while (start(piece) > i) {
      piece--;
    }
    return piece;
  }

  public int count() {
    return count;
  }

  public long start(int piece) {
    return pieces[3 * piece];
  }

  public long end(int piece) {
    return piece + 1 < count ? start(piece + 1) : length;
  }

  public long offset(int piece) {
    return pieces[3 * piece + 1];
  }

  public long slope(int piece) {
    return pieces[3 * piece + 2];
  }
}
