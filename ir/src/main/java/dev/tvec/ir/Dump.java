package dev.tvec.ir;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** Where the stages that {@code tvec.dump} names are written. */
public final class Dump {
  public static final Dump NONE = new Dump(List.of(), null);

  private static final List<String> STAGES =
      List.of("ir", "hlo", "dot", "llo", "vip", "source", "bytecode");
  private static final AtomicInteger FILES = new AtomicInteger();

  private final List<String> stages;
  private final @Nullable Path directory;

  private Dump(List<String> stages, @Nullable Path directory) {
    this.stages = stages;
    this.directory = directory;
  }

  /** Dumps the comma-separated {@code stages} to {@code directory}, or to standard error. */
  public static Dump of(String stages, @Nullable String directory) {
    List<String> wanted = new ArrayList<>();
    for (String part : stages.split(",", -1)) {
      String stage = part.strip();
      if (stage.equals("all")) {
        wanted.addAll(STAGES);
      } else if (STAGES.contains(stage)) {
        wanted.add(stage);
      } else if (!stage.isEmpty()) {
        throw new IllegalArgumentException(
            "tvec.dump: no stage is called '" + stage + "'; use any of " + STAGES + ", or all");
      }
    }
    return new Dump(wanted, directory == null ? null : Path.of(directory));
  }

  public boolean wants(String stage) {
    return stages.contains(stage);
  }

  /** Writes {@code text} if its stage is wanted; only then is its {@code toString} called. */
  public void write(String stage, String title, Object text) {
    if (!wants(stage)) {
      return;
    }
    String page = "// " + stage + ": " + title + "\n" + text.toString().stripTrailing() + "\n";
    if (directory == null) {
      System.err.println(page);
      return;
    }
    Path file = directory.resolve("%05d.%s".formatted(FILES.incrementAndGet(), stage));
    try {
      Files.createDirectories(directory);
      Files.writeString(file, page);
    } catch (IOException e) {
      throw new UncheckedIOException("tvec.dump.dir: cannot write " + file, e);
    }
  }
}
