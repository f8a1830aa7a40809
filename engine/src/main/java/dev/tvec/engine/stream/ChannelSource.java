package dev.tvec.engine.stream;

import dev.tvec.ir.AwaitsValues.Streamed;
import dev.tvec.ir.Feed;
import dev.tvec.ir.Node;
import dev.tvec.mm.ElementType;
import dev.tvec.mm.Storage;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.channels.ReadableByteChannel;

/** Reads the elements of a stream from its channel, in native byte order. */
public final class ChannelSource {
  private final ReadableByteChannel channel;
  private boolean ended;

  /** Claims the feed. */
  ChannelSource(Feed feed) {
    this.channel = feed.claim();
  }

  /** A flat vector whose elements the channel yields, once. */
  public static Node streamed(ElementType type, ReadableByteChannel channel) {
    ChannelSink.requireBlocking("stream", channel);
    return Node.of(new Streamed(type, new Feed(channel)), type);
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
