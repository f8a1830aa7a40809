package dev.tvec.vip.interpreter;

import static java.lang.Double.doubleToRawLongBits;
import static java.lang.Double.longBitsToDouble;
import static java.lang.Float.floatToRawIntBits;

import dev.tvec.spi.Code;
import dev.tvec.vip.Faults;
import java.lang.reflect.Array;

/** A decoded kernel, and the loop that runs it. */
final class DecodedKernel implements Code {
  /**
   * What a step does. The commonest uniform operations have actions of their own, which spares them
   * a second dispatch. Nested here, so that javac switches on the ordinal without a table.
   */
  enum Action {
    ARGUMENT,
    LENGTH,
    MOVE,
    ADD_INTEGER,
    SUB_INTEGER,
    MUL_INTEGER,
    MIN_INTEGER,
    MAX_INTEGER,
    LESS_INTEGER,
    NARROW,
    AND,
    OR,
    SELECT,
    ADD_FLOAT,
    MUL_FLOAT,
    ADD_DOUBLE,
    MUL_DOUBLE,
    COMPUTE_INTEGER,
    COMPUTE_REAL,
    CONVERT,
    PATCH,
    LOAD_INT,
    LOAD_LONG,
    LOAD_FLOAT,
    LOAD_DOUBLE,
    LOAD_NARROW,
    STORE,
    COMPRESS,
    PREFIX_SUM,
    COPY,
    TRANSPOSE,
    CHECK,
    START_TOTALS,
    FINISH_TOTALS,
    SKIP_UNLESS,
    ENTER_LOOP,
    NEXT_ROUND,
    NEXT_ROUND_IF,
    ENTER_LANES,
    NEXT_TILE,
    TILE_BROADCAST,
    TILE_FILL,
    TILE_MOVE,
    TILE_LOAD,
    TILE_STORE,
    TILE_GATHER,
    TILE_CHECK,
    TILE_POSITION,
    TILE_REDUCE,
    TILE_ANY,
    TILE_IDIOM,
    TILE_PATCH,
    TILE_SELECT,
    TILE_COMPUTE,
    RETURN
  }

  private final Decoded entry;
  private final long[] constants;
  private final RegisterFile.Needs needs;

  /** The constants are the values of the first uniform registers. */
  DecodedKernel(Decoded entry, long[] constants, RegisterFile.Needs needs) {
    this.entry = entry;
    this.constants = constants;
    this.needs = needs;
  }

  @Override
  public void run(Object[] buffers, long[] scalars) {
    RegisterFile frame = FramePool.acquire();
    try {
      frame.provide(needs);
      frame.buffers = buffers;
      System.arraycopy(constants, 0, frame.uniforms, 0, constants.length);
      execute(frame, buffers, scalars);
    } finally {
      frame.buffers = RegisterFile.NO_BUFFERS;
      FramePool.release(frame);
    }
  }

