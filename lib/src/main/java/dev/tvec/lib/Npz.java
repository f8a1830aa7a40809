package dev.tvec.lib;

import dev.tvec.TVec;
import java.io.BufferedOutputStream;
import java.io.EOFException;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteOrder;
import java.nio.channels.Channels;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;

/** Reads and writes NumPy's .npz archives, which hold an array for each of several names. */
public final class Npz {
  private static final String SUFFIX = ".npy";

  private Npz() {}

  /**
   * The arrays that {@code numpy.savez} or {@code savez_compressed} wrote, in the archive's order,
   * with the types of {@link Npy#read}. They are copied to the heap, of which they may take half.
   *
   * @throws IOException naming the file, the array and the cause, if it is malformed or unsupported
   */
  public static Map<String, TVec<?>> read(Path file) throws IOException {
    return read(file, DataFiles.inflationLimit());
  }

  /**
   * As {@link #read(Path)}, but refuses at once an archive that inflates to more than {@code
   * mostBytes}.
   */
  public static Map<String, TVec<?>> read(Path file, long mostBytes) throws IOException {
    DataFiles.open(file).close();
    if (DataFiles.isOnDisk(file)) {
      return read(file.toString(), file.toFile(), mostBytes);
    }
    Path copy = Files.createTempFile("tvec", ".npz");
    try (OutputStream out = Files.newOutputStream(copy)) {
      Files.copy(file, out);
      return read(file.toString(), copy.toFile(), mostBytes);
    } finally {
      Files.delete(copy);
    }
  }

  private static Map<String, TVec<?>> read(String source, File file, long mostBytes)
      throws IOException {
    try (ZipFile zip = new ZipFile(file)) {
      List<? extends ZipEntry> entries =
          zip.stream().filter(entry -> !entry.isDirectory()).toList();
      double bytes = entries.stream().mapToDouble(ZipEntry::getSize).sum();
      if (bytes > (double) mostBytes) {
        throw new IOException(
            "%s: it inflates to %.0f bytes, over the limit of %d; Npz.read(file, mostBytes) sets another"
                .formatted(source, bytes, mostBytes));
      }
      Map<String, TVec<?>> arrays = new LinkedHashMap<>();
      for (ZipEntry entry : entries) {
        String name = entry.getName();
        String place = source + ", entry " + DataFiles.quote(name);
        name = name.endsWith(SUFFIX) ? name.substring(0, name.length() - SUFFIX.length()) : name;
        if (arrays.put(name, read(place, zip, entry)) != null) {
          throw new IOException(place + ": an earlier array has the same name");
        }
      }
      return arrays;
    } catch (ZipException | EOFException e) {
      throw new IOException(
          source + ": not a whole zip archive, as .npz files are: " + e.getMessage(), e);
    }
  }

  private static TVec<?> read(String place, ZipFile zip, ZipEntry entry) throws IOException {
    if (entry.getSize() / DataFiles.BEST_COMPRESSION > entry.getCompressedSize()) {
      throw new IOException(
          place + ": truncated: it claims more bytes than its compressed ones can hold");
    }
    try (CheckedInputStream in = new CheckedInputStream(zip.getInputStream(entry), new CRC32())) {
      TVec<?> array = NpyData.read(place, NpyParser.parse(place, in, entry.getSize()), in);
      if (in.read() >= 0 || in.getChecksum().getValue() != entry.getCrc()) {
        throw new IOException(place + ": damaged: its bytes do not match the archive's checksum");
      }
      return array;
    }
  }

  /**
   * Evaluates dense vectors into an archive that {@code numpy.load} opens, in the map's order and
   * without compression. The file is replaced in one step, so after any failure an existing one is
   * intact.
   */
  public static void write(Path file, Map<String, ? extends TVec<?>> arrays) throws IOException {
    DataFiles.replace(
        file,
        channel -> {
          // Closing the stream would close the channel, which has yet to be forced.
          ZipOutputStream zip =
              new ZipOutputStream(new BufferedOutputStream(Channels.newOutputStream(channel)));
          zip.setLevel(Deflater.NO_COMPRESSION);
          for (Map.Entry<String, ? extends TVec<?>> array : arrays.entrySet()) {
            TVec<?> vector = array.getValue();
            List<Long> shape =
                Arrays.stream(Operands.denseDims("Npz.write", vector)).boxed().toList();
            ZipEntry entry =
                new ZipEntry(
                    Objects.requireNonNull(array.getKey(), "Npz.write: a name is null") + SUFFIX);
            entry.setTimeLocal(
                LocalDateTime.of(2000, 1, 1, 0, 0)); // Equal arrays then give equal files.
            zip.putNextEntry(entry);
            NpyData.write(
                zip,
                new NpyHeader(NpyType.of(vector), ByteOrder.LITTLE_ENDIAN, false, shape),
                1,
                vector);
          }
          zip.finish();
          zip.flush();
        });
  }
}
