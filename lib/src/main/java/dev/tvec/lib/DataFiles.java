package dev.tvec.lib;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributeView;
import java.util.concurrent.ThreadLocalRandom;

/** What the file formats share: opening, replacing, and quoting in messages. */
final class DataFiles {
  static final int LONGEST_ARRAY = Integer.MAX_VALUE - 8;

  /** The most that deflating can shrink its input. */
  static final long BEST_COMPRESSION = 1032;

  private static final int LONGEST_QUOTE = 40;

  interface Contents {
    void writeTo(FileChannel channel) throws IOException;
  }

  private DataFiles() {}

  /** Readers check a header against the file's size, so a pipe will not do. */
  static SeekableByteChannel open(Path file) throws IOException {
    if (Files.notExists(file)) {
      throw new NoSuchFileException(file.toString(), null, "no such file");
    }
    requireRegular(file);
    return Files.newByteChannel(file);
  }

  /**
   * False for a path in a zip file system, for one, which can be neither mapped nor a {@code File}.
   */
  static boolean isOnDisk(Path file) {
    return file.getFileSystem().equals(FileSystems.getDefault());
  }

  /**
   * The most bytes that a compressed file may become in memory, unless the caller says otherwise.
   */
  static long inflationLimit() {
    return Runtime.getRuntime().maxMemory() / 2;
  }

  /**
   * Writes a new file and then renames it over the old one. So a failure leaves the old one whole,
   * and whoever has it mapped keeps seeing its contents.
   */
  static void replace(Path file, Contents contents) throws IOException {
    boolean exists = Files.exists(file);
    Path target = exists ? file.toRealPath() : file.toAbsolutePath();
    requireRegular(file);
    if (exists && !Files.isWritable(target)) {
      throw new AccessDeniedException(file.toString(), null, "the file is read-only");
    }
    if (!Files.isDirectory(target.resolveSibling("."))) {
      throw new NoSuchFileException(file.toString(), null, "its folder does not exist");
    }
    // Not createTempFile, whose result only its owner may read.
    Path draft =
        target.resolveSibling(".tvec-" + Long.toHexString(ThreadLocalRandom.current().nextLong()));
    try {
      try (FileChannel channel = FileChannel.open(draft, CREATE_NEW, READ, WRITE)) {
        PosixFileAttributeView view =
            Files.getFileAttributeView(draft, PosixFileAttributeView.class);
        if (exists && view != null) {
          view.setPermissions(Files.getPosixFilePermissions(target));
        }
        contents.writeTo(channel);
        channel.force(false);
      }
      Files.move(draft, target, ATOMIC_MOVE, REPLACE_EXISTING);
    } catch (IOException e) {
      throw new IOException(file + ": not written: " + e, e);
    } finally {
      Files.deleteIfExists(draft);
    }
  }

  private static void requireRegular(Path file) throws IOException {
    if (Files.exists(file) && !Files.isRegularFile(file)) {
      throw new FileSystemException(file.toString(), null, "not a regular file");
    }
  }

  /** Text from a file, made short and printable. */
  static String quote(String text) {
    StringBuilder quoted = new StringBuilder("'");
    for (int i = 0; i < Math.min(text.length(), LONGEST_QUOTE); i++) {
      char c = text.charAt(i);
      quoted.append(c >= ' ' && c <= '~' ? String.valueOf(c) : "\\x%02x".formatted((int) c));
    }
    return quoted.append(text.length() > LONGEST_QUOTE ? "...'" : "'").toString();
  }
}
