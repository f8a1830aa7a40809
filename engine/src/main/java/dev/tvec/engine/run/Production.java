package dev.tvec.engine.run;

import dev.tvec.llo.Producer;
import dev.tvec.llo.Stream;
import dev.tvec.mm.Storage;
import org.jspecify.annotations.Nullable;

/** One worker's arguments for a {@link Producer}. */
final class Production {
  final Object[] buffers;
  final long[] scalars;
  private long start = -1;
  private final Inlet inlet;
  private final boolean[] faulted = new boolean[1];

  private Production(Producer producer, Inlet inlet, int sources, int constants) {
    int loads = producer.loads().size();
    this.inlet = inlet;
    this.buffers = new Object[loads + sources + 1];
    this.scalars = new long[loads + sources + constants + 1];
    buffers[buffers.length - 1] = faulted;
  }

  /** Null unless the phase has a producer, and all that it reads is laid out as it needs. */
  static @Nullable Production of(Worker worker, Bound bound, Inlet inlet) {
    Producer producer = bound.phase.producer();
    if (producer == null || bound.domain.length() > Storage.MAXIMUM_ARRAY_LENGTH) {
      return null;
    }
    int[] sources = producer.sources();
    int[] constants = producer.constants();
    Production production = new Production(producer, inlet, sources.length, constants.length);
    int next = 0;
    for (Stream load : producer.loads()) {
      Object array = worker.storage(load.buffer()).array();
      boolean adjacent = load.path().isUniform() || bound.grid.strides(load.index())[0] == 1;
      if (array == null || !adjacent || !bound.grid.isAffine(load.index())) {
        return null;
      }
      long start = bound.grid.start(load.index());
      if (!load.path().isUniform()) {
        if (production.start >= 0 && production.start != start) {
          return null;
        }
        production.start = start;
      }
      production.scalars[next] = start;
      production.buffers[next++] = array;
    }
    for (int buffer : sources) {
      Storage source = worker.storage(buffer);
      if (source.array() == null || source.length() == 0) {
        return null;
      }
      production.scalars[next] = source.length();
      production.buffers[next++] = Worker.arrayOf(source);
    }
    for (int slot : constants) {
      production.scalars[next++] = worker.run.constants[slot];
    }
    return production;
  }

  /** Makes {@code position} the kernel's first. */
  void at(long position) {
    scalars[scalars.length - 1] = Math.max(start, 0) + position;
  }

  /** If the kernel noticed a fault in this range, the region finds out which. */
  void reportFaults(long from, long to) {
    if (faulted[0]) {
      faulted[0] = false;
      inlet.read(from, to);
    }
  }
}
