package dev.tvec;

import dev.tvec.frontend.derive.Views;
import dev.tvec.ir.Node;
import org.jspecify.annotations.Nullable;

/** The checks of an operator's arguments that a call can make at once. */
final class Require {
  private Require() {}

  static <T> T present(String operator, String what, @Nullable T argument) {
    if (argument == null) {
      throw new NullPointerException(operator + ": " + what + " must not be null");
    }
    return argument;
  }

  /** The node of a vector that is neither nested nor keyed. */
  static Node dense(String operator, String what, TVec<?> vector) {
    if (present(operator, what, vector).nesting != null) {
      throw refusal(operator, what, "dense", vector);
    }
    return vector.node;
  }

  /** The node of a dense vector of rank 1. */
  static Node flat(String operator, String what, TVec<?> vector) {
    if (present(operator, what, vector).nesting != null || vector.rank() != 1) {
      throw refusal(operator, what, "flat", vector);
    }
    return vector.node;
  }

  /** The node of a dense vector that has this axis. */
  static Node axis(String operator, TVec<?> vector, int axis) {
    Node node = dense(operator, "when an axis is given, the vector", vector);
    Views.requireAxis(operator, node.dims(), axis);
    return node;
  }

  /** The node of a vector of rank 0 or 1, as rank 1. */
  static Node line(String operator, TVec<?> vector, String advice) {
    if (vector.rank() > 1) {
      throw new IllegalArgumentException(
          operator + ": no axis of " + vector + " is guessed; " + advice);
    }
    return Views.flatten(vector.node);
  }

  static Nesting nesting(String operator, TVec<?> vector) {
    if (vector.nesting == null) {
      throw new IllegalArgumentException(
          operator + ": " + vector + " has no nesting; give it one with applyNesting");
    }
    return vector.nesting;
  }

  private static IllegalArgumentException refusal(
      String operator, String what, String shape, TVec<?> vector) {
    return new IllegalArgumentException(
        operator + ": " + what + " must be " + shape + ", not " + vector + "; flatten makes it so");
  }
}
