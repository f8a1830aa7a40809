package dev.tvec.lib;

import dev.tvec.I64;
import dev.tvec.TVec;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.Arrays;

/** Moves the elements of one array between a vector and the bytes after its header. */
final class NpyData {
  private static final int CHUNK_BYTES = 1 << 16;

  private NpyData() {}

  /** Copies them from a stream, which {@code source} names in messages. */
  static TVec<?> read(String source, NpyHeader header, InputStream in) throws IOException {
    NpyType type = header.type();
    MemorySegment data = type.allocate(header.dataBytes() / type.bytes());
    byte[] chunk = new byte[(int) Math.min(CHUNK_BYTES, data.byteSize())];
    for (long at = 0; at < data.byteSize(); at += chunk.length) {
      int count = (int) Math.min(chunk.length, data.byteSize() - at);
      if (in.readNBytes(chunk, 0, count) < count) {
        throw new IOException(source + ": truncated: the elements end early");
      }
      MemorySegment.copy(chunk, 0, data, ValueLayout.JAVA_BYTE, at, count);
    }
    if (type.needsSwap(header.order())) {
      type.swap(data);
    }
    return vector(source, header, data);
  }

  /** The vector of elements that are in the machine's byte order. */
  static TVec<?> vector(String source, NpyHeader header, MemorySegment data) throws IOException {
    TVec<?> flat = header.type().wrap(data);
    if (header.type() == NpyType.UINT64 && ((I64) flat).minReduce().item() < 0) {
      I64 position = ((I64) flat).lt(0).toI8().maxIndex();
      throw new IOException(
          "%s: the uint64 %s at position %d does not fit I64; save it as float64, or view it as int64"
              .formatted(
                  source,
                  Long.toUnsignedString(((I64) flat).gather(position).item()),
                  position.item()));
    }
    long[] dims = header.dims();
    if (!header.fortranOrder()) {
      return flat.reshape(dims);
    }
    long[] reversed = new long[dims.length];
    Arrays.setAll(reversed, axis -> dims[dims.length - 1 - axis]);
    return flat.reshape(reversed).transpose();
  }

  /** Evaluates a vector into memory of its size, as the header says. */
  static void fill(MemorySegment data, NpyHeader header, TVec<?> vector) {
    (header.fortranOrder() ? vector.transpose() : vector).copyOut(data);
    if (header.type().needsSwap(header.order())) {
      header.type().swap(data);
    }
  }

  /** Writes a whole .npy file to a stream. */
  static void write(OutputStream out, NpyHeader header, int version, TVec<?> vector)
      throws IOException {
    MemorySegment data = header.type().allocate(header.dataBytes() / header.type().bytes());
    fill(data, header, vector);
    out.write(header.encode(version).array());
    for (long at = 0; at < data.byteSize(); at += CHUNK_BYTES) {
      out.write(
          data.asSlice(at, Math.min(CHUNK_BYTES, data.byteSize() - at))
              .toArray(ValueLayout.JAVA_BYTE));
    }
  }
}
