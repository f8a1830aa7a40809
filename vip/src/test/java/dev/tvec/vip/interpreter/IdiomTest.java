package dev.tvec.vip.interpreter;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.tvec.ir.Accuracy;
import dev.tvec.ir.Operator;
import dev.tvec.spi.Code;
import dev.tvec.spi.Kernel;
import dev.tvec.spi.LaneType;
import dev.tvec.spi.Value;
import dev.tvec.vip.KernelBuilder;
import dev.tvec.vip.Launcher;
import dev.tvec.vip.math.Expansions;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.DoubleStream;
import org.junit.jupiter.api.Test;

class IdiomTest {
  private static final double[] INPUT =
      DoubleStream.concat(
              DoubleStream.of(
                  0,
                  -0.0,
                  Double.NaN,
                  Double.POSITIVE_INFINITY,
                  Double.NEGATIVE_INFINITY,
                  Double.MIN_VALUE,
                  1e300,
                  1e22),
              new Random(1).doubles(2500, -9, 9))
          .toArray();

  @Test
  void everyIdiomIsRecognisedWhole() {
    for (Idiom idiom : Idiom.all()) {
      assertEquals(
          idiom,
          new Phrasing(idiom.kernel(), List.of(idiom)).idioms().getFirst(),
          idiom.kernel().name());
    }
  }

  @Test
  void aKernelCallsTheIdiomsThatFitAndKeepsItsBits() {
    for (LaneType type : List.of(LaneType.F32, LaneType.F64)) {
      Set<String> called = new HashSet<>();
      Map<Idiom, Launcher> idioms = new LinkedHashMap<>();
      for (Idiom idiom : Idiom.all()) {
        Code code = InterpreterBackend.interpret(idiom.kernel());
        idioms.put(
            idiom,
            (buffers, scalars, _) -> {
              called.add(idiom.kernel().name().split(" ", 3)[1]);
              code.run(buffers, scalars);
            });
      }
      Kernel kernel = formula(type);
      assertArrayEquals(
          run(InterpreterBackend.interpret(kernel)),
          run(InterpreterBackend.interpret(kernel, idioms)));
      assertEquals(Set.of("exp", "log", "sin", "pow", "gt", "select", "max"), called);
    }
  }

  /** It uses some values twice, and has a constant operand and a function with a patch. */
  private static Kernel formula(LaneType type) {
    KernelBuilder builder = new KernelBuilder();
    int in = builder.buffer(LaneType.F64);
    int out = builder.buffer(LaneType.F64);
    Value zero = builder.integer(0);
    builder.lanes(
        builder.parameter(LaneType.I32, 0, 64),
        false,
        () -> {
          Value x = builder.convert(builder.load(in, zero), type);
          Value sine = apply(builder, Operator.SIN, x);
          Value power = apply(builder, Operator.POW, apply(builder, Operator.EXP, sine), x);
          Value chosen =
              apply(
                  builder,
                  Operator.SELECT,
                  apply(builder, Operator.GT, x, sine),
                  apply(builder, Operator.LOG, x),
                  power);
          Value result =
              apply(builder, Operator.MAX, chosen, builder.convert(builder.integer(1), type));
          builder.store(out, zero, builder.convert(builder.add(result, sine), LaneType.F64));
        });
    return builder.build("formula");
  }

  private static Value apply(KernelBuilder builder, Operator operator, Value... operands) {
    return Expansions.emit(
        builder,
        operator,
        Accuracy.STANDARD,
        operands[operands.length - 1].type(),
        List.of(operands));
  }

  private static double[] run(Code code) {
    double[] result = new double[INPUT.length];
    code.run(new Object[] {INPUT, result}, new long[] {INPUT.length});
    return result;
  }
}
