package dev.tvec.ir;

import java.util.Set;

/**
 * How the state of a loop may change shape from one round to the next.
 *
 * @param asked the state whose lengths the Java has seen, and which therefore cannot change
 */
public record ShapeRules(String name, boolean lengthsMayChange, Set<Integer> asked) {
  public void requireAllowed(int part, Dims before, Dims after) {
    if (before.equals(after)) {
      return;
    }
    String advice;
    if (before.rank() != after.rank()) {
      advice = "start from a state of the shape that the body returns, with broadcastTo or reshape";
    } else if (!lengthsMayChange) {
      advice = "lengths may change only in a loopWhile whose condition has rank 0";
    } else if (asked.contains(part)) {
      advice = "the loop is traced once, so use size(axis) in place of length() or dims()";
    } else {
      return;
    }
    throw new IllegalArgumentException(
        name
            + ": a round changes the state's shape from "
            + before
            + " to "
            + after
            + "; "
            + advice);
  }
}
