package dev.tvec.vip.math;

import dev.tvec.ir.Accuracy;
import dev.tvec.ir.Operator;
import dev.tvec.spi.Kernel;
import dev.tvec.spi.LaneType;
import dev.tvec.spi.Value;
import dev.tvec.vip.KernelBuilder;
import dev.tvec.vip.interpreter.InterpreterBackend;
import java.util.ArrayList;
import java.util.List;

/** One operator as a kernel from doubles to doubles, which converts to its type and back. */
record Expansion(Operator operator, LaneType type, Accuracy accuracy) {
  Kernel kernel() {
    KernelBuilder builder = new KernelBuilder();
    int output = builder.buffer(LaneType.F64);
    Value zero = builder.integer(0);
    builder.lanes(
        builder.parameter(LaneType.I32, 0, 64),
        true,
        () -> {
          List<Value> operands = new ArrayList<>();
          for (int i = 0; i < operator.arity(); i++) {
            operands.add(builder.convert(builder.load(builder.buffer(LaneType.F64), zero), type));
          }
          Value result = Expansions.emit(builder, operator, accuracy, type, operands);
          builder.store(output, zero, builder.convert(result, LaneType.F64));
        });
    return builder.build(operator.label());
  }

  /** An operator of one operand ignores {@code y}. */
  double[] apply(double[] x, double[] y) {
    double[] result = new double[x.length];
    new InterpreterBackend()
        .compile(kernel(), (stage, listing) -> {})
        .orElseThrow()
        .run(new Object[] {result, x, y}, new long[] {x.length});
    return result;
  }
}
