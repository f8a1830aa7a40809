package dev.tvec.vip;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

class FmaTest {
  private static final double[] SPECIAL = {
    0,
    -0.0,
    1,
    -1,
    Double.NaN,
    Double.POSITIVE_INFINITY,
    Double.MIN_VALUE,
    Double.MIN_NORMAL,
    -Double.MAX_VALUE,
    Float.MIN_VALUE,
    Float.MAX_VALUE
  };

  private static double draw(SplittableRandom random) {
    return switch (random.nextInt(8)) {
      case 0 -> SPECIAL[random.nextInt(SPECIAL.length)];
      case 1 -> Double.longBitsToDouble(random.nextLong());
      case 2 -> Float.intBitsToFloat(random.nextInt());
      // Few bits give ties.
      case 3, 4 -> 1 + Math.scalb(1.0, -random.nextInt(54)) - Math.scalb(1.0, -random.nextInt(54));
      default -> Math.scalb(random.nextGaussian(), random.nextInt(-60, 60));
    };
  }

  @Test
  void theSoftwareFormHasTheBitsOfTheHardware() {
    SplittableRandom random = new SplittableRandom(1);
    for (int i = 0; i < 500_000; i++) {
      double a = draw(random);
      double b = draw(random);
      double c = i % 4 == 0 ? -a * b : draw(random);
      assertEquals(Math.fma(a, b, c), Fma.inSoftware(a, b, c), () -> a + " " + b + " " + c);
      assertEquals(
          Math.fma((float) a, (float) b, (float) c),
          Fma.inSoftware((float) a, (float) b, (float) c),
          () -> a + " " + b + " " + c);
    }
  }
}
