package dev.tvec.usage;

import static dev.tvec.usage.Expect.faults;
import static dev.tvec.usage.Expect.holds;
import static dev.tvec.usage.Expect.lazily;
import static dev.tvec.usage.Expect.mentions;
import static dev.tvec.usage.Expect.refuses;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tvec.Compiled;
import dev.tvec.Engine;
import dev.tvec.F32;
import dev.tvec.F64;
import dev.tvec.I32;
import dev.tvec.I64;
import dev.tvec.Nesting;
import dev.tvec.TVecs;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class CompileTest {
  private record Two(F64 a, F64 b) {}

  private final AtomicInteger traces = new AtomicInteger();

  private <A, R> Compiled<A, R> counted(Function<A, R> function) {
    return TVecs.compile(
        argument -> {
          traces.incrementAndGet();
          return function.apply(argument);
        });
  }

  @Test
  void tracesOnceForEachRankAndKindOfShape() {
    Compiled<F64, F64> sum = counted(x -> x.mul(2).addReduce());
    for (int length : Expect.LENGTHS) {
      holds(sum.apply(F64.constant(1, length)), 2 * length);
    }
    holds(sum.apply(lazily(F64.of(1, 2))), 6);
    assertEquals(1, traces.get());
    holds(sum.apply(F64.identity(3)), 6);
    holds(sum.apply(F64.nested(new double[][] {{1}, {2, 3}})), 2, 10);
    holds(sum.apply(F64.nested(new double[][] {{}, {4}, {5}})), 0, 8, 10);
    holds(sum.apply(F64.of(1, 2, 3).applyNesting(Nesting.byKey(I32.of(1, 0, 1), 2))), 4, 8);
    assertEquals(4, traces.get());
  }

  @Test
  void lazySizesLeaveItFreeOfLengths() {
    Compiled<F64, F64> f =
        counted(x -> x.reverse().add(x.indexAlong(0).toF64()).div(x.size(0).toF64()));
    holds(f.apply(F64.of(2, 4)), 2, 1.5);
    holds(f.apply(F64.of(4, 8, 12, 16)), 4, 3.25, 2.5, 1.75);
    assertEquals(1, traces.get());
  }

  @Test
  void aLengthThatWasAskedForTracesAgain() {
    Compiled<Two, F64> f = counted(two -> two.b().add(two.a().concat(two.a()).length()));
    holds(f.apply(new Two(F64.of(0), F64.of(1))), 3);
    holds(f.apply(new Two(F64.of(0), F64.of(1, 2))), 3, 4);
    assertEquals(1, traces.get());
    holds(f.apply(new Two(F64.of(0, 0), F64.of(1))), 5);
    holds(f.apply(new Two(F64.of(9), F64.of(1))), 3);
    assertEquals(2, traces.get());
  }

  @Test
  void onlyTheLatestLengthsAreKept() {
    Compiled<F64, I64> f = counted(x -> I64.constant(x.length()));
    for (int length = 0; length <= 64; length++) {
      assertEquals(length, f.apply(F64.constant(0, length)).item());
    }
    holds(f.apply(F64.constant(0, 1)), 1);
    assertEquals(65, traces.get());
    holds(f.apply(F64.constant(0, 0)), 0);
    assertEquals(66, traces.get());
  }

  @Test
  void composesInsideOtherTraces() {
    Compiled<F64, F64> mean = TVecs.compile(x -> x.addReduce().div(x.length()));
    Compiled<F64, F64> centred = counted(x -> x.sub(mean.apply(x)));
    holds(centred.apply(F64.of(1, 3)), -1, 1);
    holds(centred.apply(F64.of(1, 2, 6)), -2, -1, 3);
    assertEquals(2, traces.get());
    Compiled<F64, F64> eightfold = TVecs.compile(x -> TVecs.loop(3, x, (_, y) -> y.add(y)));
    holds(eightfold.apply(eightfold.apply(F64.of(1, 2))), 64, 128);
    holds(TVecs.loop(2, F64.of(1, 2), (_, x) -> eightfold.apply(x)), 64, 128);
    holds(TVecs.map(eightfold, F64.of(1, 2)), 8, 16);
  }

  @Test
  void aLoopInsideUsesEachCallsCapturedValues() {
    Compiled<Two, F64> f =
        TVecs.compile(
            two -> TVecs.loop(2, two.a(), (_, x) -> x.shiftPermute(1).add(two.b().addReduce())));
    holds(f.apply(new Two(F64.of(1, 2, 3), F64.of(10))), 23, 20, 10);
    holds(f.apply(new Two(F64.of(1, 2), F64.of(1, 2))), 6, 3);
  }

  @Test
  void nestingsPassThrough() {
    Compiled<Two, F64> f = TVecs.compile(two -> two.a().pack(two.b().gt(0)));
    F64 a = F64.nested(new double[][] {{1, 2}, {3, 4, 5}});
    holds(f.apply(new Two(a, a.rem(2))).addReduce(), 1, 8);
    holds(f.apply(new Two(a, F64.nested(new double[][] {{0, 1}, {0, 1, 0}}))).addReduce(), 2, 4);
    faults(
        IllegalArgumentException.class,
        f.apply(new Two(a, F64.nested(new double[][] {{1, 1, 1}, {1, 1}}))),
        "nestings must be equal");
  }

  @Test
  void mistakesComeWhenTheyWouldWithoutIt() {
    Compiled<Two, F64> add = TVecs.compile(two -> two.a().add(two.b()));
    Compiled<I32, I32> inverse = TVecs.compile(x -> x.rdiv(12));
    for (int call = 0; call < 4; call++) {
      refuses(() -> add.apply(new Two(F64.of(1, 2), F64.of(1, 2, 3))), "[2]", "[3]");
      faults(ArithmeticException.class, inverse.apply(I32.of(3, 0)), "position 1", "CompileTest");
      holds(inverse.apply(I32.of(3, 4)), 4, 3);
    }
  }

  @Test
  void aLongFunctionOnSmallVectorsBehavesAlikeOnEveryCall() {
    I32 offset = I32.of(1, 2).addReduce().eval();
    Compiled<I32, Two> f =
        TVecs.compile(
            x -> {
              I32 sum = offset;
              for (int i = 0; i < 30; i++) {
                sum = sum.add(x);
              }
              return new Two(sum.toF64(), x.rdiv(60).toF64());
            });
    int[] data = {0, 0};
    double[] into = new double[2];
    for (int call = 1; call < 7; call++) {
      data[0] = call;
      data[1] = 4;
      f.apply(I32.wrap(data)).b().copyOut(into);
      assertArrayEquals(new double[] {60.0 / call, 15}, into);
      Two faulty = f.apply(I32.of(call, 0));
      holds(faulty.a(), 3 + 30 * call, 3);
      faults(ArithmeticException.class, faulty.b(), "position 1");
    }
    try (Engine other = Engine.builder().build()) {
      holds(other.call(() -> f.apply(I32.of(1, 2))).a(), 33, 63);
      assertTrue(other.stats().kernelsRun() > 0);
    }
  }

  @Test
  void aToleranceIsPartOfTheSignature() {
    Compiled<F32, F32> exp = TVecs.compile(F32::exp);
    F32 x = I32.index(999).toF32().div(77);
    for (F32 each : List.of(x, x.withUlps(1000), x.withUlps(1), x)) {
      assertArrayEquals(each.exp().log().copyOut(), exp.apply(each).log().copyOut());
    }
  }

  @Test
  void threadsShareOneTrace() {
    Compiled<I64, I64> sum = counted(x -> x.mul(2).addReduce());
    IntStream.range(0, 400)
        .parallel()
        .forEach(
            n -> assertEquals(n / 8 * (n / 8 - 1L), sum.apply(I64.index(n / 8).eval()).item()));
    assertEquals(1, traces.get());
  }

  @Test
  void aTracedValueHasNoValue() {
    Compiled<F64, F64> peeks = TVecs.compile(x -> x.add(x.addReduce().item()));
    mentions(assertThrows(IllegalStateException.class, () -> peeks.apply(F64.of(1))), "compile");
    Compiled<F64, F64> counts = TVecs.compile(x -> x.add(x.pack(x.gt(0)).length()));
    mentions(
        assertThrows(IllegalStateException.class, () -> counts.apply(F64.of(1))), "size(axis)");
  }

  @Test
  void aValueThatEscapesIsRefusedEverywhere() {
    List<F64> leaked = new ArrayList<>();
    Function<F64, F64> leaks =
        x -> {
          leaked.add(x.add(1));
          return x;
        };
    holds(TVecs.compile(leaks).apply(F64.of(1)), 1);
    holds(TVecs.map(leaks, F64.of(1)), 1);
    holds(TVecs.loop(2, F64.of(1), (_, x) -> leaks.apply(x)), 1);
    for (F64 escaped : leaked) {
      mentions(assertThrows(IllegalStateException.class, escaped::copyOut), "return");
      mentions(
          assertThrows(
              IllegalStateException.class,
              () -> TVecs.loop(2, F64.of(1), (_, x) -> x.add(escaped))),
          "escaped",
          "return it");
    }
  }

  @Test
  void everShorterValuesBetweenLoopsKeepTheirOwnLengths() {
    int length = 100_000;
    int stages = 6;
    int left = length - stages * 5_000;
    Compiled<I32, I64> function =
        TVecs.compile(
            (I32 at) -> {
              I64 rest = I64.index(length).add(at.addReduce().mul(0).toI64());
              for (int stage = 0; stage < stages; stage++) {
                I64 ends =
                    TVecs.loop(
                        2, rest.maxReduce().broadcastTo(2), (_, pair) -> pair.reverse().add(1));
                rest = rest.slice(0, 5_000, rest.length()).add(ends.maxReduce());
              }
              return rest.gather(at)
                  .add(
                      TVecs.loop(
                              2,
                              rest.minReduce().broadcastTo(2),
                              (_, pair) -> pair.reverse().mul(0))
                          .addReduce());
            });
    long greatest = length - 1L;
    for (int stage = 0; stage < stages; stage++) {
      greatest += greatest + 2;
    }
    for (int call = 0; call < 3; call++) {
      assertArrayEquals(
          new long[] {greatest - left + 1, greatest},
          function.apply(I32.of(0, left - 1)).copyOut());
      assertThrows(
          IndexOutOfBoundsException.class, () -> function.apply(I32.of(0, left)).copyOut());
    }
  }
}
