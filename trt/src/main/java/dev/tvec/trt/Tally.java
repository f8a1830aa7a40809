package dev.tvec.trt;

import java.util.Locale;
import java.util.concurrent.atomic.AtomicLong;

/** One line of the profile. */
final class Tally {
  static final String HEADING = "thread                 blocks      busy ms   waiting ms\n";

  private final AtomicLong blocks = new AtomicLong();
  private final AtomicLong busyNanos = new AtomicLong();
  private final AtomicLong waitingNanos = new AtomicLong();

  void add(long claimed, long busy, long waiting) {
    blocks.addAndGet(claimed);
    busyNanos.addAndGet(busy);
    waitingNanos.addAndGet(waiting);
  }

  String line(String name) {
    return String.format(
            Locale.ROOT,
            "%-16s %12d %12.3f %12.3f",
            name,
            blocks.get(),
            busyNanos.get() / 1e6,
            waitingNanos.get() / 1e6)
        + "\n";
  }
}
