package dev.tvec.vip.interpreter;

import static java.util.Objects.requireNonNull;

/**
 * Passes tiles to the kernel of an {@link Idiom}. A step's immediate is the number of its operands.
 */
final class IdiomCalls extends Unit {
  static final Unit UNIT = new IdiomCalls();

  private IdiomCalls() {}

  @Override
  void run(Decoded step, RegisterFile frame) {
    Object[] tiles = frame.passedTiles;
    tiles[0] = frame.tiles[step.first];
    tiles[1] = frame.tiles[step.second];
    tiles[2] = frame.tiles[step.third];
    tiles[step.immediate] = frame.tiles[step.result];
    frame.passedCount[0] = frame.lanes;
    requireNonNull(step.idiom).run(tiles, frame.passedCount, frame.lanes);
  }
}
