package dev.tvec.engine.stream;

import dev.tvec.mm.ElementType;
import dev.tvec.mm.Storage;
import dev.tvec.trt.Workers;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.channels.Channel;
import java.nio.channels.SelectableChannel;
import java.nio.channels.WritableByteChannel;

/** Writes elements to a channel, in native byte order. */
public final class ChannelSink implements Outlet {
  /** The JDK copies a heap buffer through a direct one of its size, which each thread keeps. */
  static final int BUFFER_BYTES = 1 << 16;

  private final WritableByteChannel channel;
  private final ByteBuffer buffer = ByteBuffer.allocate(BUFFER_BYTES);

  public ChannelSink(WritableByteChannel channel) {
    requireBlocking("copyOut", channel);
    this.channel = channel;
  }

  static void requireBlocking(String operator, Channel channel) {
    if (!channel.isOpen()) {
      throw new IllegalArgumentException(operator + ": the channel is closed");
    } else if (channel instanceof SelectableChannel selectable && !selectable.isBlocking()) {
      throw new IllegalArgumentException(
          operator + ": the channel must block; call configureBlocking(true)");
    }
  }

  /** An interrupt closes the channel, and is reported like any other cancellation. */
  static UncheckedIOException failure(String message, IOException cause) {
    Workers.pollThread();
    return new UncheckedIOException(message + ": " + cause, cause);
  }

  @Override
  public void accept(Storage piece) {
    ElementType type = piece.type();
    Storage staged = Storage.ofSegment(type, MemorySegment.ofArray(buffer.array()));
    for (long at = 0; at < piece.length(); at += staged.length()) {
      Workers.pollThread();
      int count = (int) Math.min(staged.length(), piece.length() - at);
      piece.copyTo(at, staged, 0, count);
      buffer.clear().limit(count * type.bytes());
      try {
        while (buffer.hasRemaining()) {
          channel.write(buffer);
        }
      } catch (IOException e) {
        throw failure("copyOut: cannot write to the channel", e);
      }
    }
  }
}
