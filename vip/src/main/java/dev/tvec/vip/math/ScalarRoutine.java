package dev.tvec.vip.math;

import java.util.function.DoubleBinaryOperator;

/** What rare lanes run: reductions that need far more bits than a lane has. */
enum ScalarRoutine implements DoubleBinaryOperator {
  SIN("StrictMath.sin"),
  COS("StrictMath.cos"),
  TAN("StrictMath.tan"),
  REMAINDER("remainder");

  private final String label;

  ScalarRoutine(String label) {
    this.label = label;
  }

  @Override
  public double applyAsDouble(double first, double second) {
    return switch (this) {
      case SIN -> StrictMath.sin(first);
      case COS -> StrictMath.cos(first);
      case TAN -> StrictMath.tan(first);
      case REMAINDER -> first % second;
    };
  }

  @Override
  public String toString() {
    return label;
  }
}
