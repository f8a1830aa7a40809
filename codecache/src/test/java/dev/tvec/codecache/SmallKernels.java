package dev.tvec.codecache;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tvec.ir.Accuracy;
import dev.tvec.ir.Operator;
import dev.tvec.spi.Backend;
import dev.tvec.spi.Code;
import dev.tvec.spi.Kernel;
import dev.tvec.spi.LaneType;
import dev.tvec.spi.Value;
import dev.tvec.vip.KernelBuilder;
import dev.tvec.vip.math.Expansions;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.ServiceLoader;
import java.util.function.BiConsumer;
import java.util.function.BooleanSupplier;
import java.util.function.Function;

/** Small kernels, checked calls of them, and plug-ins. */
final class SmallKernels {
  private static final int COUNT = 1001;
  private static final int[] INPUT = new Random(1).ints(COUNT).toArray();

  private SmallKernels() {}

  /** {@code out[i] = in[i] * in[i] * factor}, over lanes. */
  static Kernel scaling(int factor) {
    KernelBuilder builder = new KernelBuilder();
    int in = builder.buffer(LaneType.I32);
    int out = builder.buffer(LaneType.I32);
    Value count = builder.parameter(LaneType.I32, 0, 1024);
    Value zero = builder.integer(0);
    builder.lanes(count, true, () -> scale(builder, in, out, zero, factor));
    return builder.build("scaling");
  }

  /** The same as a loop over single elements. */
  static Kernel scalingOneByOne(int factor) {
    KernelBuilder builder = new KernelBuilder();
    int in = builder.buffer(LaneType.I32);
    int out = builder.buffer(LaneType.I32);
    Value count = builder.parameter(LaneType.I32, 0, 1024);
    builder.each(builder.integer(0), count, i -> scale(builder, in, out, i, factor));
    return builder.build("scaling one by one");
  }

  /** {@code out[i] = exp(in[i] * factor)}, in doubles. */
  static Kernel exponential(int factor) {
    KernelBuilder builder = new KernelBuilder();
    int in = builder.buffer(LaneType.F64);
    int out = builder.buffer(LaneType.F64);
    Value zero = builder.integer(0);
    builder.lanes(
        builder.parameter(LaneType.I32, 0, 1024),
        false,
        () -> {
          Value scaled =
              builder.multiply(
                  builder.load(in, zero), builder.convert(builder.integer(factor), LaneType.F64));
          builder.store(
              out,
              zero,
              Expansions.emit(
                  builder, Operator.EXP, Accuracy.STANDARD, LaneType.F64, List.of(scaled)));
        });
    return builder.build("exponential");
  }

  private static void scale(KernelBuilder builder, int in, int out, Value offset, int factor) {
    Value x = builder.load(in, offset);
    builder.store(out, offset, builder.multiply(builder.multiply(x, x), builder.integer(factor)));
  }

  static void check(TieredKernel kernel, int factor) {
    int[] out = new int[COUNT];
    kernel.run(new Object[] {INPUT, out}, new long[] {COUNT}, COUNT);
    int[] expected = new int[COUNT];
    Arrays.setAll(expected, i -> INPUT[i] * INPUT[i] * factor);
    assertArrayEquals(expected, out);
  }

  /** Makes checked calls until the condition holds. */
  static void runUntil(TieredKernel kernel, int factor, BooleanSupplier condition) {
    repeatUntil(() -> check(kernel, factor), condition);
  }

  static void repeatUntil(Runnable work, BooleanSupplier condition) {
    long deadline = System.nanoTime() + 90_000_000_000L;
    while (!condition.getAsBoolean()) {
      assertTrue(System.nanoTime() < deadline, "it never happened");
      work.run();
    }
  }

  static Backend plugIn(String name, Function<Kernel, Optional<Code>> compiler) {
    return new Backend() {
      @Override
      public String name() {
        return name;
      }

      @Override
      public Optional<Code> compile(Kernel kernel, BiConsumer<String, Object> listings) {
        return compiler.apply(kernel);
      }
    };
  }

  static Backend installed(String name) {
    for (Backend backend : ServiceLoader.load(Backend.class)) {
      if (backend.name().equals(name)) {
        return backend;
      }
    }
    throw new AssertionError(name);
  }
}
