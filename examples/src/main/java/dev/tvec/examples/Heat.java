package dev.tvec.examples;

import dev.tvec.Border;
import dev.tvec.F64;
import dev.tvec.I32;
import dev.tvec.TVecs;

/** Diffuses heat in an insulated cube, by explicit steps of a 27-point stencil. */
final class Heat {
  /** The isotropic Laplacian's weights for the centre, a face, an edge and a corner. */
  private static final double[] LAPLACIAN = {-128 / 30.0, 14 / 30.0, 3 / 30.0, 1 / 30.0};

  private static final double TIME_STEP = 0.2;

  private Heat() {}

  /** The shifts copy nothing: they become index arithmetic inside one kernel. */
  private static F64 step(F64 heat) {
    F64 next = heat;
    for (int z = -1; z <= 1; z++) {
      for (int y = -1; y <= 1; y++) {
        for (int x = -1; x <= 1; x++) {
          next = next.add(heat.shiftPermute(Border.CLAMP, z, y, x).mul(weight(z, y, x)));
        }
      }
    }
    return next;
  }

  private static double weight(int z, int y, int x) {
    return TIME_STEP * LAPLACIAN[z * z + y * y + x * x];
  }

  static void run(Arguments arguments) {
    int side = arguments.count(0, 96, 1, 1000);
    int steps = arguments.count(1, 20);
    F64 square = I32.index(side).toF64().add(0.5).div(side).sub(0.5).pow(2);
    F64 distance = square.reshape(side, 1, 1).add(square.reshape(side, 1)).add(square).sqrt();
    F64 ball = distance.lt(0.08).toF64().mul(100).eval();

    System.out.printf("Cooling a ball in a cube of side %d for %,d steps%n", side, steps);
    F64 heat = Timed.tvec(() -> TVecs.loop(steps, ball, (_, now) -> step(now)).eval()).result();
    double[] start = ball.copyOut();
    double[] expected = Timed.plain(() -> plainSteps(start, side, steps)).result();
    System.out.printf(
        "The peak is now %.4f degrees; the total heat was %.1f and is %.1f%n",
        heat.maxReduce().item(), ball.addReduce().item(), heat.addReduce().item());
    CrossCheck.close("heat", heat.copyOut(), expected, 0);
  }

  private static double[] plainSteps(double[] start, int side, int steps) {
    double[] heat = start;
    for (int step = 0; step < steps; step++) {
      double[] next = heat.clone();
      for (int row = 0; row < side * side; row++) {
        for (int neighbour = 0; neighbour < 27; neighbour++) {
          int z = neighbour / 9 - 1;
          int y = neighbour / 3 % 3 - 1;
          int x = neighbour % 3 - 1;
          int from = (clamp(row / side + z, side) * side + clamp(row % side + y, side)) * side;
          double weight = weight(z, y, x);
          for (int i = 0; i < side; i++) {
            next[row * side + i] += heat[from + clamp(i + x, side)] * weight;
          }
        }
      }
      heat = next;
    }
    return heat;
  }

  private static int clamp(int index, int side) {
    return Math.max(0, Math.min(index, side - 1));
  }
}
