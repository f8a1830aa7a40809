package dev.tvec.ir;

import java.nio.channels.ReadableByteChannel;
import java.util.concurrent.atomic.AtomicBoolean;

/** A channel that can be read once. Thread-safe. */
public final class Feed {
  private final ReadableByteChannel channel;
  private final AtomicBoolean claimed = new AtomicBoolean();

  public Feed(ReadableByteChannel channel) {
    this.channel = channel;
  }

  public void requireUnread() {
    if (claimed.get()) {
      throw alreadyRead();
    }
  }

  /** The channel, for the first caller alone. */
  public ReadableByteChannel claim() {
    if (claimed.getAndSet(true)) {
      throw alreadyRead();
    }
    return channel;
  }

  private static IllegalStateException alreadyRead() {
    return new IllegalStateException(
        "stream: it has been read already, and a second pass is impossible; ask for all results"
            + " together with TVecs.evalAll, or open the channel again");
  }
}
