package dev.tvec.engine.stream;

import dev.tvec.ir.Dims;
import dev.tvec.ir.Node;
import dev.tvec.ir.Operation.Deferred;
import dev.tvec.ir.Operation.Expansion;
import dev.tvec.ir.Operation.Promise;
import dev.tvec.mm.ElementType;
import dev.tvec.mm.Storage;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.channels.ReadableByteChannel;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** A flat vector whose elements a channel yields, once. */
public final class ChannelSource implements Expansion {
  private final ReadableByteChannel channel;
  private final AtomicBoolean claimed = new AtomicBoolean();
  private boolean ended;

  private ChannelSource(ReadableByteChannel channel) {
    this.channel = channel;
  }

  public static Node of(ElementType type, ReadableByteChannel channel) {
    ChannelSink.requireBlocking("stream", channel);
    List<Promise> result = List.of(new Promise(type, Dims.of(Dims.UNKNOWN)));
    return Node.of(new Deferred("stream", true, result, new ChannelSource(channel)), type);
  }

  static @Nullable ChannelSource behind(Node node) {
    return node.form().operation() instanceof Deferred deferred
            && deferred.expansion() instanceof ChannelSource source
        ? source
        : null;
  }

  @Override
  public boolean readsOnce() {
    return true;
  }

  /** Whatever needs values has been through {@link Streams}, so this is a wish for the shape. */
  @Override
  public List<Node> expand(List<Node> operands) {
    requireUnread();
    throw new IllegalStateException(
        "stream: its length is not known until it has been read; use size(0), which counts in the"
            + " same pass as other results, or eval() to hold it in memory");
  }

  void requireUnread() {
    if (claimed.get()) {
      throw alreadyRead();
    }
  }

  void claim() {
    if (claimed.getAndSet(true)) {
      throw alreadyRead();
    }
  }

  private static IllegalStateException alreadyRead() {
    return new IllegalStateException(
        "stream: it has been read already, and a second pass is impossible; ask for all results"
            + " together with TVecs.evalAll, or open the channel again");
  }

  /** Fills {@code into} unless the channel ends first, and returns the number of elements. */
  int read(Storage into, ByteBuffer buffer) {
    ElementType type = into.type();
    int count = 0;
    while (!ended && count < into.length()) {
      buffer
          .clear()
          .limit((int) Math.min(buffer.capacity(), (into.length() - count) * type.bytes()));
      try {
        while (!ended && buffer.hasRemaining()) {
          ended = channel.read(buffer) < 0;
        }
      } catch (IOException e) {
        throw ChannelSink.failure("stream: cannot read the channel", e);
      }
      if (buffer.position() % type.bytes() != 0) {
        throw new IllegalArgumentException(
            "stream: the channel ends inside an element, after "
                + buffer.position() % type.bytes()
                + " of the "
                + type.bytes()
                + " bytes of an "
                + type);
      }
      Storage arrived = Storage.ofSegment(type, MemorySegment.ofBuffer(buffer.flip()));
      arrived.copyTo(0, into, count, arrived.length());
      count += (int) arrived.length();
    }
    return count;
  }
}
