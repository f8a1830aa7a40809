package dev.tvec.codecache;

import dev.tvec.spi.Code;
import dev.tvec.spi.Instruction;
import dev.tvec.spi.Kernel;
import dev.tvec.spi.LaneType;
import dev.tvec.vip.Instructions;
import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.SplittableRandom;

/**
 * A round of valid calls of one kernel, on data of its own. They vary so that HotSpot sees every
 * path taken: it compiles a path that it has not seen as a trap, which throws the code away.
 */
final class Samples {
  /** The calls in a round. */
  static final int ROUND = 32;

  /** The calls besides those, whose arguments are large, like the tiles that matter. */
  static final int LARGE = 3;

  /**
   * About the most instructions times lanes in a call of the round, which may have to run boxed.
   */
  private static final int SMALL_WORK = 8_192;

  /** Enough lanes for a few groups of the widest vectors. */
  private static final int FEWEST_LANES = 80;

  /**
   * The Vector API's gather is boxed unless C2 inlines a helper, which it does only if that gather
   * has a profile of a thousand calls. So many large samples make them.
   */
  private static final int GATHERING_CALLS = 16;

  /** The last calls of a round meet special values, and masks that are all true or all false. */
  private static final int SPECIAL = 2;

  private static final double[] SPECIAL_REALS = {
    0, -0.0, Double.NaN, 1 / 0.0, -1 / 0.0, 1e30, -1e30, 1e300, 1e-40, 1e-310
  };

  /** Indexed by lane type, and never written. */
  private static final Object[] ORDINARY_DATA = data(false);

  private static final Object[] SPECIAL_DATA = data(true);

  private final List<LaneType> types;
  private final Object[] buffers;
  private final BitSet reports = new BitSet();
  private boolean gathers;
  private boolean repeats;
  private final boolean isLong;
  private final long[][] scalars = new long[LARGE + ROUND][];

  Samples(Kernel kernel) {
    types = kernel.buffers();
    buffers = new Object[types.size()];
    for (int i = 0; i < buffers.length; i++) {
      buffers[i] = Array.newInstance(types.get(i).primitive(), Kernel.SAMPLE_LENGTH);
    }
    for (Instruction instruction : Instructions.flatten(kernel.body())) {
      if (instruction instanceof Instruction.Check check) {
        reports.set(check.report());
      }
      gathers |= instruction instanceof Instruction.Gather gather && gather.result().varying();
      repeats |= instruction instanceof Instruction.Repeat;
    }
    SplittableRandom random = new SplittableRandom(1);
    long widest =
        Math.max(
            FEWEST_LANES, SMALL_WORK / Math.max(1, Instructions.flatten(kernel.body()).size()));
    isLong = widest == FEWEST_LANES;
    for (int call = 0; call < scalars.length; call++) {
      scalars[call] = new long[kernel.parameters().size()];
      for (int i = 0; i < scalars[call].length; i++) {
        Kernel.Parameter parameter = kernel.parameters().get(i);
        scalars[call][i] = encode(parameter.type(), draw(parameter, call, widest, random));
      }
    }
  }

  /**
   * How many large calls a profile needs. They show how far to unroll, which C2 never does to one
   * long body.
   */
  int largeCalls() {
    return gathers ? GATHERING_CALLS : isLong && !repeats ? 0 : 1;
  }

  /** Makes one call of the round, and returns the nanoseconds that it took. */
  long timeSmall(Code code, int call) {
    return time(code, LARGE + call);
  }

  long timeLarge(Code code, int call) {
    return time(code, call);
  }

  private long time(Code code, int call) {
    Object[] data = call < scalars.length - SPECIAL ? ORDINARY_DATA : SPECIAL_DATA;
    // The last call may have left integers that are no valid index.
    for (int i = 0; i < buffers.length; i++) {
      int from = (call * 131 + i * 17) % Kernel.SAMPLE_LENGTH;
      System.arraycopy(data[types.get(i).ordinal()], from, buffers[i], 0, Kernel.SAMPLE_LENGTH);
      if (reports.get(i)) {
        // An earlier round than any, so that a call goes the way of one without faults.
        Arrays.fill((long[]) buffers[i], -1);
      }
    }
    long start = System.nanoTime();
    code.run(buffers, scalars[call]);
    return System.nanoTime() - start;
  }

  private static long draw(
      Kernel.Parameter parameter, int call, long widest, SplittableRandom random) {
    long least = parameter.least();
    long greatest = Math.min(parameter.greatest(), call < LARGE ? Long.MAX_VALUE : least + widest);
    if (call < LARGE) {
      return call == 0 ? greatest : random.nextLong(least + (greatest - least) / 2, greatest + 1);
    }
    return switch (random.nextInt(12)) {
      case 0 -> least;
      case 1 -> greatest;
      case 2 -> Math.min(greatest, least + random.nextInt(1, 4));
      // A power of two leaves no tail.
      case 3 -> Math.max(least, Long.highestOneBit(Math.max(0, greatest)));
      default -> random.nextLong(least, greatest + 1);
    };
  }

  private static long encode(LaneType type, long value) {
    return switch (type) {
      case BOOL, I8, I16, I32, I64 -> value;
      case F32 -> Float.floatToRawIntBits((float) value);
      case F64 -> Double.doubleToRawLongBits((double) value);
    };
  }

  private static Object[] data(boolean special) {
    int length = 2 * Kernel.SAMPLE_LENGTH;
    boolean[] booleans = new boolean[length];
    byte[] bytes = new byte[length];
    short[] shorts = new short[length];
    int[] ints = new int[length];
    long[] longs = new long[length];
    float[] floats = new float[length];
    double[] doubles = new double[length];
    long bits = 0;
    for (int i = 0; i < length; i++) {
      bits = bits * 6364136223846793005L + 1442695040888963407L;
      int small = (int) (bits >>> 58);
      boolean odd = special && (bits >>> 40 & 3) == 0;
      booleans[i] = special ? (i & 128) == 0 : small < 32;
      // A stencil tests its table of borders for zeros, and reads only a few entries in each call.
      ints[i] = special && (i & 64) == 0 ? small & 1 : (bits >>> 50 & 3) == 0 ? 0 : small;
      bytes[i] = (byte) ints[i];
      shorts[i] = (short) ints[i];
      longs[i] = ints[i];
      doubles[i] = odd ? SPECIAL_REALS[small % SPECIAL_REALS.length] : (bits >>> 40) * 0x1p-22 - 1;
      floats[i] = (float) doubles[i];
    }
    return new Object[] {booleans, bytes, shorts, ints, longs, floats, doubles};
  }
}
