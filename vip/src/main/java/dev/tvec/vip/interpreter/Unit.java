package dev.tvec.vip.interpreter;

import dev.tvec.vip.interpreter.DecodedKernel.Action;

/**
 * Carries out steps on tiles. The virtual call keeps C2 from inlining every loop into {@link
 * DecodedKernel}. That takes three units in use, which is why reads and writes are two. Calls
 * through an interface would be slower.
 */
abstract class Unit {
  abstract void run(Decoded step, RegisterFile frame);

  /** The unit for an action. That of a {@code TILE_COMPUTE} or {@code TILE_IDIOM} is set later. */
  static Unit of(Action action) {
    if (action == Action.TILE_LOAD || action == Action.TILE_GATHER) {
      return Reads.UNIT;
    }
    boolean writes =
        action == Action.TILE_STORE
            || action == Action.COMPRESS
            || action == Action.PREFIX_SUM
            || action == Action.COPY
            || action == Action.TRANSPOSE;
    return writes ? Writes.UNIT : Tiles.UNIT;
  }
}
