package dev.tvec.vip.interpreter;

import dev.tvec.spi.Instruction;
import dev.tvec.vip.Faults;
import dev.tvec.vip.Totals;
import java.util.Arrays;
import java.util.Objects;
import java.util.function.DoubleBinaryOperator;

/** Fills tiles, totals them, and tests their masks. */
final class Tiles extends Unit {
  static final Unit UNIT = new Tiles();

  private static final int[] FALSE = new int[RegisterFile.TILE];
  private static final int[] TRUE = new int[RegisterFile.TILE];

  static {
    Arrays.fill(TRUE, 1);
  }

  private Tiles() {}

  @Override
  void run(Decoded step, RegisterFile frame) {
    DecodedKernel.Action action = step.action;
    if (action == DecodedKernel.Action.TILE_BROADCAST) {
      frame.broadcast(step.result, frame.uniforms[step.first]);
    } else if (action == DecodedKernel.Action.TILE_SELECT) {
      select(step, frame);
    } else if (action == DecodedKernel.Action.TILE_MOVE) {
      copy(frame, step.first, step.result);
    } else if (action == DecodedKernel.Action.TILE_FILL) {
      fill(frame.tiles[step.result], frame.uniforms[step.first], frame.lanes);
    } else if (action == DecodedKernel.Action.TILE_ANY) {
      frame.uniforms[step.result] = isAll(FALSE, frame.ints(step.first), frame.lanes) ? 0 : 1;
    } else if (action == DecodedKernel.Action.TILE_REDUCE) {
      Totals.add(
          step.opcode,
          frame.tiles[step.first],
          0,
          frame.tiles[step.second],
          0,
          frame.lanes,
          Totals.mask(frame.position + frame.lanes));
    } else if (action == DecodedKernel.Action.START_TOTALS) {
      fill(
          frame.tiles[step.result],
          Totals.identity(step.opcode, step.type),
          Instruction.Reduce.WIDTH);
    } else if (action == DecodedKernel.Action.FINISH_TOTALS) {
      Totals.finish(step.opcode, frame.tiles[step.first], 0);
      frame.uniforms[step.result] = Reads.readWide(frame.tiles[step.first], 0);
    } else if (action == DecodedKernel.Action.TILE_POSITION) {
      number(frame.ints(step.result), frame.position, frame.lanes);
    } else if (action == DecodedKernel.Action.TILE_CHECK) {
      check(step, frame, (long[]) frame.buffers[step.sourceBuffer]);
    } else {
      patch(step, frame);
    }
  }

  static void fill(Object tile, long bits, int lanes) {
    if (tile instanceof float[] floats) {
      Arrays.fill(floats, 0, lanes, Float.intBitsToFloat((int) bits));
    } else if (tile instanceof int[] ints) {
      Arrays.fill(ints, 0, lanes, (int) bits);
    } else if (tile instanceof double[] doubles) {
      Arrays.fill(doubles, 0, lanes, Double.longBitsToDouble(bits));
    } else {
      Arrays.fill((long[]) tile, 0, lanes, bits);
    }
  }

  private static void number(int[] tile, int first, int lanes) {
    for (int i = 0; i < lanes; i++) {
      tile[i] = first + i;
    }
  }

  private static void check(Decoded step, RegisterFile frame, long[] report) {
    int[] bad = frame.ints(step.first);
    long[] values = frame.uniforms;
    for (int i = isAll(FALSE, bad, frame.lanes) ? frame.lanes : 0; i < frame.lanes; i++) {
      if (bad[i] != 0) {
        long element = values[step.fourth] + (frame.position + i) * values[step.fifth];
        Faults.note(
            report,
            step.immediate,
            values[step.third],
            element,
            Faults.integer(frame.tiles[step.second], i));
      }
    }
  }

  private static boolean isAll(int[] wanted, int[] mask, int lanes) {
    return Arrays.equals(wanted, 0, lanes, mask, 0, lanes);
  }

  /** C2 vectorises no choice of reals, and most guard special cases that do not occur. */
  private static void select(Decoded step, RegisterFile frame) {
    int[] mask = frame.ints(step.first);
    if (isAll(mask[0] == 0 ? FALSE : TRUE, mask, frame.lanes)) {
      copy(frame, mask[0] == 0 ? step.third : step.second, step.result);
    } else {
      Objects.requireNonNull(step.blend).run(step, frame);
    }
  }

  private static void patch(Decoded step, RegisterFile frame) {
    int[] rare = frame.ints(step.first);
    if (isAll(FALSE, rare, frame.lanes)) {
      copy(frame, step.second, step.result);
      return;
    }
    DoubleBinaryOperator routine = Objects.requireNonNull(step.routine);
    Object[] tiles = frame.tiles;
    for (int i = 0; i < frame.lanes; i++) {
      double value =
          rare[i] == 0
              ? real(tiles[step.second], i)
              : routine.applyAsDouble(real(tiles[step.third], i), real(tiles[step.fourth], i));
      if (tiles[step.result] instanceof float[] floats) {
        floats[i] = (float) value;
      } else {
        frame.doubles(step.result)[i] = value;
      }
    }
  }

  private static double real(Object tile, int lane) {
    return tile instanceof float[] floats ? floats[lane] : ((double[]) tile)[lane];
  }

  private static void copy(RegisterFile frame, int from, int to) {
    if (from != to) {
      System.arraycopy(frame.tiles[from], 0, frame.tiles[to], 0, frame.lanes);
    }
  }
}
