package dev.tvec.vip.math;

import dev.tvec.ir.Accuracy;
import dev.tvec.ir.CombinerCode;
import dev.tvec.ir.Operator;
import dev.tvec.spi.LaneType;
import dev.tvec.spi.Opcode;
import dev.tvec.spi.Value;
import dev.tvec.vip.KernelBuilder;
import java.util.ArrayList;
import java.util.List;

/** Writes the IR's element-wise operators in VIP. */
public final class Expansions {
  private Expansions() {}

  /**
   * Emits one operator: a single instruction where VIP has one, and otherwise a sequence.
   *
   * @param accuracy matters only to operators that approximate
   * @param resultType matters only to {@link Operator#CONVERT}
   */
  public static Value emit(
      KernelBuilder builder,
      Operator operator,
      Accuracy accuracy,
      LaneType resultType,
      List<Value> operands) {
    Formula first = new Formula(builder, operands.getFirst());
    Formula last = new Formula(builder, operands.getLast());
    Formula result =
        switch (operator) {
          case SELECT,
              ADD,
              SUB,
              MUL,
              DIV,
              MIN,
              MAX,
              NEG,
              ABS,
              LT,
              LE,
              GT,
              GE,
              EQ,
              NE,
              AND,
              OR,
              XOR,
              NOT,
              SHL,
              SHR,
              USHR,
              BIT_COUNT,
              FMA,
              SQRT ->
              instruction(builder, operator, operands);
          case CONVERT -> first.convert(resultType);
          case REM ->
              first.value().type().isReal()
                  ? ExactOperators.remainder(first, last)
                  : instruction(builder, operator, operands);
          case SIGNUM -> ExactOperators.signum(first);
          case FLOOR -> ExactOperators.floor(first);
          case CEIL -> ExactOperators.floor(first.neg()).neg();
          case RINT -> ExactOperators.rint(first);
          case IS_NAN -> first.isNaN();
          case IS_FINITE -> first.abs().lt(Double.POSITIVE_INFINITY);
          case FLUSH_TO_ZERO -> ExactOperators.flushToZero(first);
          case RANK -> ExactOperators.rank(first);
          case SCALE -> first.fma(last, first.constant(0)).unless(first.eq(0).or(last.eq(0)), 0);
          case HOLD -> first;
          case RSQRT -> Roots.rsqrt(first, accuracy);
          case CBRT -> Roots.cbrt(first);
          case HYPOT -> Roots.hypot(first, last, accuracy);
          case EXP -> Exponentials.exp(first, accuracy);
          case EXPM1 -> Exponentials.expm1(first);
          case POW -> Exponentials.pow(first, last);
          case LOG -> Logarithms.log(first, accuracy);
          case LOG1P -> Logarithms.log1p(first);
          case LOG10 -> Logarithms.log10(first);
          case SIN -> Trigonometry.sin(first, accuracy);
          case COS -> Trigonometry.cos(first, accuracy);
          case TAN -> Trigonometry.tan(first, accuracy);
          case ASIN -> InverseTrigonometry.asin(first);
          case ACOS -> InverseTrigonometry.acos(first);
          case ATAN -> InverseTrigonometry.atan(first, accuracy);
          case ATAN2 -> InverseTrigonometry.atan2(first, last, accuracy);
          case SINH -> Hyperbolics.sinh(first);
          case COSH -> Hyperbolics.cosh(first);
          case TANH -> Hyperbolics.tanh(first, accuracy);
          case ERF -> ErrorFunction.erf(first, accuracy);
          case ERFC -> NormalDistribution.erfc(first);
          case NORMAL_CDF -> NormalDistribution.cdf(first);
          case NORMAL_QUANTILE -> NormalDistribution.quantile(first);
          case LOG_GAMMA -> LogGamma.of(first);
        };
    return result.value();
  }

  /** Emits a combiner, on its left tuple, its right tuple and its captured values. */
  public static List<Value> emit(
      KernelBuilder builder, CombinerCode combiner, List<Value> arguments) {
    List<Value> values = new ArrayList<>(arguments);
    for (CombinerCode.Step step : combiner.steps()) {
      List<Value> operands = new ArrayList<>();
      for (int operand : step.operands()) {
        operands.add(values.get(operand));
      }
      values.add(
          emit(
              builder,
              step.apply().operator(),
              step.apply().accuracy(),
              KernelBuilder.laneType(step.type()),
              operands));
    }
    List<Value> results = new ArrayList<>();
    for (int result : combiner.results()) {
      results.add(values.get(result));
    }
    return results;
  }

  private static Formula instruction(
      KernelBuilder builder, Operator operator, List<Value> operands) {
    Opcode opcode = Opcode.valueOf(operator.name());
    return new Formula(builder, builder.compute(opcode, operands.toArray(new Value[0])));
  }
}
