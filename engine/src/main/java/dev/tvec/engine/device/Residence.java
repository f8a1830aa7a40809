package dev.tvec.engine.device;

import dev.tvec.mm.Storage;
import java.util.IdentityHashMap;

/**
 * The mirrors of the inputs and results of one run, or of all the rounds of a loop. While it is
 * open, the host's elements may be stale. It belongs to one thread.
 */
public final class Residence implements AutoCloseable {
  private final long rounds;
  private final IdentityHashMap<Storage, Mirror> mirrors = new IdentityHashMap<>();

  /** {@code rounds} is about how many runs share what is uploaded; with 0, none uses the device. */
  public Residence(long rounds) {
    this.rounds = rounds;
  }

  public long rounds() {
    return rounds;
  }

  /** {@code lasts} says that the elements never change. */
  public Mirror input(DeviceMemory memory, Storage storage, boolean lasts) {
    return mirrors.computeIfAbsent(storage, _ -> Mirror.of(memory, storage, lasts));
  }

  /**
   * Of memory that is about to be written in full. {@code lasts} says that it never changes after
   * that.
   */
  public Mirror output(DeviceMemory memory, Storage storage, boolean lasts) {
    forget(storage);
    Mirror mirror = new Mirror(memory, storage.bytes());
    mirror.lasts = lasts;
    mirrors.put(storage, mirror);
    return mirror;
  }

  /** Lets the host read it. */
  public void fetch(Storage storage) {
    Mirror mirror = mirrors.get(storage);
    if (mirror != null) {
      mirror.toHost(storage);
    }
  }

  /** Says that the host has written it, or that nothing needs its elements. */
  public void forget(Storage storage) {
    Mirror mirror = mirrors.remove(storage);
    if (mirror != null) {
      mirror.release(null);
    }
  }

  /** Lets the host read everything. */
  public void fetchAll() {
    mirrors.forEach((storage, mirror) -> mirror.toHost(storage));
  }

  @Override
  public void close() {
    mirrors.forEach((storage, mirror) -> mirror.release(storage));
    mirrors.clear();
  }
}
