package dev.tvec.ir;

/** Which elements a collective combines with each other. */
public sealed interface Scope {
  /** All, in row-major order. */
  record All() implements Scope {}

  record Axis(int axis) implements Scope {
    /** A shorter axis is always folded in sequence. */
    public static final int SHORTEST_SPLIT = 32;
  }

  /** Those of one segment of a flat vector. The last operand is valid {@code I64} offsets. */
  record Segments() implements Scope {}

  /**
   * Those of a flat vector with one key. The last operand is the {@code I32} keys; an element whose
   * key is out of range may be skipped, so check them. If that operand is itself a check, it is of
   * just this range.
   */
  record Keys(int count) implements Scope {}

  /**
   * For a built-in reduction: the rows with one key, which are the slices across axis 0, element by
   * element. The last operand is valid {@code I32} keys, one for each row.
   */
  record KeyedRows(int count) implements Scope {}

  /** A number that tells scopes apart, but for their counts of keys. */
  default int code() {
    return switch (this) {
      case All _ -> 0;
      case Segments _ -> 1;
      case Keys _ -> 2;
      case KeyedRows _ -> 3;
      case Axis axis -> 4 + axis.axis();
    };
  }

  /** What follows "reduce" or "scan" in dumps. */
  default String label() {
    return switch (this) {
      case All _ -> "";
      case Segments _ -> " by segment";
      case Keys _ -> " by key";
      case KeyedRows _ -> " of rows by key";
      case Axis axis -> " along axis " + axis.axis();
    };
  }
}
