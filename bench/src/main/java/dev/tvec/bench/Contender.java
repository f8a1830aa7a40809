package dev.tvec.bench;

import java.util.Optional;
import java.util.function.DoubleSupplier;

/** A way to do a workload, and the checksum of what it last computed. */
record Contender(Runnable work, DoubleSupplier checksum) {
  /** Another library's ways, which a Maven profile adds. */
  interface Library {
    Optional<Contender> of(Workload workload, int count);
  }

  static Contender writing(Object result, Runnable work) {
    return new Contender(work, () -> Data.checksum(result));
  }
}