  private void execute(RegisterFile frame, Object[] buffers, long[] scalars) {
    long[] values = frame.uniforms;
    for (Decoded step = entry; ; step = step.next) {
      int result = step.result;
      int a = step.first;
      int b = step.second;
      switch (step.action) {
        case ARGUMENT -> values[result] = scalars[step.immediate];
        case LENGTH -> values[result] = Array.getLength(buffers[step.immediate]);
        case MOVE -> values[result] = values[a];
        case ADD_INTEGER -> values[result] = narrow(values[a] + values[b], step);
        case SUB_INTEGER -> values[result] = narrow(values[a] - values[b], step);
        case MUL_INTEGER -> values[result] = narrow(values[a] * values[b], step);
        case MIN_INTEGER -> values[result] = Math.min(values[a], values[b]);
        case MAX_INTEGER -> values[result] = Math.max(values[a], values[b]);
        case LESS_INTEGER -> values[result] = values[a] < values[b] ? 1 : 0;
        case NARROW -> values[result] = narrow(values[a], step);
        case AND -> values[result] = values[a] & values[b];
        case OR -> values[result] = values[a] | values[b];
        case SELECT ->
            values[result] = (values[b] & -values[a]) | (values[step.third] & (values[a] - 1));
        case ADD_FLOAT -> values[result] = floatToRawIntBits(real(values[a]) + real(values[b]));
        case MUL_FLOAT -> values[result] = floatToRawIntBits(real(values[a]) * real(values[b]));
        case ADD_DOUBLE ->
            values[result] =
                doubleToRawLongBits(longBitsToDouble(values[a]) + longBitsToDouble(values[b]));
        case MUL_DOUBLE ->
            values[result] =
                doubleToRawLongBits(longBitsToDouble(values[a]) * longBitsToDouble(values[b]));
        case COMPUTE_INTEGER -> values[result] = Uniforms.integer(step, values[a], values[b]);
        case COMPUTE_REAL ->
            values[result] = Uniforms.real(step, values[a], values[b], values[step.third]);
        case CONVERT -> values[result] = Uniforms.convert(step, values[a]);
        case PATCH -> values[result] = Uniforms.patch(step, values);
        case LOAD_INT -> values[result] = ((int[]) buffers[step.immediate])[(int) values[a]];
        case LOAD_LONG -> values[result] = ((long[]) buffers[step.immediate])[(int) values[a]];
        case LOAD_FLOAT ->
            values[result] =
                floatToRawIntBits(((float[]) buffers[step.immediate])[(int) values[a]]);
        case LOAD_DOUBLE ->
            values[result] =
                doubleToRawLongBits(((double[]) buffers[step.immediate])[(int) values[a]]);
        case LOAD_NARROW ->
            values[result] = Reads.readNarrow(buffers[step.immediate], (int) values[a]);
        case STORE -> Writes.write(buffers[step.immediate], (int) values[a], values[b]);

        case CHECK -> {
          if (values[a] != 0) {
            Faults.note(
                (long[]) buffers[step.sourceBuffer],
                step.immediate,
                values[step.third],
                values[step.fourth],
                values[b]);
          }
        }
        case SKIP_UNLESS -> {
          if (values[a] == 0) {
            step = step.partner;
          }
        }
        case ENTER_LOOP -> {
          values[result] = values[a];
          if (values[a] >= values[b]) {
            step = step.partner;
          }
        }
        case NEXT_ROUND -> {
          if (++values[a] < values[b]) {
            step = step.partner;
          }
        }
        case NEXT_ROUND_IF -> {
          if (values[step.third] != 0 && ++values[a] < values[b]) {
            step = step.partner;
          }
        }
        case ENTER_LANES -> {
          if (!frame.firstTile((int) values[a])) {
            step = step.partner;
          }
        }
        case NEXT_TILE -> {
          if (frame.nextTile()) {
            step = step.partner;
          }
        }

        case COMPRESS,
            PREFIX_SUM,
            COPY,
            TRANSPOSE,
            TILE_LOAD,
            TILE_STORE,
            TILE_GATHER,
            TILE_CHECK,
            START_TOTALS,
            FINISH_TOTALS,
            TILE_REDUCE,
            TILE_POSITION,
            TILE_BROADCAST,
            TILE_FILL,
            TILE_MOVE,
            TILE_ANY,
            TILE_IDIOM,
            TILE_PATCH,
            TILE_SELECT,
            TILE_COMPUTE ->
            step = runUnits(step, frame);
        case RETURN -> {
          return;
        }
      }
    }
  }

  /**
   * Runs a step and those on tiles that follow it, and returns the last. So small a loop is fast
   * even before C2 has it.
   */
  private static Decoded runUnits(Decoded first, RegisterFile frame) {
    for (Decoded step = first; ; step = step.next) {
      step.unit.run(step, frame);
      if (!step.next.isOnTiles) {
        return step;
      }
    }
  }

  private static long narrow(long value, Decoded step) {
    return (value << step.immediate) >> step.immediate;
  }

  private static float real(long bits) {
    return Float.intBitsToFloat((int) bits);
  }
}
