package dev.tvec.usage;

import static dev.tvec.usage.Expect.faults;
import static dev.tvec.usage.Expect.holds;
import static dev.tvec.usage.Expect.kernels;
import static dev.tvec.usage.Expect.lazily;
import static dev.tvec.usage.Expect.mentions;
import static dev.tvec.usage.Expect.numbers;
import static dev.tvec.usage.Expect.refuses;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.tvec.F32;
import dev.tvec.F64;
import dev.tvec.I32;
import dev.tvec.I64;
import dev.tvec.TVecs;
import java.lang.module.ModuleFinder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BinaryOperator;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MapTest {
  private record Complex(F64 re, F64 im) {}

  private record Both<A, B>(A first, B second) {}

  private record Labelled(String label, F32 values) {}

  private record Affine(I64 scale, I64 shift) {}

  @Test
  void argumentsBroadcastAndTheFunctionRunsOnce() {
    AtomicInteger calls = new AtomicInteger();
    F32 result =
        TVecs.map(
            (F32 a, I32 b, F32 c) -> {
              calls.incrementAndGet();
              assertEquals(0, a.rank());
              return a.mul(b.toF32()).add(c);
            },
            F32.of(1, 2).expand(1),
            I32.of(10, 20, 30),
            F32.constant(1));
    holds(result, 11, 21, 31, 21, 41, 61);
    assertArrayEquals(new long[] {2, 3}, result.dims());
    assertEquals(1, calls.get());
    refuses(() -> TVecs.map(F32::add, F32.of(1, 2), F32.of(1, 2, 3)).copyOut(), "[2]", "[3]");
  }

  @Test
  void recordsNestAndMayBeGeneric() {
    Both<Complex, I32> result =
        TVecs.map(
            (Both<F64, Complex> in) ->
                new Both<>(
                    new Complex(in.second().im().mul(in.first()), in.second().re()),
                    I32.constant(7)),
            new Both<>(F64.of(2, 3), new Complex(F64.of(1, 2), F64.of(5, 6))));
    holds(result.first().re(), 10, 18);
    holds(result.first().im(), 1, 2);
    holds(result.second(), 7, 7);
  }

  @Test
  void whatIsNotAVectorIsNamed() {
    refuses(() -> TVecs.map(Labelled::values, new Labelled("a", F32.of(1))), "label", "String");
    refuses(() -> TVecs.map((F32 x) -> x.add(F32.of(1, 2)), F32.of(1, 2)), "rank-0", "[2]");
    mentions(
        assertThrows(
            NullPointerException.class, () -> TVecs.map(Complex::re, new Complex(F64.of(1), null))),
        "component im");
  }

  @Test
  void keepsANestingAndWaitsForALength() {
    holds(
        TVecs.map((I32 x) -> x.mul(x), I32.nested(new int[][] {{1, 2}, {}, {3}})).addReduce(),
        5,
        0,
        9);
    I32 table = lazily(I32.of(5, 6, 7));
    holds(
        TVecs.map((I32 i) -> table.gather(i, I32.constant(-1)), lazily(I32.of(2, 9, 0))), 7, -1, 5);
  }

  @Test
  void aFaultNamesTheElement() {
    faults(
        ArithmeticException.class, TVecs.map((I32 x) -> x.rdiv(6), I32.of(1, 2, 0)), "position 2");
  }

  @Test
  void aScalarLoopBecomesALoopOfEachElement() {
    I32 steps =
        TVecs.map(
            (I64 start) ->
                TVecs.loopWhile(
                        new Both<>(start, I32.constant(0)),
                        s -> s.first().ne(1),
                        s -> {
                          I64 n = s.first();
                          I64 next = n.and(1).eq(0).select(n.div(2), n.mul(3).add(1));
                          return new Both<>(next, s.second().add(1));
                        })
                    .second(),
            I64.of(1, 6, 7, 27));
    assertEquals(1, kernels(steps::eval));
    holds(steps, 0, 8, 16, 111);
  }

  @Test
  void anElementMayWorkOnWholeVectors() {
    I32 sorted = I32.of(1, 3, 5, 7);
    holds(TVecs.map((I32 x) -> sorted.lt(x).count(), I32.of(4, 0, 9, 2).reshape(2, 2)), 2, 0, 4, 1);
    holds(TVecs.map((I32 x) -> sorted.pack(sorted.lt(x)).addReduce(), I32.of(4, 0, 9)), 4, 0, 16);
    holds(TVecs.map((I32 x) -> sorted.lt(x).count(), I32.of()));
  }

  @Test
  void recordsReduceAndScanInOrder() {
    int length = 20_011;
    int[] scales = numbers(length, 0, 50);
    int[] shifts = numbers(length, -9, 9);
    long[] expected = new long[length];
    long value = 0;
    for (int i = 0; i < length; i++) {
      value = value * (2L * scales[i] + 1) + shifts[i];
      expected[i] = value;
    }
    Affine steps = new Affine(I32.of(scales).toI64().mul(2).add(1), I32.of(shifts).toI64());
    Affine identity = new Affine(I64.constant(1), I64.constant(0));
    BinaryOperator<Affine> compose =
        (f, g) -> new Affine(f.scale().mul(g.scale()), f.shift().mul(g.scale()).add(g.shift()));
    assertArrayEquals(expected, TVecs.scan(steps, identity, compose).shift().copyOut());
    assertEquals(value, TVecs.reduce(steps, identity, compose).shift().item());
  }

  @Test
  void evalAllFusesAndLetsGoOfWrappedMemory() {
    float[] data = {1, 2, 3};
    F32 doubled = F32.wrap(data).mul(2);
    F32 sum = doubled.addReduce();
    assertEquals(1, kernels(() -> TVecs.evalAll(doubled, sum)));
    data[0] = 100;
    holds(doubled, 2, 4, 6);
    holds(sum, 12);
  }

  @Test
  void aNamedModuleMustOpenItsRecords(@TempDir Path folder) throws Exception {
    Object hidden = recordInModule(folder.resolve("closed"), "");
    refuses(() -> TVecs.map(x -> x, hidden), "opens shapes", "geometry");
    Object open = recordInModule(folder.resolve("open"), "opens shapes;");
    assertEquals("Box[content=F32[2]]", TVecs.map(x -> x, open).toString());
  }

  private static Object recordInModule(Path folder, String opens) throws Exception {
    Files.createDirectories(folder);
    Path module =
        Files.writeString(
            folder.resolve("module-info.java"), "module geometry { exports shapes; " + opens + "}");
    Path source =
        Files.writeString(
            folder.resolve("Boxes.java"),
            """
            package shapes;
            public class Boxes {
              private record Box(Object content) {}
              public static Object of(Object content) { return new Box(content); }
            }
            """);
    Path classes = folder.resolve("classes");
    assertEquals(
        0,
        ToolProvider.getSystemJavaCompiler()
            .run(null, null, null, "-d", "" + classes, "" + module, "" + source));
    ModuleLayer boot = ModuleLayer.boot();
    return boot.defineModulesWithOneLoader(
            boot.configuration()
                .resolve(ModuleFinder.of(classes), ModuleFinder.of(), Set.of("geometry")),
            null)
        .findLoader("geometry")
        .loadClass("shapes.Boxes")
        .getMethod("of", Object.class)
        .invoke(null, F32.of(1, 2));
  }
}
