package dev.tvec.ir;

/** What a plan may know of a term besides its {@link Kind}. */
public sealed interface Detail {
  /** What holds of a term of one kind, or {@link #NONE}. */
  enum Flag implements Detail {
    NONE,
    /** A constant's value is one. */
    IS_ONE,
    /** A gather's bad index is a fault. */
    FAULTS,
    /** A gather or a scatter may move a run of indices in one piece. */
    RUNS,
    /** A reshape only adds and drops axes of length 1. */
    KEEPS_AXES,
    /** A slice's elements are one run of its operand's. */
    ONE_RUN,
    /** Each window starts where the one before it ends. */
    APART,
    /** A shift has zeros outside. */
    ZEROS_OUTSIDE,
    /** Nothing needs an input after this run, so an update of it may take over its memory. */
    SPENT,
    /** A sort gives positions. */
    POSITIONS
  }

  record Applies(Operation.Apply apply) implements Detail {}

  record Collects(Operation.Collective collective) implements Detail {}

  record Asks(Operation.Question question) implements Detail {}

  record Multiplies(Operation.MatMul product) implements Detail {}

  record Drawn(Distribution distribution) implements Detail {}

  /** Which of a graph's loops a counter, a state or the loop itself belongs to. */
  record InLoop(int number) implements Detail {}

  /** Which part of a tuple a result is. */
  record Component(int index) implements Detail {}
}
