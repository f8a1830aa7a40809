package dev.tvec.ir;

/** Which elements a collective combines with each other. */
public sealed interface Scope {
  /** All, in row-major order. */
  record All() implements Scope {}

  record Axis(int axis) implements Scope {}

  /** Those of one segment of a flat vector. The last operand is valid {@code I64} offsets. */
  record Segments() implements Scope {}

  /**
   * Those of a flat vector with one key. The last operand is the {@code I32} keys; an element whose
   * key is out of range is skipped, so check them.
   */
  record Keys(int count) implements Scope {}
}
