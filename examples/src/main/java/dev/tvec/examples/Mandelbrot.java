package dev.tvec.examples;

import dev.tvec.F32;
import dev.tvec.I32;
import dev.tvec.TVecs;
import dev.tvec.examples.Pictures.Picture;
import java.io.IOException;
import java.nio.file.Path;

/** Draws the Mandelbrot set. The loop runs inside one kernel, and each pixel stops by itself. */
final class Mandelbrot {
  private static final int LIMIT = 500;
  private static final float LEFT = -2.2f;
  private static final float TOP = -1.2f;
  private static final float SPAN = 3.2f;

  private record Orbit(F32 x, F32 y, I32 steps) {}

  private Mandelbrot() {}

  private static I32 stepsToEscape(int height, int width) {
    F32 real = I32.index(width).toF32().mul(SPAN / width).add(LEFT);
    F32 imaginary = I32.index(height).toF32().mul(SPAN / width).add(TOP).expand(1);
    F32 zero = F32.constant(0, height, width);
    return TVecs.loopWhile(
            new Orbit(zero, zero, zero.toI32()),
            z -> z.x().mul(z.x()).add(z.y().mul(z.y())).le(4).and(z.steps().lt(LIMIT)),
            z ->
                new Orbit(
                    z.x().mul(z.x()).sub(z.y().mul(z.y())).add(real),
                    z.x().mul(z.y()).mul(2).add(imaginary),
                    z.steps().add(1)))
        .steps();
  }

  /** From blue through orange to white, and black inside the set. */
  private static I32 colour(I32 steps) {
    F32 heat = steps.rem(LIMIT).toF32().div(LIMIT).sqrt();
    I32 red = heat.mul(700).min(255).toI32();
    I32 green = heat.mul(400).min(255).toI32();
    I32 blue = heat.polynomial(0, 1600, -5000, 4000).min(255).max(0).toI32();
    return red.shl(16).or(green.shl(8)).or(blue).or(0xFF << 24);
  }

  static void run(Arguments arguments) throws IOException {
    int width = arguments.count(0, 1200, 2, 20_000);
    int height = width * 3 / 4;
    Path output = arguments.outputPng(1);

    System.out.printf("Iterating %d x %d points, up to %d times each%n", width, height, LIMIT);
    int[] steps = Timed.tvec(() -> stepsToEscape(height, width).copyOut()).result();
    CrossCheck.equal("steps", steps, Timed.plain(() -> plainSteps(height, width)).result());
    Pictures.write(new Picture(height, width, colour(I32.wrap(steps)).copyOut()), output);
  }

  private static int[] plainSteps(int height, int width) {
    int[] steps = new int[height * width];
    for (int pixel = 0; pixel < steps.length; pixel++) {
      int row = pixel / width;
      float real = (pixel % width) * (SPAN / width) + LEFT;
      float imaginary = row * (SPAN / width) + TOP;
      float x = 0;
      float y = 0;
      for (; x * x + y * y <= 4 && steps[pixel] < LIMIT; steps[pixel]++) {
        float nextX = x * x - y * y + real;
        y = x * y * 2 + imaginary;
        x = nextX;
      }
    }
    return steps;
  }
}
