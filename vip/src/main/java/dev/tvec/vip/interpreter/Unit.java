package dev.tvec.vip.interpreter;

import dev.tvec.vip.Fma;
import dev.tvec.vip.interpreter.DecodedKernel.Action;

/**
 * Carries out one family of steps on tiles. The virtual call keeps C2 from inlining every loop into
 * {@link DecodedKernel}, which it compiles again whenever a new kind of step turns up. That takes
 * three units in use, which is why reads and writes are two.
 */
interface Unit {
  void run(Decoded step, RegisterFile frame);

  /** The unit for an action. {@link DecodedKernel} never calls that of a uniform one. */
  static Unit of(Action action) {
    return switch (action) {
      case TILE_INTS -> IntLoops.UNIT;
      case TILE_LONGS -> LongLoops.UNIT;
      case TILE_FLOATS -> FloatLoops.UNIT;
      case TILE_DOUBLES -> DoubleLoops.UNIT;
      case TILE_MULTIPLY_ADD -> Fma.IS_FAST ? MultiplyAdds.UNIT : EmulatedMultiplyAdds.UNIT;
      case TILE_COMPARE -> Comparisons.UNIT;
      case TILE_SHIFT -> Shifts.UNIT;
      case TILE_IDIOM -> IdiomCalls.UNIT;
      case TILE_CONVERT, TILE_REINTERPRET -> Conversions.UNIT;
      case TILE_LOAD, TILE_GATHER -> Reads.UNIT;
      case TILE_STORE, COMPRESS, PREFIX_SUM, COPY, TRANSPOSE -> Writes.UNIT;
      default -> Tiles.UNIT;
    };
  }
}
