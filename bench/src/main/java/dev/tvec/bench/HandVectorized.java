package dev.tvec.bench;

import static dev.tvec.bench.Finance.TAIL;

import java.util.Optional;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.VectorOperators;
import jdk.incubator.vector.VectorSpecies;

/** A few workloads as an expert writes them with the Vector API and the JDK's vector math. */
final class HandVectorized {
  private static final VectorSpecies<Float> SPECIES = FloatVector.SPECIES_PREFERRED;

  /** Short calls get a method compiled before its vectors have been boxed for long. */
  private static final int CHUNK = 4096;

  private HandVectorized() {}

  static Optional<Runnable> of(Workload workload, int n, Object result) {
    if (workload == Workload.ADD) {
      float[] a = Data.floats(n, 1);
      float[] b = Data.floats(n, 2);
      return chunked(n, (from, to) -> add(a, b, (float[]) result, from, to));
    } else if (workload == Workload.EXP) {
      float[] a = Data.floats(n, 1);
      return chunked(n, (from, to) -> exp(a, (float[]) result, from, to));
    } else if (workload == Workload.REDUCE) {
      float[] a = Data.floats(n, 1);
      double[] out = (double[]) result;
      return chunked(n, (from, to) -> out[0] = (from == 0 ? 0 : out[0]) + sum(a, from, to));
    } else if (workload == Workload.BLACK_SCHOLES) {
      Finance.Book book = Finance.Book.of(n);
      return chunked(n, (from, to) -> price(book, (float[]) result, from, to));
    }
    return Optional.empty();
  }

  private static Optional<Runnable> chunked(int n, Problem.Range body) {
    return Optional.of(
        () -> {
          for (int from = 0; from < n; from += CHUNK) {
            body.run(from, Math.min(n, from + CHUNK));
          }
        });
  }

  private static void add(float[] a, float[] b, float[] out, int from, int to) {
    int i = from;
    for (; i < SPECIES.loopBound(to); i += SPECIES.length()) {
      FloatVector.fromArray(SPECIES, a, i)
          .add(FloatVector.fromArray(SPECIES, b, i))
          .intoArray(out, i);
    }
    for (; i < to; i++) {
      out[i] = a[i] + b[i];
    }
  }

  private static void exp(float[] a, float[] out, int from, int to) {
    int i = from;
    for (; i < SPECIES.loopBound(to); i += SPECIES.length()) {
      FloatVector.fromArray(SPECIES, a, i).lanewise(VectorOperators.EXP).intoArray(out, i);
    }
    for (; i < to; i++) {
      out[i] = (float) Math.exp(a[i]);
    }
  }

  private static float sum(float[] a, int from, int to) {
    FloatVector sums = FloatVector.zero(SPECIES);
    int i = from;
    for (; i < SPECIES.loopBound(to); i += SPECIES.length()) {
      sums = sums.add(FloatVector.fromArray(SPECIES, a, i));
    }
    float sum = sums.reduceLanes(VectorOperators.ADD);
    for (; i < to; i++) {
      sum += a[i];
    }
    return sum;
  }

  /** Both tails are written out, since a vector that is passed to a method may be boxed. */
  private static void price(Finance.Book book, float[] out, int from, int to) {
    int i = from;
    for (; i < SPECIES.loopBound(to); i += SPECIES.length()) {
      FloatVector one = FloatVector.broadcast(SPECIES, 1);
      FloatVector spot = FloatVector.fromArray(SPECIES, book.spot(), i);
      FloatVector years = FloatVector.fromArray(SPECIES, book.years(), i);
      FloatVector present =
          years
              .mul((float) -Finance.RATE)
              .lanewise(VectorOperators.EXP)
              .mul(FloatVector.fromArray(SPECIES, book.strike(), i));
      FloatVector deviation =
          years.sqrt().mul(FloatVector.fromArray(SPECIES, book.volatility(), i));
      FloatVector upper =
          spot.div(present).lanewise(VectorOperators.LOG).div(deviation).add(deviation.mul(0.5f));
      FloatVector lower = upper.sub(deviation);
      FloatVector s = one.div(upper.abs().mul(Finance.TAIL_SCALE).add(one));
      FloatVector t = one.div(lower.abs().mul(Finance.TAIL_SCALE).add(one));
      s =
          s.mul(TAIL[4])
              .add(TAIL[3])
              .mul(s)
              .add(TAIL[2])
              .mul(s)
              .add(TAIL[1])
              .mul(s)
              .add(TAIL[0])
              .mul(s);
      t =
          t.mul(TAIL[4])
              .add(TAIL[3])
              .mul(t)
              .add(TAIL[2])
              .mul(t)
              .add(TAIL[1])
              .mul(t)
              .add(TAIL[0])
              .mul(t);
      s = upper.mul(upper).mul(-0.5f).lanewise(VectorOperators.EXP).mul(Finance.DENSITY).mul(s);
      t = lower.mul(lower).mul(-0.5f).lanewise(VectorOperators.EXP).mul(Finance.DENSITY).mul(t);
      s = one.sub(s).blend(s, upper.lt(0));
      t = one.sub(t).blend(t, lower.lt(0));
      spot.mul(s).sub(present.mul(t)).intoArray(out, i);
    }
    for (; i < to; i++) {
      out[i] = Finance.call(book, i);
    }
  }
}
