package dev.tvec.vip.interpreter;

import static dev.tvec.spi.LaneType.BOOL;
import static dev.tvec.spi.LaneType.F32;
import static dev.tvec.spi.LaneType.F64;
import static dev.tvec.spi.LaneType.I32;
import static dev.tvec.spi.LaneType.I64;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.sun.management.ThreadMXBean;
import dev.tvec.spi.Code;
import dev.tvec.spi.Instruction;
import dev.tvec.spi.Kernel;
import dev.tvec.spi.LaneType;
import dev.tvec.spi.Opcode;
import dev.tvec.spi.Value;
import dev.tvec.vip.KernelBuilder;
import dev.tvec.vip.KernelVerifier;
import java.lang.management.ManagementFactory;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.BinaryOperator;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class InterpreterTest {
  private static final int LENGTH = 2 * RegisterFile.TILE + 5;

  private final KernelBuilder builder = new KernelBuilder();
  private final Value zero = builder.integer(0);

  private static Code code(KernelBuilder builder) {
    Kernel kernel = builder.build("test");
    KernelVerifier.verify(kernel);
    return InterpreterBackend.interpret(kernel);
  }

  private void run(Object... buffers) {
    code(builder).run(buffers, new long[0]);
  }

  private static void forEachPosition(KernelBuilder builder, boolean lanes, Consumer<Value> body) {
    Value start = builder.integer(0);
    if (lanes) {
      builder.lanes(builder.integer(LENGTH), false, () -> body.accept(start));
    } else {
      builder.each(start, builder.integer(LENGTH), body);
    }
  }

  /** Draws a program of nested loops, and either writes it or evaluates it. */
  private abstract static class RandomLoops<T> {
    abstract T operate(boolean add, T left, T right);

    abstract List<T> loop(int rounds, List<T> initial, BinaryOperator<List<T>> body);

    List<T> draw(long seed, int depth, List<T> outer, int results) {
      Random random = new Random(seed);
      List<T> known = new ArrayList<>(outer);
      for (int left = random.nextInt(6); left > 0; left--) {
        if (depth < 2 && random.nextInt(3) == 0) {
          long inner = random.nextLong();
          List<T> before = List.copyOf(known);
          known.addAll(
              loop(
                  random.nextInt(4),
                  pick(random, known, 1 + random.nextInt(3)),
                  (counter, now) -> {
                    List<T> visible = new ArrayList<>(before);
                    visible.addAll(counter);
                    visible.addAll(now);
                    return draw(inner, depth + 1, visible, now.size());
                  }));
        } else {
          List<T> operands = pick(random, known, 2);
          known.add(operate(random.nextBoolean(), operands.get(0), operands.get(1)));
        }
      }
      return pick(random, known, results);
    }

    private List<T> pick(Random random, List<T> known, int count) {
      return IntStream.range(0, count)
          .mapToObj(
              _ -> known.get(known.size() - 1 - random.nextInt(1 + random.nextInt(known.size()))))
          .toList();
    }
  }

  private static final class Evaluated extends RandomLoops<Integer> {
    @Override
    Integer operate(boolean add, Integer left, Integer right) {
      return add ? left + right : left * right;
    }

    @Override
    List<Integer> loop(int rounds, List<Integer> initial, BinaryOperator<List<Integer>> body) {
      List<Integer> now = initial;
      for (int round = 0; round < rounds; round++) {
        now = body.apply(List.of(round), now);
      }
      return now;
    }
  }

  private static final class Written extends RandomLoops<Value> {
    final KernelBuilder builder = new KernelBuilder();

    @Override
    Value operate(boolean add, Value left, Value right) {
      return builder.compute(add ? Opcode.ADD : Opcode.MUL, left, right);
    }

    @Override
    List<Value> loop(int rounds, List<Value> initial, BinaryOperator<List<Value>> body) {
      return builder.repeat(
          builder.integer(0),
          builder.integer(rounds),
          initial,
          (counter, now) -> body.apply(List.of(counter), now));
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void nestedLoopsKeepTheirVariables(boolean lanes) {
    int[] input = new Random(1).ints(LENGTH).toArray();
    for (int trial = 0; trial < 1000; trial++) {
      long seed = trial * 0x9E3779B97F4A7C15L;
      Written written = new Written();
      KernelBuilder kernel = written.builder;
      int in = kernel.buffer(I32);
      int out = kernel.buffer(I32);
      forEachPosition(
          kernel,
          lanes,
          offset -> {
            List<Value> inputs = List.of(kernel.integer(3), kernel.load(in, offset));
            kernel.store(
                out,
                offset,
                written.draw(seed, 0, inputs, 4).stream().reduce(kernel::add).orElseThrow());
          });
      int[] actual = new int[LENGTH];
      code(kernel).run(new Object[] {input, actual}, new long[0]);
      for (int i : new int[] {0, RegisterFile.TILE, LENGTH - 1}) {
        int expected =
            new Evaluated().draw(seed, 0, List.of(3, input[i]), 4).stream().reduce(0, Integer::sum);
        assertEquals(expected, actual[i], "trial " + trial);
      }
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aLoopEndsWhenNoLaneProceeds(boolean lanes) {
    int data = builder.buffer(I32);
    forEachPosition(
        builder,
        lanes,
        offset -> {
          List<Value> last =
              builder.repeatWhile(
                  builder.constant(I64, 0),
                  builder.constant(I64, Long.MAX_VALUE),
                  List.of(builder.load(data, offset), zero),
                  (_, now) -> {
                    Value active = builder.compute(Opcode.GT, now.get(0), zero);
                    Value half = builder.compute(Opcode.SHR, now.get(0), builder.integer(1));
                    Value bits = builder.add(now.get(1), builder.convert(active, I32));
                    return new KernelBuilder.Round(List.of(half, bits), active);
                  });
          builder.store(data, offset, last.get(1));
        });
    int[] values = IntStream.range(0, LENGTH).toArray();
    run((Object) values);
    assertArrayEquals(
        IntStream.range(0, LENGTH).map(i -> 32 - Integer.numberOfLeadingZeros(i)).toArray(),
        values);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void patchCallsItsRoutineForRareLanes(boolean lanes) {
    int data = builder.buffer(F32);
    forEachPosition(
        builder,
        lanes,
        offset -> {
          Value x = builder.load(data, offset);
          Value rare = builder.compute(Opcode.GT, x, builder.real(F32, 1500));
          Value usual = builder.compute(Opcode.NEG, x);
          builder.store(
              data, offset, builder.patch(rare, usual, Math::pow, x, builder.real(F64, 0.3)));
        });
    float[] values = new float[LENGTH];
    float[] expected = new float[LENGTH];
    for (int i = 0; i < LENGTH; i++) {
      values[i] = i;
      expected[i] = i > 1500 ? (float) Math.pow(i, 0.3) : -values[i];
    }
    run((Object) values);
    assertArrayEquals(expected, values);
  }

  @ParameterizedTest
  @EnumSource(LaneType.class)
  void compressKeepsOrder(LaneType type) {
    int target = builder.buffer(type);
    int source = builder.buffer(type);
    int mask = builder.buffer(BOOL);
    Value kept =
        builder.compress(
            target, source, builder.integer(3), mask, builder.integer(5), builder.integer(90));
    builder.store(builder.buffer(I32), zero, kept);
    Random random = new Random(2);
    Object from = PlainJava.array(type, 100, random);
    Object to = PlainJava.array(type, 90, random);
    boolean[] keep = (boolean[]) PlainJava.array(BOOL, 100, random);
    int[] count = {-1};
    run(to, from, keep, count);
    assertEquals(
        IntStream.range(0, 90)
            .filter(i -> keep[5 + i])
            .mapToObj(i -> Array.get(from, 3 + i))
            .toList(),
        IntStream.range(0, count[0]).mapToObj(i -> Array.get(to, i)).toList());
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 37, 64, 65, 200})
  void prefixSumAddsEachGroupByHalves(int count) {
    builder.prefixSum(
        builder.buffer(F64), zero, builder.buffer(F64), builder.integer(3), builder.integer(count));
    double[] values = new Random(4).doubles(count + 3).toArray();
    double[] sums = new double[count];
    run(sums, values);
    assertArrayEquals(
        IntStream.range(0, count)
            .mapToDouble(i -> sumByHalves(values, 3 + i / 64 * 64, 64, i % 64))
            .toArray(),
        sums);
  }

  @ParameterizedTest
  @CsvSource({"1, -1", "1, 3", "4, 1", "2, -2", "20, 1"})
  void copyTakesEachWayInTurn(int ways, int step) {
    int count = 37;
    int target = builder.buffer(I32);
    int source = builder.buffer(I32);
    builder.add(
        new Instruction.Copy(
            target,
            zero,
            source,
            builder.integer(100),
            builder.integer(5),
            builder.integer(count),
            ways,
            step));
    int[] copied = new int[ways * count];
    run(copied, IntStream.range(0, 400).toArray());
    assertArrayEquals(
        IntStream.range(0, copied.length).map(i -> 100 + i % ways * 5 + i / ways * step).toArray(),
        copied);
  }

  private static double sumByHalves(double[] values, int start, int size, int place) {
    int half = size / 2;
    if (half == 0) {
      return values[start];
    }
    double first = sumByHalves(values, start, half, Math.min(place, half - 1));
    return place < half ? first : first + sumByHalves(values, start + half, half, place - half);
  }

  @Test
  void whenAndEmptyLanesSkipTheirBodies() {
    int out = builder.buffer(I32);
    builder.each(
        zero,
        builder.integer(4),
        i ->
            builder.when(
                builder.compute(Opcode.NE, i, builder.integer(2)), () -> builder.store(out, i, i)));
    builder.lanes(
        zero, false, () -> builder.store(out, zero, builder.loadUniform(out, builder.integer(99))));
    int[] values = {9, 9, 9, 9};
    run((Object) values);
    assertArrayEquals(new int[] {0, 1, 9, 3}, values);
  }

  /** Adds 1, 2 and so on up to {@code terms}, then a scalar, to a given number of ints. */
  private Code addingKernel(int terms) {
    int data = builder.buffer(I32);
    Value count = builder.parameter(I32, 0, 100);
    Value addend = builder.parameter(I32, 0, 9);
    builder.lanes(
        count,
        false,
        () -> {
          Value sum = builder.load(data, zero);
          for (int term = 1; term <= terms; term++) {
            sum = builder.add(sum, term);
          }
          builder.store(data, zero, builder.add(sum, addend));
        });
    return code(builder);
  }

  private static void checkSum(Code code, int terms, int length, int addend) {
    int[] values = new int[length + 1];
    code.run(new Object[] {values}, new long[] {length, addend});
    int[] expected = new int[length + 1];
    Arrays.fill(expected, 0, length, terms * (terms + 1) / 2 + addend);
    assertArrayEquals(expected, values);
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 500})
  void broadcastsFollowTheirValuesAndLengths(int terms) {
    Code code = addingKernel(terms);
    for (int length : new int[] {3, 100, LENGTH, 0, 7}) {
      checkSum(code, terms, length, 77);
      checkSum(code, terms, length, length);
      checkSum(code, terms, length, 77);
    }
  }

  @Test
  void manyThreadsShareOneCode() throws Exception {
    Code code = addingKernel(5);
    List<Future<?>> calls = new ArrayList<>();
    try (var virtual = Executors.newVirtualThreadPerTaskExecutor();
        var platform = Executors.newFixedThreadPool(64)) {
      for (int i = 0; i < 10_000; i++) {
        int addend = i;
        calls.add(virtual.submit(() -> checkSum(code, 5, addend % LENGTH, addend)));
        calls.add(platform.submit(() -> checkSum(code, 5, addend % LENGTH, -addend)));
      }
    }
    for (Future<?> call : calls) {
      call.get();
    }
  }

  @Test
  void warmCallsAllocateNothing() {
    Code code = addingKernel(5);
    Object[] buffers = {new int[LENGTH]};
    long[] scalars = {LENGTH, 1};
    code.run(buffers, scalars);
    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    long before = threads.getCurrentThreadAllocatedBytes();
    for (int call = 0; call < 5000; call++) {
      code.run(buffers, scalars);
    }
    assertTrue(threads.getCurrentThreadAllocatedBytes() - before < 5000);
  }
}
