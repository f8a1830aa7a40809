package dev.tvec.lib;

import dev.tvec.TVec;
import java.io.IOException;
import java.io.InputStream;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.channels.FileChannel.MapMode;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;

/** Reads and writes NumPy's .npy files: versions 1 to 3, either byte order, C or Fortran order. */
public final class Npy {
  /** Departures from what NumPy writes by default: version 1, little-endian, in C order. */
  public enum Option {
    /** The most significant byte first. */
    BIG_ENDIAN,
    /** The first axis varies fastest. */
    FORTRAN_ORDER,
    /** Format version 2.0. */
    VERSION_2,
    /** Format version 3.0. */
    VERSION_3
  }

  private static final int ZEROS_PER_WRITE = 1 << 20;

  /** A process may hold only about 65,000 mappings, and a small file is quicker to copy. */
  private static final long SMALLEST_MAPPED = 1 << 22;

  private Npy() {}

  /**
   * The array in {@code file}, as a dense vector of the matching type. {@code uint8} and {@code
   * uint16} become {@code I32}, {@code uint32} and {@code uint64} become {@code I64}, and {@code
   * float16} becomes {@code F32}.
   *
   * <p>A file of 4 MiB or more in the machine's byte order is mapped, not copied, so other programs
   * must leave it unchanged until the vector is evaluated with {@code eval()} or no longer used.
   * Replacing it with {@link #write} is safe.
   *
   * @throws IOException naming the file, the byte and the cause, if it is malformed or unsupported
   */
  public static TVec<?> read(Path file) throws IOException {
    try (SeekableByteChannel channel = DataFiles.open(file)) {
      InputStream in = Channels.newInputStream(channel);
      NpyHeader header = NpyParser.parse(file.toString(), in, channel.size());
      if (isWorthMapping(file, header)
          && !header.type().needsSwap(header.order())
          && channel instanceof FileChannel mappable) {
        return NpyData.vector(
            file.toString(),
            header,
            mappable.map(
                MapMode.READ_ONLY, channel.position(), header.dataBytes(), Arena.ofAuto()));
      }
      return NpyData.read(file.toString(), header, in);
    }
  }

  private static boolean isWorthMapping(Path file, NpyHeader header) {
    return header.dataBytes() >= SMALLEST_MAPPED && DataFiles.isOnDisk(file);
  }

  /**
   * As {@link #read(Path)}, where the type is known: {@code Npy.read(file, F32.class)}.
   *
   * @throws IOException also if the file holds another type; nothing is converted silently
   */
  public static <V extends TVec<V>> V read(Path file, Class<V> type) throws IOException {
    TVec<?> vector = read(file);
    if (!type.isInstance(vector)) {
      throw new IOException(
          "%s: holds %s, not %s; read it as that, or convert what Npy.read(file) returns"
              .formatted(file, vector.getClass().getSimpleName(), type.getSimpleName()));
    }
    return type.cast(vector);
  }

  /**
   * Evaluates a dense vector into {@code file}. The file is replaced in one step: after any failure
   * an existing file is intact, and vectors that were read from it keep their values.
   */
  public static void write(Path file, TVec<?> vector, Option... options) throws IOException {
    List<Option> chosen = List.of(options);
    if (chosen.contains(Option.VERSION_2) && chosen.contains(Option.VERSION_3)) {
      throw new IllegalArgumentException("Npy.write: choose VERSION_2 or VERSION_3, not both");
    }
    int version = chosen.contains(Option.VERSION_3) ? 3 : chosen.contains(Option.VERSION_2) ? 2 : 1;
    NpyHeader header =
        new NpyHeader(
            NpyType.of(vector),
            chosen.contains(Option.BIG_ENDIAN) ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN,
            chosen.contains(Option.FORTRAN_ORDER),
            Arrays.stream(Operands.denseDims("Npy.write", vector)).boxed().toList());
    DataFiles.replace(
        file,
        channel -> {
          if (!isWorthMapping(file, header)) {
            NpyData.write(Channels.newOutputStream(channel), header, version, vector);
            return;
          }
          ByteBuffer start = header.encode(version);
          long size = start.limit() + header.dataBytes();
          reserve(channel, size);
          try (Arena arena = Arena.ofShared()) {
            MemorySegment bytes = channel.map(MapMode.READ_WRITE, 0, size, arena);
            NpyData.fill(
                bytes.copyFrom(MemorySegment.ofBuffer(start)).asSlice(start.limit()),
                header,
                vector);
            bytes.force();
          }
        });
  }

  /** A full disk is an IOException here, where under a mapping it would be an InternalError. */
  private static void reserve(FileChannel channel, long size) throws IOException {
    ByteBuffer zeros = ByteBuffer.allocate((int) Math.min(size, ZEROS_PER_WRITE));
    for (long left = size; left > 0; ) {
      left -= channel.write(zeros.clear().limit((int) Math.min(left, zeros.capacity())));
    }
  }
}
