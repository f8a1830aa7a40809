package dev.tvec.usage;

import static dev.tvec.usage.Expect.holdsEach;
import static dev.tvec.usage.Expect.numbers;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import dev.tvec.Bool;
import dev.tvec.Border;
import dev.tvec.F32;
import dev.tvec.I32;
import dev.tvec.Nesting;
import dev.tvec.TVec;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntBinaryOperator;
import java.util.function.IntFunction;
import java.util.function.IntUnaryOperator;
import java.util.function.ToIntFunction;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Each operator's meaning per segment and per key, against the same work done group by group. */
class GroupsTest {
  /** A vector, and the flat positions of each of its groups' elements. */
  record Case(String name, int[] values, Nesting nesting, int[][] groups) {
    I32 vector() {
      return I32.wrap(values).applyNesting(nesting);
    }

    int[] group(int number) {
      return Arrays.stream(groups[number]).map(at -> values[at]).toArray();
    }

    void reduces(TVec<?> actual, ToIntFunction<int[]> expected) {
      holdsEach(actual, groups.length, number -> expected.applyAsInt(group(number)));
    }

    void maps(TVec<?> actual, UnaryOperator<int[]> expected) {
      int[] all = new int[values.length];
      for (int number = 0; number < groups.length; number++) {
        int[] result = expected.apply(group(number));
        for (int i = 0; i < result.length; i++) {
          all[groups[number][i]] = result[i];
        }
      }
      assertArrayEquals(all, actual.toI32().copyOut());
    }

    @Override
    public String toString() {
      return name;
    }
  }

  private static Case segments(String name, int... lengths) {
    int[][] groups = new int[lengths.length][];
    int total = 0;
    for (int s = 0; s < lengths.length; s++) {
      groups[s] = IntStream.range(total, total + lengths[s]).toArray();
      total += lengths[s];
    }
    return new Case(name, numbers(total, -50, 50), Nesting.ofLengths(I32.of(lengths)), groups);
  }

  private static Case keys(int length, int count) {
    int[] keys = numbers(length, 0, Math.max(count, 1));
    int[][] groups = new int[count][];
    Arrays.setAll(groups, key -> IntStream.range(0, length).filter(i -> keys[i] == key).toArray());
    Nesting nesting = Nesting.byKey(I32.of(keys), count);
    return new Case(length + " in " + count + " keys", numbers(length, -50, 50), nesting, groups);
  }

  static List<Case> cases() {
    return List.of(
        segments("no segments"),
        segments("only empty", 0, 0, 0),
        segments("one element", 1),
        segments("around a vector", 0, 15, 16, 0, 17, 1, 2, 0),
        segments("around a block", 4095, 1, 0, 4097, 3, 4096),
        segments("many short", numbers(5000, 0, 4)),
        keys(0, 0),
        keys(0, 3),
        keys(40, 64),
        keys(9001, 5));
  }

  private static int[] each(int[] group, IntUnaryOperator element) {
    return IntStream.range(0, group.length).map(element).toArray();
  }

  private static int[] running(int[] group, IntBinaryOperator op) {
    Arrays.parallelPrefix(group, op);
    return group;
  }

  @ParameterizedTest
  @MethodSource("cases")
  void reductions(Case c) {
    I32 v = c.vector();
    c.reduces(v.nesting().lengths(), g -> g.length);
    c.reduces(v.addReduce(), g -> Arrays.stream(g).sum());
    c.reduces(v.toF64().dot(v.toF64()), g -> Arrays.stream(g).map(x -> x * x).sum());
    c.reduces(v.minReduce(), g -> Arrays.stream(g).min().orElse(Integer.MAX_VALUE));
    c.reduces(v.gt(0).count(), g -> (int) Arrays.stream(g).filter(x -> x > 0).count());
    c.reduces(v.gt(-40).all(), g -> Arrays.stream(g).allMatch(x -> x > -40) ? 1 : 0);
    c.reduces(
        v.toF32().maxIndex(),
        g -> Arrays.stream(g).boxed().toList().indexOf(Arrays.stream(g).max().orElse(0)));
    c.reduces(
        v.reduce(v.scalar(0), (a, b) -> a.ne(0).select(a, b)),
        g -> Arrays.stream(g).filter(x -> x != 0).findFirst().orElse(0));
  }

  @ParameterizedTest
  @MethodSource("cases")
  void scans(Case c) {
    I32 v = c.vector();
    c.maps(v.addScan(), g -> running(g, Integer::sum));
    c.maps(v.addScanExclusive().add(v), g -> running(g, Integer::sum));
    c.maps(v.toF32().maxScan(), g -> running(g, Math::max));
    c.maps(
        v.scan(v.scalar(0), (a, b) -> b.ne(0).select(b, a)),
        g -> running(g, (a, b) -> b != 0 ? b : a));
    c.maps(v.segmentIndex(), g -> each(g, i -> i));
    c.maps(
        v.sub(v.maxReduce().distribute(c.nesting())),
        g -> {
          int most = Arrays.stream(g).max().orElse(0);
          return each(g, i -> g[i] - most);
        });
  }

  @ParameterizedTest
  @MethodSource("cases")
  void permutations(Case c) {
    I32 v = c.vector();
    c.maps(v.reverse(), g -> each(g, i -> g[g.length - 1 - i]));
    c.maps(v.sort(), g -> Arrays.stream(g).sorted().toArray());
    c.maps(v.gatherWithin(v.sortIndex()), g -> Arrays.stream(g).sorted().toArray());
    for (Border border : Border.values()) {
      for (long offset : new long[] {-2, 1, 1L << 60}) {
        c.maps(
            v.shiftPermute(border, offset),
            g ->
                each(
                    g,
                    i -> {
                      int at = PermutationTest.source(border, i + offset, g.length);
                      return at < 0 ? 0 : g[at];
                    }));
      }
    }
  }

  @ParameterizedTest
  @MethodSource("cases")
  void packingAndSplitting(Case c) {
    I32 v = c.vector();
    Bool odd = v.and(1).eq(1);
    I32 packed = v.pack(odd);
    assertArrayEquals(
        Arrays.stream(c.values()).filter(x -> x % 2 != 0).toArray(), packed.copyOut());
    c.reduces(packed.addReduce(), g -> Arrays.stream(g).filter(x -> x % 2 != 0).sum());
    c.maps(
        packed.unpack(odd, v.scalar(0)).addScan(),
        g -> running(each(g, i -> g[i] * (g[i] & 1)), Integer::sum));

    I32 split = v.split(odd);
    IntFunction<IntStream> half = h -> Arrays.stream(c.group(h / 2)).filter(x -> (x & 1) != h % 2);
    int halves = 2 * c.groups().length;
    holdsEach(split.nesting().lengths(), halves, h -> (int) half.apply(h).count());
    I32 together = c.name().endsWith("keys") ? split.group() : split;
    assertArrayEquals(IntStream.range(0, halves).flatMap(half).toArray(), together.copyOut());
  }

  @Test
  void sumsOfRowsReadAViewWithABorder() {
    I32 rolled = I32.index(6).eval().reshape(2, 3).shiftPermute(Border.WRAP, 0, 1);
    Expect.holds(rolled.addReduce(1, Nesting.byKey(I32.of(0, 0, 1), 2)), 3, 0, 9, 3);
  }

  @Test
  void aClampedShiftPassesOverAnEmptyFirstSegment() {
    Expect.holds(F32.nested(new float[][] {{}, {5}}).shiftPermute(Border.CLAMP, 2), 5);
  }
}
