package dev.tvec.vip.math;

import dev.tvec.spi.LaneType;
import java.util.SplittableRandom;
import java.util.stream.DoubleStream;

/** Pairs of arguments, each exact in the type under test. */
final class ArgumentPairs {
  final double[] x;
  final double[] y;

  private ArgumentPairs(int count) {
    x = new double[count];
    y = new double[count];
  }

  /** Every pair of special values, with both signs. */
  static ArgumentPairs special(LaneType type) {
    boolean single = type == LaneType.F32;
    double least = single ? Float.MIN_VALUE : Double.MIN_VALUE;
    double normal = single ? Float.MIN_NORMAL : Double.MIN_NORMAL;
    double greatest = single ? Float.MAX_VALUE : Double.MAX_VALUE;
    double whole = single ? 0x1p23 : 0x1p52;
    double[] values =
        DoubleStream.of(
                0,
                least,
                3 * least,
                normal - least,
                normal,
                1e-20,
                0.25,
                0.5,
                1 - 0.5 / whole,
                1,
                1 + 1 / whole,
                1.5,
                Math.PI / 2,
                2,
                2.5,
                3,
                Math.PI,
                10,
                1e5,
                whole / 2 + 0.5,
                whole - 0.5,
                whole + 1,
                2 * whole - 1,
                2 * whole + 2,
                1e30,
                greatest / 2,
                greatest,
                Math.log(greatest) - 1e-3,
                Math.log(greatest) + 0.69,
                Math.log(greatest) + 0.7,
                Math.log(least),
                Math.log(least) - 0.7,
                Double.POSITIVE_INFINITY,
                Double.NaN)
            .flatMap(value -> DoubleStream.of(value, -value))
            .map(value -> narrow(type, value))
            .toArray();
    ArgumentPairs samples = new ArgumentPairs(values.length * values.length);
    for (int i = 0; i < samples.x.length; i++) {
      samples.x[i] = values[i % values.length];
      samples.y[i] = values[i / values.length];
    }
    return samples;
  }

  /** A mixture of all bit patterns, everyday sizes, and the places where reductions cancel. */
  static ArgumentPairs random(LaneType type, int count) {
    SplittableRandom random = new SplittableRandom(count);
    double range = type == LaneType.F32 ? 105 : 746;
    ArgumentPairs samples = new ArgumentPairs(count);
    for (int i = 0; i < count; i++) {
      double x = draw(type, random, range);
      // Ordinary powers are rare among independent pairs, so half the pairs aim for one.
      double aimed = random.nextDouble(-range, range) / StrictMath.log(Math.abs(x));
      samples.x[i] = x;
      samples.y[i] = random.nextBoolean() ? draw(type, random, range) : narrow(type, aimed);
    }
    return samples;
  }

  private static double draw(LaneType type, SplittableRandom random, double range) {
    double unit = random.nextDouble(-1, 1);
    return narrow(
        type,
        switch (random.nextInt(8)) {
          case 0 ->
              type == LaneType.F32
                  ? Float.intBitsToFloat(random.nextInt())
                  : Double.longBitsToDouble(random.nextLong());
          case 1 -> Math.scalb(unit, random.nextInt(-60, 45));
          case 2 -> 1 + Math.scalb(unit, -random.nextInt(30));
          case 3 -> Math.rint(Math.scalb(unit, random.nextInt(20))) * (Math.PI / 2);
          case 4 -> unit * range;
          case 5 -> unit * 7;
          case 6 -> Math.rint(unit * 40) / 2;
          default -> unit * 1.5;
        });
  }

  static double narrow(LaneType type, double value) {
    return type == LaneType.F32 ? (float) value : value;
  }
}
