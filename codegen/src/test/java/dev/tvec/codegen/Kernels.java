package dev.tvec.codegen;

import static dev.tvec.spi.LaneType.BOOL;
import static dev.tvec.spi.LaneType.F32;
import static dev.tvec.spi.LaneType.F64;
import static dev.tvec.spi.LaneType.I32;
import static dev.tvec.spi.Opcode.AND;
import static dev.tvec.spi.Opcode.LT;
import static dev.tvec.spi.Opcode.SELECT;

import dev.tvec.ir.Accuracy;
import dev.tvec.ir.Operator;
import dev.tvec.spi.Kernel;
import dev.tvec.spi.LaneType;
import dev.tvec.spi.Opcode;
import dev.tvec.spi.Value;
import dev.tvec.vip.KernelBuilder;
import dev.tvec.vip.math.Expansions;
import java.lang.reflect.Array;
import java.util.Collections;
import java.util.List;
import java.util.function.BiFunction;

/** Kernels of the shapes that are hard on a code generator. Their one scalar is a count. */
public final class Kernels {
  private Kernels() {}

  /** Stores what {@code body} makes of one loaded value for each of {@code inputs}. */
  public static Kernel map(
      String name, List<LaneType> inputs, BiFunction<KernelBuilder, List<Value>, Value> body) {
    KernelBuilder builder = new KernelBuilder();
    Value count = builder.parameter(I32, 0, 100);
    Value zero = builder.integer(0);
    builder.lanes(
        count,
        true,
        () -> {
          Value result =
              body.apply(
                  builder,
                  inputs.stream().map(type -> builder.load(builder.buffer(type), zero)).toList());
          builder.store(builder.buffer(result.type()), zero, result);
        });
    return builder.build(name);
  }

  public static Kernel opcode(Opcode opcode, LaneType type) {
    return map(
        opcode + " " + type,
        Collections.nCopies(opcode.arity(), type),
        (builder, in) -> builder.compute(opcode, in.toArray(new Value[0])));
  }

  static Kernel convert(LaneType from, LaneType to) {
    return map(
        from + " to " + to, List.of(from), (builder, in) -> builder.convert(in.getFirst(), to));
  }

  static Kernel logarithmOfExponential() {
    return map(
        "log exp",
        List.of(F64),
        (builder, in) -> {
          Value power = Expansions.emit(builder, Operator.EXP, Accuracy.STANDARD, F64, in);
          return Expansions.emit(builder, Operator.LOG, Accuracy.STANDARD, F64, List.of(power));
        });
  }

  /** More arrays than C2 can pass to a method. */
  static Kernel wideSum() {
    return map(
        "wide sum",
        Collections.nCopies(64, F32),
        (builder, in) -> in.stream().reduce(builder::add).orElseThrow());
  }

  /** A loop that carries a mask, and hands one variable on to another. */
  static Kernel fibonacci(LaneType type) {
    return map(
        "fibonacci " + type,
        List.of(type),
        (builder, in) -> {
          List<Value> initial =
              List.of(in.getFirst(), builder.real(type, 1), builder.constant(BOOL, 1));
          return builder
              .repeatWhile(
                  builder.integer(0),
                  builder.integer(5),
                  initial,
                  (_, now) -> {
                    Value alive =
                        builder.compute(
                            AND,
                            now.get(2),
                            builder.compute(LT, now.get(1), builder.real(type, 40)));
                    Value next =
                        builder.compute(
                            SELECT, alive, builder.add(now.get(0), now.get(1)), now.get(1));
                    return new KernelBuilder.Round(List.of(now.get(1), next, alive), alive);
                  })
              .get(1);
        });
  }

  /** Sample buffers that hold 0 to 62 over and over. */
  static Object[] buffers(Kernel kernel) {
    Object[] buffers = new Object[kernel.buffers().size()];
    for (int i = 0; i < buffers.length; i++) {
      LaneType type = kernel.buffers().get(i);
      buffers[i] = Array.newInstance(type.primitive(), Kernel.SAMPLE_LENGTH);
      for (int j = 0; j < Kernel.SAMPLE_LENGTH; j++) {
        byte number = (byte) ((j + 5 * i) % 63);
        Array.set(buffers[i], j, type == BOOL ? (Object) (number % 3 == 0) : (Object) number);
      }
    }
    return buffers;
  }
}
