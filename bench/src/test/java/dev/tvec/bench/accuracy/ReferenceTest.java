package dev.tvec.bench.accuracy;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import java.math.BigDecimal;
import java.math.MathContext;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReferenceTest {
  /** The magnitudes are from mpmath. */
  @ParameterizedTest
  @CsvSource({
    "EXP, -740.5, 0, 2.54059916281016011621784255e-322",
    "EXPM1, 0.3, 0, 0.349858807576003088997301032",
    "LOG, 1e-310, 0, 713.801378828154165100644601",
    "LOG1P, 0.001, 0, 0.000999500333083533187605284746",
    "LOG10, 0.7, 0, 0.154901959985743196839997072",
    "SIN, 1e+300, 0, 0.817881912115908597045885283",
    "COS, 1.5707963267948966, 0, 6.12323399573676588613032966e-17",
    "TAN, -100.25, 0, 0.288599317277907519167501092",
    "ASIN, 0.999, 0, 1.5260712396261631681163853",
    "ACOS, -0.3, 0, 1.87548898081029411556502503",
    "ATAN, 7, 0, 1.42889927219073269641847007",
    "SINH, 710.1, 0, 1.23447302334759302604847391e+308",
    "COSH, 0.5, 0, 1.12762596520638078522622516",
    "TANH, -2, 0, 0.964027580075816883946413724",
    "ERF, 3.5, 0, 0.999999256901627658587254476",
    "CBRT, 1e+200, 0, 4.6415888336127788455812757e+66",
    "RSQRT, 3, 0, 0.577350269189625764509148781",
    "POW, 1.0000001, 3000000000.0, 1.94239759929638854529036912e+130",
    "ATAN2, 1e-300, 10000000000.0, 1.00000000000000002505909184e-310",
    "HYPOT, 1e+300, 3e+299, 1.04403065089105507279235443e+300"
  })
  void wideReferencesHaveAtLeast70Bits(
      MathFunction function, double x, double y, BigDecimal expected) {
    int shift = -Math.getExponent(function.rough(x, y));
    Wide actual = function.precise(x, y, shift);
    BigDecimal scaled = expected.multiply(BigDecimal.TWO.pow(shift, MathContext.DECIMAL128));
    BigDecimal error =
        new BigDecimal(actual.high()).add(new BigDecimal(actual.low())).subtract(scaled);
    assertEquals(0, error.doubleValue(), 0x1p-70 * scaled.doubleValue());
  }

  @Test
  void errorsCountInUlpsOfTheTrueValue() {
    Worst singles = Worst.forEachTolerance(MathFunction.EXP).getFirst();
    singles.single(0, 0, Math.nextUp(1f), 1 - 0x1p-26);
    assertEquals(2.25, singles.ulps());
    Worst doubles = Worst.forEachTolerance(MathFunction.EXP).getFirst();
    doubles.wide(0, 0, Math.nextUp(4.0), 4, new Wide(1, -0x1p-55), -2);
    assertEquals(2.25, doubles.ulps());
    Worst subnormal = Worst.forEachTolerance(MathFunction.EXP).getFirst();
    subnormal.wide(0, 0, 5 * Double.MIN_VALUE, Double.MIN_VALUE, Wide.of(0x1.8p-51), 1023);
    assertEquals(3.5, subnormal.ulps());
  }

  @ParameterizedTest
  @CsvSource({
    "0.0, -0.0",
    "NaN, 1",
    "1, NaN",
    "3.4028235e38, Infinity",
    "Infinity, 1e30",
    "-0.0, 1e-60"
  })
  void wrongSpecialValuesAreNeverTolerable(float result, double truth) {
    Worst loosest = Worst.forEachTolerance(MathFunction.EXP).getLast();
    loosest.single(0, 0, result, truth);
    assertFalse(loosest.isTolerable());
  }
}
