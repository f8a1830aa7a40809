package dev.tvec.vip.random;

import static dev.tvec.spi.LaneType.F32;
import static dev.tvec.spi.LaneType.F64;
import static dev.tvec.spi.LaneType.I64;

import dev.tvec.ir.Distribution;
import dev.tvec.vip.math.Formula;
import dev.tvec.vip.math.Logarithms;
import dev.tvec.vip.math.Trigonometry;

/** Turns four random words into four 32-bit or two 64-bit values of a distribution. */
final class Variates {
  private Variates() {}

  static Formula[] of(Distribution distribution, Formula[] words) {
    return switch (distribution) {
      case BITS_I32 -> words;
      case BITS_I64 -> new Formula[] {join(words[0], words[1]), join(words[2], words[3])};
      case UNIFORM_F32 ->
          new Formula[] {
            uniform(words[0]), uniform(words[1]), uniform(words[2]), uniform(words[3])
          };
      case UNIFORM_F64 -> new Formula[] {uniform(words[0], words[1]), uniform(words[2], words[3])};
      case NORMAL_F32 -> {
        Formula[] first = normals(words[0], words[1]);
        Formula[] second = normals(words[2], words[3]);
        yield new Formula[] {first[0], first[1], second[0], second[1]};
      }
      case NORMAL_F64 -> {
        Formula area = unsigned(words[1]).fma(0x1p-32, unsigned(words[0]).fma(0x1p-64, 0x1p-65));
        Formula angle =
            unsigned(words[2]).fma(0x1p-32, words[3].convert(F64)).mul(Math.PI * 0x1p-32);
        yield boxMuller(area, angle, words[2].convert(I64).parity());
      }
    };
  }

  private static Formula join(Formula low, Formula high) {
    return high.convert(I64).shl(Integer.SIZE).or(low.convert(I64).and(0xFFFF_FFFFL));
  }

  private static Formula uniform(Formula word) {
    return word.ushr(Integer.SIZE - Float.PRECISION).convert(F32).mul(0x1p-24);
  }

  /** Converts the halves apart, since AVX2 cannot convert a long. */
  private static Formula uniform(Formula low, Formula high) {
    Formula rest = low.ushr(Long.SIZE - Double.PRECISION).convert(F64).mul(0x1p-53);
    return unsigned(high).fma(0x1p-32, rest);
  }

  private static Formula unsigned(Formula word) {
    return word.xor(word.integer(Integer.MIN_VALUE)).convert(F64).add(0x1p31);
  }

  private static Formula[] normals(Formula radial, Formula angular) {
    // The word counts as unsigned. Small ones, which make the tails, convert exactly.
    Formula signed = radial.convert(F32);
    Formula area = signed.fma(0x1p-32, signed.constant(0x1p-33).unless(radial.lt(0), 1));
    return boxMuller(area, angular.convert(F32).mul(Math.PI * 0x1p-32), angular.parity());
  }

  /**
   * Two independent normal values. The angle spans half a turn, which needs no range reduction, and
   * the sign picks the half.
   *
   * @param area uniform in (0, 1]
   */
  private static Formula[] boxMuller(Formula area, Formula angle, Formula sign) {
    Formula radius = Logarithms.logOfOrdinary(area).mul(-2).sqrt().flip(sign);
    return new Formula[] {
      radius.mul(Trigonometry.cosOfAcute(angle)), radius.mul(Trigonometry.sinOfAcute(angle))
    };
  }
}
