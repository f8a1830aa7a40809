package dev.tvec.vip.math;

import java.util.function.DoubleBinaryOperator;

/** What rare lanes run: reductions that need far more bits than a lane has. */
enum ScalarRoutine implements DoubleBinaryOperator {
  SIN("StrictMath.sin"),
  COS("StrictMath.cos"),
  TAN("StrictMath.tan"),
  SIN_SINGLE("sin"),
  COS_SINGLE("cos"),
  TAN_SINGLE("tan"),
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
      case SIN_SINGLE -> HugeAngles.sin((float) first);
      case COS_SINGLE -> HugeAngles.cos((float) first);
      case TAN_SINGLE -> HugeAngles.tan((float) first);
      case REMAINDER -> first % second;
    };
  }

  @Override
  public String toString() {
    return label;
  }
}
