package dev.tvec.engine.resolve;

import dev.tvec.engine.device.Residence;
import dev.tvec.engine.run.Resources;
import dev.tvec.mm.BufferPool;
import dev.tvec.mm.ElementType;
import dev.tvec.mm.Storage;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The buffers that one loop passes from round to round. Any may become a result, so none is the
 * pool's.
 */
final class Spares {
  /** Before it allocates, it drops the free buffers beyond this fraction of the memory limit. */
  private static final int IDLE_SHARE = 16;

  /** It lends longer arrays only while it holds less than this fraction. */
  private static final int BORROWING_SHARE = 4;

  final Resources resources;
  private final List<Storage> free = new ArrayList<>();
  private double bytes;

  /** Set while a loop may leave its buffers on a device. */
  @Nullable Residence residence;

  Spares(Resources resources) {
    this.resources = resources;
  }

  Storage take(ElementType type, long length) {
    for (int i = free.size() - 1; i >= 0; i--) {
      if (free.get(i).length() == length && free.get(i).type() == type) {
        return free.remove(i);
      }
    }
    // Work on ever smaller parts leaves buffers that nothing will fit again.
    while (freeBytes() > (double) resources.memoryLimit() / IDLE_SHARE) {
      bytes -= free.removeFirst().bytes();
    }
    bytes += (double) length * type.bytes();
    resources.requireMemory(bytes);
    return Storage.allocate(type, length);
  }

  /**
   * The same, but its array may be up to twice as long. Work on ever smaller parts thus stays in
   * the same memory.
   */
  Storage borrow(ElementType type, long length) {
    boolean pays =
        length * type.bytes() >= BufferPool.BORROWING_BYTES
            && bytes < (double) resources.memoryLimit() / BORROWING_SHARE;
    for (int i = free.size() - 1; i >= 0 && pays; i--) {
      Storage spare = free.get(i);
      Object array = spare.array();
      if (array != null
          && spare.type() == type
          && spare.length() >= length
          && spare.length() <= 2 * length) {
        free.remove(i);
        // What it wastes is not counted, so that it never gets a call refused.
        bytes -= (double) (spare.length() - length) * type.bytes();
        return Storage.ofArray(type, array, (int) length);
      }
    }
    return take(type, length);
  }

  Storage copyOf(Storage storage) {
    Storage copy = take(storage.type(), storage.length());
    fetched(storage).copyTo(0, copy, 0, storage.length());
    return copy;
  }

  /** The same, to be read. */
  Storage fetched(Storage storage) {
    if (residence != null) {
      residence.fetch(storage);
    }
    return storage;
  }

  /** Says that a device's copy of it no longer holds. */
  void changed(Storage storage) {
    if (residence != null) {
      residence.forget(storage);
    }
  }

  void give(Storage storage) {
    changed(storage);
    Object array = storage.array();
    Storage whole =
        array == null || storage.fillsArray() ? storage : Storage.ofArray(storage.type(), array);
    bytes += (double) (whole.bytes() - storage.bytes());
    free.add(whole);
  }

  /** Gives back the inputs from {@code first} on that are spent. */
  void give(Storage[] inputs, boolean[] spent, int first) {
    for (int i = first; i < inputs.length; i++) {
      if (spent[i]) {
        give(inputs[i]);
      }
    }
  }

  /** Stops counting the buffers that have become results. */
  void forgetTaken() {
    bytes = freeBytes();
  }

  private double freeBytes() {
    double sum = 0;
    for (Storage storage : free) {
      sum += storage.bytes();
    }
    return sum;
  }
}
