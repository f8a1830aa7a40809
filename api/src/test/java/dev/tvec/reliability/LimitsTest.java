package dev.tvec.reliability;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tvec.Bool;
import dev.tvec.Border;
import dev.tvec.Engine;
import dev.tvec.F32;
import dev.tvec.F64;
import dev.tvec.I16;
import dev.tvec.I32;
import dev.tvec.I64;
import dev.tvec.I8;
import dev.tvec.Nesting;
import dev.tvec.Rng;
import dev.tvec.TVecs;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.reflect.Array;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;

/** Up to each limit the answer is right. Past it, the refusal names it and loses nothing. */
class LimitsTest {
  private static void refused(Class<? extends Throwable> kind, String cause, Executable call) {
    String message = assertThrows(kind, call).getMessage();
    assertTrue(message != null && message.contains(cause), message);
  }

  private static void refused(String cause, Executable call) {
    refused(IllegalArgumentException.class, cause, call);
  }

  @Test
  void rank() {
    I32 eight = I32.index(256).reshape(2, 2, 2, 2, 2, 2, 2, 2);
    assertEquals(128, eight.transpose().copyOut()[1]);
    refused("limit is 8", () -> eight.expand(0));
    refused("limit is 8", () -> F32.constant(1, 1, 1, 1, 1, 1, 1, 1, 1, 1));
  }

  @Test
  void length() {
    long most = 1L << 56;
    I64 longest = I64.index(most);
    assertArrayEquals(new long[] {most}, longest.add(1).slice(most - 1, most).copyOut());
    refused("2^56", () -> I64.index(most + 1));
    refused("2^56", () -> longest.concat(longest));
    refused("2^56", () -> F32.constant(1, 1L << 32, 1L << 32));
    refused("2^56", () -> longest.expand(1).add(longest));
    refused("2^56", () -> I32.index(4).reshape(1L << 62, 4, 4));
    refused("I64.index", () -> I32.index(1L << 32));
    refused(
        RuntimeException.class, "MemorySegment", () -> I8.constant((byte) 1, 1L << 31).copyOut());
  }

  @Test
  void nestingDepth() {
    I32 x = I32.nested(new int[][] {{1, 2}, {3}});
    for (int depth = 1; depth < 500; depth++) {
      x = x.nest(Nesting.ofLengths(I32.of(0, 2)));
    }
    for (int depth = 0; depth < 500; depth++) {
      x = x.addReduce();
    }
    assertArrayEquals(new int[] {0, 6}, x.copyOut());
  }

  private static I64 chain(I64 start, int operators) {
    I64 x = start;
    for (int i = 0; i < operators / 2; i++) {
      x = x.mul(3).xor(i);
    }
    return x;
  }

  private static long chain(long start, int operators) {
    long x = start;
    for (int i = 0; i < operators / 2; i++) {
      x = x * 3 ^ i;
    }
    return x;
  }

  @Test
  void longChainsOfOperatorsNeedNoDeepStack() {
    int size = 20_000;
    long[] expected = {chain(1, size), chain(2, size)};
    I64 input = I64.of(1, 2);
    assertArrayEquals(expected, chain(input, size).copyOut());
    assertArrayEquals(expected, TVecs.compile((I64 x) -> chain(x, size)).apply(input).copyOut());
    assertArrayEquals(expected, TVecs.map((I64 x) -> chain(x, size), input).copyOut());
    assertEquals(
        chain(expected[1], size), TVecs.loop(2, input, (_, x) -> chain(x, size)).copyOut()[1]);
    try (Arena arena = Arena.ofConfined()) {
      I64 confined = I64.wrap(arena.allocateFrom(ValueLayout.JAVA_LONG, 1, 2));
      assertArrayEquals(expected, chain(confined, size).copyOut());
    }
  }

  @Test
  void longChainsOfViewsNeedNoDeepStack() {
    Function<I32, I32> turn =
        TVecs.compile(
            x ->
                Stream.iterate(x, y -> y.shiftPermute(Border.WRAP, 1).reverse().reverse())
                    .skip(3001)
                    .findFirst()
                    .orElseThrow());
    assertArrayEquals(new int[] {2, 3, 1}, turn.apply(I32.of(1, 2, 3)).copyOut());
  }

  @Test
  void theMemoryLimit() {
    try (Engine engine = Engine.builder().memoryLimit(1 << 20).build()) {
      I64 large = I64.index(1 << 20).reverse();
      I64 least = large.sort().slice(0, 1);
      refused(RuntimeException.class, "memory limit", () -> engine.run(least::item));
      assertEquals(0, least.item());
      assertEquals((1 << 20) - 1, engine.call(large::maxReduce).item());
    }
    refused(RuntimeException.class, "limit", () -> F64.constant(1, 1L << 45).sort().eval());
  }

  @Test
  void aClosedArena() {
    for (Arena arena : List.of(Arena.ofConfined(), Arena.ofShared())) {
      MemorySegment memory = arena.allocate(JAVA_INT, 100_000);
      I32 lazy = I32.wrap(memory).add(1);
      I32 evaluated = I32.wrap(memory).add(2).eval();
      arena.close();
      refused(IllegalStateException.class, "closed", lazy::copyOut);
      refused(IllegalStateException.class, "closed", () -> I32.wrap(memory).copyOut());
      refused(IllegalStateException.class, "closed", () -> evaluated.copyOut(memory));
      assertEquals(200_000, evaluated.addReduce().item());
    }
  }

  @Test
  void aWrongDestinationIsLeftAsItWas() {
    I32 x = I32.of(1, 2, 3).add(1);
    int[] three = {7, 7, 7};
    int[] four = {7, 7, 7, 7};
    refused("read-only", () -> x.copyOut(MemorySegment.ofArray(three).asReadOnly()));
    refused("4", () -> x.copyOut(four));
    refused("4", () -> x.copyOut(MemorySegment.ofArray(four)));
    refused("13", () -> x.copyOut(MemorySegment.ofArray(new byte[13])));
    refused("3", () -> x.pack(x.gt(2)).copyOut(three));
    assertArrayEquals(new int[] {7, 7, 7}, three);
    assertArrayEquals(new int[] {7, 7, 7, 7}, four);
    assertArrayEquals(new int[] {2, 3, 4}, x.copyOut());
  }

  /** Calls every public method with null for each parameter that is an object. */
  @Test
  void nullIsRefusedByName() throws IllegalAccessException {
    List<String> unclear = new ArrayList<>();
    for (Object receiver :
        List.of(
            F32.of(1),
            F64.of(1),
            I8.of((byte) 1),
            I16.of((short) 1),
            I32.of(1),
            I64.of(1),
            Bool.of(true),
            new Rng(1),
            Nesting.class,
            TVecs.class)) {
      Class<?> owner = receiver instanceof Class<?> type ? type : receiver.getClass();
      for (Method method : owner.getMethods()) {
        Object[] arguments =
            Arrays.stream(method.getParameterTypes())
                .map(type -> Array.get(Array.newInstance(type, 1), 0))
                .toArray();
        if (Arrays.asList(arguments).contains(null)
            && !method.getName().equals("equals")
            && (receiver != owner || Modifier.isStatic(method.getModifiers()))) {
          try {
            method.invoke(receiver, arguments);
            unclear.add(method + " accepted it");
          } catch (InvocationTargetException thrown) {
            if (!String.valueOf(thrown.getCause().getMessage())
                .startsWith(method.getName() + ": ")) {
              unclear.add(method + " threw " + thrown.getCause());
            }
          }
        }
      }
    }
    assertEquals("", String.join("\n", unclear));
  }
}
