package dev.tvec.bench;

import dev.tvec.Engine;
import dev.tvec.bench.Comparison.Row;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.MathContext;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;

/** Writes the report's rows as Markdown, between two markers of the page. */
final class Tables {
  static final String HEADER =
      """
      | Workload | Size | tvec | C | ND4J | Stream | tvec, 1 thread | Loop | Vector API |
      | --- | ---: | ---: | ---: | ---: | ---: | ---: | ---: | ---: |
      """;

  private static final String BEGIN = "<!-- report -->\n";
  private static final String END = "<!-- end of report -->";

  private Tables() {}

  static void write(List<Row> rows, Path page) throws IOException {
    String text = Files.readString(page);
    if (!text.contains(BEGIN) || !text.contains(END)) {
      throw new IOException(page + " lacks the markers " + BEGIN.strip() + " and " + END);
    }
    StringBuilder tables = new StringBuilder();
    tables.append(
        "Measured with %d threads and %d-bit vectors, on %s %s (%s). Times are in microseconds.\n"
            .formatted(
                Engine.current().threads(),
                Engine.current().vectorBits(),
                System.getProperty("java.vendor"),
                System.getProperty("java.version"),
                System.getProperty("os.arch")));
    for (Workload.Family family : Workload.Family.values()) {
      tables.append("\n### ").append(family.name().charAt(0)).append(nameOf(family).substring(1));
      tables.append("\n\n").append(HEADER);
      rows.stream()
          .filter(row -> row.workload().family() == family)
          .forEach(row -> tables.append(line(row)));
    }
    Files.writeString(
        page,
        text.substring(0, text.indexOf(BEGIN))
            + BEGIN
            + tables
            + text.substring(text.indexOf(END)));
  }

  static String line(Row row) {
    StringJoiner cells = new StringJoiner(" | ", "| ", " |\n");
    cells
        .add(nameOf(row.workload()))
        .add(String.format(Locale.ROOT, "%,d", row.workload().count(Workload.Size.LARGE)));
    cells.add(figure(row.of(Peer.TVEC))).add(figure(row.c()));
    for (Peer peer :
        List.of(Peer.ND4J, Peer.STREAM, Peer.TVEC_ONE_THREAD, Peer.LOOP, Peer.VECTOR_API)) {
      cells.add(figure(row.of(peer)));
    }
    return cells.toString();
  }

  static String nameOf(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT).replace('_', ' ');
  }

  private static String figure(double micros) {
    return Double.isNaN(micros) ? "" : new BigDecimal(micros, new MathContext(3)).toPlainString();
  }
}
