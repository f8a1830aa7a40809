package dev.tvec.vip.interpreter;

import static java.util.Objects.requireNonNull;

import dev.tvec.mm.Storage;
import dev.tvec.vip.Faults;
import dev.tvec.vip.interpreter.DecodedKernel.Action;

/** Reads a kernel's array arguments. */
final class Reads extends Unit {
  static final Unit UNIT = new Reads();

  private Reads() {}

  @Override
  void run(Decoded step, RegisterFile frame) {
    Object buffer = frame.buffers[step.immediate];
    if (step.action == Action.TILE_LOAD) {
      load(step, frame, buffer, (int) frame.uniforms[step.first]);
    } else {
      gather(step, frame, buffer);
    }
  }

  static long readNarrow(Object buffer, int index) {
    if (buffer instanceof boolean[] booleans) {
      return booleans[index] ? 1 : 0;
    }
    return buffer instanceof byte[] bytes ? bytes[index] : ((short[]) buffer)[index];
  }

  static long readWide(Object buffer, int index) {
    if (buffer instanceof float[] floats) {
      return Float.floatToRawIntBits(floats[index]);
    }
    return buffer instanceof double[] doubles
        ? Double.doubleToRawLongBits(doubles[index])
        : Faults.integer(buffer, index);
  }

  private static void gather(Decoded step, RegisterFile frame, Object buffer) {
    int[] indices = frame.ints(step.first);
    if (step.type.bytes() >= Integer.BYTES) {
      Storage.ofArray(requireNonNull(step.element), buffer)
          .gather(indices, 0, frame.tiles[step.result], 0, frame.lanes);
      return;
    }
    int[] tile = frame.ints(step.result);
    for (int i = 0; i < frame.lanes; i++) {
      tile[i] = (int) readNarrow(buffer, indices[i]);
    }
  }

  private static void load(Decoded step, RegisterFile frame, Object buffer, int offset) {
    int start = offset + frame.position;
    int lanes = frame.lanes;
    switch (step.type) {
      case BOOL -> widen(frame.ints(step.result), (boolean[]) buffer, start, lanes);
      case I8 -> widen(frame.ints(step.result), (byte[]) buffer, start, lanes);
      case I16 -> widen(frame.ints(step.result), (short[]) buffer, start, lanes);
      case I32, I64, F32, F64 ->
          System.arraycopy(buffer, start, frame.tiles[step.result], 0, lanes);
    }
  }

  private static void widen(int[] tile, boolean[] buffer, int start, int lanes) {
    for (int i = 0; i < lanes; i++) {
      tile[i] = buffer[start + i] ? 1 : 0;
    }
  }

  private static void widen(int[] tile, byte[] buffer, int start, int lanes) {
    for (int i = 0; i < lanes; i++) {
      tile[i] = buffer[start + i];
    }
  }

  private static void widen(int[] tile, short[] buffer, int start, int lanes) {
    for (int i = 0; i < lanes; i++) {
      tile[i] = buffer[start + i];
    }
  }
}
