package dev.tvec.compatibility;

import dev.tvec.Compiled;
import dev.tvec.I32;
import dev.tvec.I64;
import dev.tvec.Num;
import dev.tvec.Rng;
import dev.tvec.TVec;
import dev.tvec.TVecs;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Programs whose random numbers are pinned. They add only exact arithmetic to their draws. A
 * program that a release has recorded must stay as it is; new ones may join it.
 */
final class PinnedStreams {
  private static final long SEED = -0x1234_5678_9ABCL;

  /** Several of the generator's groups of positions, and part of one more. */
  private static final long LENGTH = 777;

  private PinnedStreams() {}

  static Map<String, Supplier<TVec<?>>> all() {
    Map<String, Supplier<TVec<?>>> all = new LinkedHashMap<>();
    new Kind<>(Rng::uniformF32, I32::toF32).addTo(all, "uniformF32");
    new Kind<>(Rng::uniformF64, I32::toF64).addTo(all, "uniformF64");
    new Kind<>(Rng::normalF32, I32::toF32).addTo(all, "normalF32");
    new Kind<>(Rng::normalF64, I32::toF64).addTo(all, "normalF64");
    new Kind<>((rng, dims) -> rng.uniformI32(-7, 1_000_000_007, dims), I32::toI32)
        .addTo(all, "uniformI32");
    new Kind<>((rng, dims) -> rng.uniformI64(-5, Long.MAX_VALUE, dims), I32::toI64)
        .addTo(all, "uniformI64");
    all.put("every kind from one generator", PinnedStreams::mixed);
    return all;
  }

  private static TVec<?> mixed() {
    Rng rng = new Rng(SEED);
    return rng.normalF32(LENGTH)
        .toF64()
        .concat(rng.uniformI64(0, 1L << 50, LENGTH).toF64())
        .concat(rng.uniformF64(LENGTH))
        .concat(rng.uniformI32(1, 7, LENGTH).toF64())
        .concat(rng.normalF64(LENGTH))
        .concat(rng.uniformF32(LENGTH).toF64());
  }

  /** One method of {@link Rng}, in every setting that bears on its values. */
  private record Kind<V extends Num<V>>(
      BiFunction<Rng, long[], V> method, Function<I32, V> convert) {
    void addTo(Map<String, Supplier<TVec<?>>> all, String name) {
      Map<String, Function<Rng, V>> settings = new LinkedHashMap<>();
      // Enough to reach the tails of a normal draw, and to be shared between threads.
      settings.put("long", rng -> draw(rng, 100_003));
      settings.put("rank 0", rng -> draw(rng));
      settings.put("rank 3, transposed", rng -> draw(rng, 5, 13, 17).transpose());
      settings.put(
          "three draws", rng -> draw(rng, LENGTH).concat(draw(rng, 3)).concat(draw(rng, 300)));
      for (int power : new int[] {31, 32, 33, 34, 55}) {
        long far = 1L << power;
        settings.put("around 2^" + power, rng -> draw(rng, 1L << 56).slice(far - 300, far + 301));
      }
      settings.put("loop", rng -> TVecs.loop(5, zeros(), (_, x) -> stir(x, rng)));
      settings.put(
          "loop of several kernels",
          rng -> TVecs.loop(3, zeros(), (_, x) -> stir(x.reverse(), rng)));
      settings.put("nested loops", this::nested);
      settings.put("loopWhile", this::stopping);
      settings.put("map", rng -> TVecs.map((V _) -> draw(rng), zeros().reshape(21, 37)));
      settings.put(
          "loop under map",
          rng -> TVecs.map((V x) -> TVecs.loop(3, x, (_, y) -> draw(rng).sub(y)), zeros()));
      settings.put(
          "map in a loop",
          rng -> TVecs.loop(3, zeros(), (_, x) -> TVecs.map((V y) -> draw(rng).sub(y), x)));
      settings.put(
          "seeds under map", _ -> TVecs.map((I64 seed) -> draw(new Rng(seed)), I64.index(LENGTH)));
      settings.put("replays", this::replays);
      settings.put("replays with a seed as argument", _ -> seededReplays());
      settings.forEach(
          (setting, program) -> all.put(name + ", " + setting, () -> program.apply(new Rng(SEED))));
    }

    private V draw(Rng rng, long... dims) {
      return method.apply(rng, dims);
    }

    private V zeros() {
      return convert.apply(I32.constant(0, LENGTH));
    }

    /** Every round leaves its mark, with a sign that depends on its place. */
    private V stir(V state, Rng rng) {
      return draw(rng, LENGTH).sub(state);
    }

    private V nested(Rng rng) {
      return TVecs.loop(
          3,
          zeros(),
          (_, x) ->
              TVecs.loop(2, stir(x, rng), (_, y) -> TVecs.loop(2, y, (_, z) -> stir(z, rng))));
    }

    private record Countdown<V extends Num<V>>(I32 left, V value) {}

    private V stopping(Rng rng) {
      return TVecs.loopWhile(
              new Countdown<>(I32.index(LENGTH).rem(5), zeros()),
              state -> state.left().gt(0),
              state -> new Countdown<>(state.left().sub(1), stir(state.value(), rng)))
          .value();
    }

    /** The last draw shows how far the replays moved the generator. */
    private V replays(Rng rng) {
      Compiled<V, V> step = TVecs.compile(x -> stir(x, rng));
      V first = step.apply(zeros());
      V second = step.apply(zeros());
      V looped = TVecs.loop(3, zeros(), (_, x) -> step.apply(x));
      return first.concat(second).concat(looped).concat(draw(rng, LENGTH));
    }

    private V seededReplays() {
      Compiled<I64, V> seeded = TVecs.compile(seed -> draw(new Rng(seed), LENGTH));
      V all = seeded.apply(I64.constant(0));
      for (long seed : new long[] {Long.MIN_VALUE, -1, 0}) {
        all = all.concat(seeded.apply(I64.constant(seed)));
      }
      return all;
    }
  }
}
