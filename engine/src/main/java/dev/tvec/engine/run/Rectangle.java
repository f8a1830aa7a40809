package dev.tvec.engine.run;

import dev.tvec.llo.call.Step.Far;
import dev.tvec.mm.ElementType;
import dev.tvec.mm.Storage;
import dev.tvec.vip.Launcher;
import java.lang.ref.WeakReference;

/**
 * Rows of adjacent elements that start {@code here}, and where they are at the other end of a
 * transfer.
 */
record Rectangle(
    long there, long rowStride, long stride, int here, int pitch, int rows, int count) {
  Rectangle part(int row, int height, int lane, int width) {
    return new Rectangle(
        there + row * rowStride + lane * stride,
        rowStride,
        stride,
        here + row * pitch + lane,
        pitch,
        height,
        width);
  }

  /**
   * Moves its elements between an array and {@code far}. Only a gather and a scatter read the
   * indices.
   */
  void move(Far way, Storage far, Object near, Object indices) {
    // No switch, which a short program would have to link.
    if (way instanceof Far.Read) {
      far.read(there, rowStride, stride, near, here, pitch, rows, count);
    } else if (way instanceof Far.Write) {
      far.write(there, rowStride, stride, near, here, pitch, rows, count);
    } else {
      for (int row = 0; row < rows; row++) {
        int at = (int) (there + row * rowStride);
        if (way instanceof Far.Gather) {
          far.gather(indices, at, near, here + row * pitch, count);
        } else {
          far.scatter(indices, at, near, here + row * pitch, count, 0, far.length());
        }
      }
    }
  }

  /** The same move as a call, whose buffers are the three arrays. */
  Launcher asCall(Far way, ElementType type, int length) {
    return new Launcher() {
      // Saves making one in each call, and keeps no caller's array alive.
      private WeakReference<Storage> latest = new WeakReference<>(null);

      @Override
      public void run(Object[] buffers, long[] scalars, long work) {
        Storage far = latest.get();
        if (far == null || far.array() != buffers[0]) {
          far = Storage.ofArray(type, buffers[0], length);
          latest = new WeakReference<>(far);
        }
        move(way, far, buffers[1], buffers[2]);
      }
    };
  }
}
