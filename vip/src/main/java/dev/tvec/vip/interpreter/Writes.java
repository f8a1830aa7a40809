package dev.tvec.vip.interpreter;

import static java.util.Objects.requireNonNull;

import dev.tvec.mm.Storage;
import dev.tvec.spi.Instruction;
import dev.tvec.vip.PrefixSums;
import dev.tvec.vip.interpreter.DecodedKernel.Action;

/** Writes a kernel's array arguments. */
final class Writes extends Unit {
  static final Unit UNIT = new Writes();

  private Writes() {}

  @Override
  void run(Decoded step, RegisterFile frame) {
    Object[] buffers = frame.buffers;
    long[] values = frame.uniforms;
    if (step.action == Action.TILE_STORE) {
      store(step, frame, buffers[step.immediate], (int) values[step.first]);
    } else if (step.action == Action.COPY) {
      copy(step, buffers, values);
    } else if (step.action == Action.TRANSPOSE) {
      transpose(step, buffers, values);
    } else if (step.action == Action.COMPRESS) {
      values[step.result] = compress(step, buffers, values);
    } else {
      PrefixSums.write(
          buffers[step.immediate],
          (int) values[step.first],
          buffers[step.sourceBuffer],
          (int) values[step.second],
          (int) values[step.third]);
    }
  }

  static void write(Object buffer, int index, long bits) {
    if (buffer instanceof float[] floats) {
      floats[index] = Float.intBitsToFloat((int) bits);
    } else if (buffer instanceof int[] ints) {
      ints[index] = (int) bits;
    } else if (buffer instanceof double[] doubles) {
      doubles[index] = Double.longBitsToDouble(bits);
    } else if (buffer instanceof long[] longs) {
      longs[index] = bits;
    } else if (buffer instanceof boolean[] booleans) {
      booleans[index] = bits != 0;
    } else if (buffer instanceof byte[] bytes) {
      bytes[index] = (byte) bits;
    } else {
      ((short[]) buffer)[index] = (short) bits;
    }
  }

  private static void store(Decoded step, RegisterFile frame, Object buffer, int offset) {
    int start = offset + frame.position;
    int lanes = frame.lanes;
    switch (step.type) {
      case BOOL -> narrow((boolean[]) buffer, start, frame.ints(step.second), lanes);
      case I8 -> narrow((byte[]) buffer, start, frame.ints(step.second), lanes);
      case I16 -> narrow((short[]) buffer, start, frame.ints(step.second), lanes);
      case I32, I64, F32, F64 ->
          System.arraycopy(frame.tiles[step.second], 0, buffer, start, lanes);
    }
  }

  private static void copy(Decoded step, Object[] buffers, long[] values) {
    Instruction.Copy copy = requireNonNull(step.copy);
    Storage.ofArray(requireNonNull(step.element), buffers[copy.source()])
        .read(
            values[step.second],
            copy.step(),
            values[step.third],
            buffers[copy.target()],
            (int) values[step.first],
            copy.ways(),
            (int) values[step.fourth],
            copy.ways());
  }

  private static void transpose(Decoded step, Object[] buffers, long[] values) {
    Storage.ofArray(requireNonNull(step.element), buffers[step.sourceBuffer])
        .read(
            values[step.third],
            1,
            values[step.fourth],
            buffers[step.immediate],
            (int) values[step.first],
            (int) values[step.second],
            (int) values[step.fifth],
            (int) values[step.sixth]);
  }

  /** Writes every element and advances only past the kept ones, which takes no branch on data. */
  private static int compress(Decoded step, Object[] buffers, long[] values) {
    Object target = buffers[step.immediate];
    Object source = buffers[step.sourceBuffer];
    boolean[] mask = (boolean[]) buffers[step.maskBuffer];
    int from = (int) values[step.first];
    int maskFrom = (int) values[step.second];
    int count = (int) values[step.third];
    int kept = 0;
    if (target instanceof float[] out && source instanceof float[] in) {
      for (int i = 0; i < count; i++) {
        int keep = mask[maskFrom + i] ? 1 : 0;
        out[kept] = in[from + i];
        kept += keep;
      }
    } else if (target instanceof int[] out && source instanceof int[] in) {
      for (int i = 0; i < count; i++) {
        int keep = mask[maskFrom + i] ? 1 : 0;
        out[kept] = in[from + i];
        kept += keep;
      }
    } else if (target instanceof double[] out && source instanceof double[] in) {
      for (int i = 0; i < count; i++) {
        int keep = mask[maskFrom + i] ? 1 : 0;
        out[kept] = in[from + i];
        kept += keep;
      }
    } else if (target instanceof long[] out && source instanceof long[] in) {
      for (int i = 0; i < count; i++) {
        int keep = mask[maskFrom + i] ? 1 : 0;
        out[kept] = in[from + i];
        kept += keep;
      }
    } else if (target instanceof byte[] out && source instanceof byte[] in) {
      for (int i = 0; i < count; i++) {
        int keep = mask[maskFrom + i] ? 1 : 0;
        out[kept] = in[from + i];
        kept += keep;
      }
    } else if (target instanceof short[] out && source instanceof short[] in) {
      for (int i = 0; i < count; i++) {
        int keep = mask[maskFrom + i] ? 1 : 0;
        out[kept] = in[from + i];
        kept += keep;
      }
    } else if (target instanceof boolean[] out && source instanceof boolean[] in) {
      for (int i = 0; i < count; i++) {
        int keep = mask[maskFrom + i] ? 1 : 0;
        out[kept] = in[from + i];
        kept += keep;
      }
    }
    return kept;
  }

  private static void narrow(boolean[] buffer, int start, int[] tile, int lanes) {
    for (int i = 0; i < lanes; i++) {
      buffer[start + i] = tile[i] != 0;
    }
  }

  private static void narrow(byte[] buffer, int start, int[] tile, int lanes) {
    for (int i = 0; i < lanes; i++) {
      buffer[start + i] = (byte) tile[i];
    }
  }

  private static void narrow(short[] buffer, int start, int[] tile, int lanes) {
    for (int i = 0; i < lanes; i++) {
      buffer[start + i] = (short) tile[i];
    }
  }
}
