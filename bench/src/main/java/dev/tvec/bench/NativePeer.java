package dev.tvec.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The C program with OpenMP, built at each vector width that may be fastest. It needs gcc. */
final class NativePeer {
  private final List<Path> programs = new ArrayList<>();

  NativePeer() throws IOException, InterruptedException {
    Path folder = Files.createTempDirectory("tvec-bench");
    folder.toFile().deleteOnExit();
    Path source = folder.resolve("peer.c");
    source.toFile().deleteOnExit();
    try (InputStream text = requireNonNull(NativePeer.class.getResourceAsStream("peer.c"))) {
      Files.copy(text, source);
    }
    boolean x86 = "amd64".equals(System.getProperty("os.arch"));
    for (String width :
        x86 ? List.of("-mprefer-vector-width=256", "-mprefer-vector-width=512") : List.of("-O3")) {
      Path program = folder.resolve("peer" + programs.size());
      program.toFile().deleteOnExit();
      run(
          "gcc",
          "-O3",
          "-march=native",
          "-ffast-math",
          "-fopenmp",
          width,
          source.toString(),
          "-o",
          program.toString(),
          "-lm");
      programs.add(program);
    }
  }

  /**
   * The microseconds of the faster build, after a check of its result; NaN if it lacks the
   * workload.
   */
  double time(Workload workload, int count, double expected)
      throws IOException, InterruptedException {
    double best = Double.NaN;
    for (Path program : programs) {
      List<String> lines =
          run(program.toString(), workload.name(), Integer.toString(count)).lines().toList();
      if (!lines.isEmpty()) {
        Suite.requireAgreement(workload, count, "C", Double.parseDouble(lines.getLast()), expected);
        double micros = Double.parseDouble(lines.getFirst());
        best = best < micros ? best : micros;
      }
    }
    return best;
  }

  private static String run(String... command) throws IOException, InterruptedException {
    ProcessBuilder builder =
        new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT);
    builder.environment().put("OMP_PROC_BIND", "true");
    Process process = builder.start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    if (process.waitFor() != 0) {
      throw new IOException(String.join(" ", command) + " ended with " + process.exitValue());
    }
    return output;
  }
}
