package dev.tvec.vip.interpreter;

/**
 * One loop for most that is done to a tile of ints and a uniform value, as math functions do to
 * bits. It takes the minimum, the maximum, the product, the sum and the mask, in that order; all
 * but one or two of those operands are neutral. That is as fast as one operator, and C2 compiles
 * one loop for six.
 */
final class IntegersByUniforms extends Unit {
  @Override
  void run(Decoded step, RegisterFile frame) {
    int lanes = frame.lanes;
    if (lanes == 0) {
      return;
    }
    int[] out = frame.ints(step.result);
    int[] tile = frame.ints(step.first);
    int greatest = frame.intAt(step.second);
    int least = frame.intAt(step.third);
    int factor = frame.intAt(step.fourth);
    int term = frame.intAt(step.fifth);
    int mask = frame.intAt(step.sixth);
    for (int i = 0; i < lanes; i++) {
      out[i] = (Math.max(Math.min(tile[i], greatest), least) * factor + term) & mask;
    }
  }
}
