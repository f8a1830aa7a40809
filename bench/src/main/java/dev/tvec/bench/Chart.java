package dev.tvec.bench;

import dev.tvec.bench.Comparison.Row;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;

/** Draws how long each peer takes , as a multiple of tvec's time. */
final class Chart {
  private static final int LEFT = 180;
  private static final int TOP = 50;
  private static final int ROW = 18;
  private static final int OCTAVE = 60;
  private static final int LEAST = -2;
  private static final int GREATEST = 7;
  private static final List<String> NAMES =
      List.of("C with OpenMP", "ND4J", "parallel stream", "plain loop");
  private static final List<String> COLOURS = List.of("#d55e00", "#009e73", "#0072b2", "#777777");

  private Chart() {}

  static void write(List<Row> rows, Path file) throws IOException {

    int bottom = TOP + ROW * rows.size();
    StringBuilder svg = new StringBuilder();
    add(
        svg,
        "<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%d' font-family='sans-serif' font-size='12'>",
        xOf(GREATEST) + 30,
        bottom + 40);
    add(svg, "<rect width='100%%' height='100%%' fill='white'/>");
    for (int power = LEAST; power <= GREATEST; power++) {
      add(
          svg,
          "<path d='M%d %dV%d' stroke='%s'/>",
          xOf(power),
          TOP - ROW / 2,
          bottom - ROW / 2,
          power == 0 ? "black" : "#ddd");
      add(
          svg,
          "<text x='%d' y='%d' text-anchor='middle'>%s</text>",
          xOf(power),
          bottom + 6,
          power < 0 ? "1/" + (1 << -power) : "" + (1 << power));
    }
    add(
        svg,
        "<text x='%d' y='%d'>The peer's time over tvec's: right of the black line, tvec is faster</text>",
        LEFT,
        bottom + 28);
    for (int peer = 0; peer < NAMES.size(); peer++) {
      dot(svg, LEFT + 130 * peer, 18, peer);
      add(svg, "<text x='%d' y='22'>%s</text>", LEFT + 130 * peer + 9, NAMES.get(peer));
    }
    for (int i = 0; i < rows.size(); i++) {
      Row row = rows.get(i);
      add(
          svg,
          "<text x='%d' y='%d' text-anchor='end'>%s</text>",
          LEFT - 14,
          TOP + ROW * i + 4,
          Tables.nameOf(row.workload()));
      double[] times = {row.c(), row.of(Peer.ND4J), row.of(Peer.STREAM), row.of(Peer.LOOP)};
      for (int peer = 0; peer < times.length; peer++) {
        if (!Double.isNaN(times[peer])) {
          double octaves = Math.log(times[peer] / row.of(Peer.TVEC)) / Math.log(2);
          dot(svg, xOf(Math.clamp(octaves, LEAST, GREATEST)), TOP + ROW * i, peer);
        }
      }
    }
    Files.writeString(file, svg.append("</svg>\n"));
  }

  private static int xOf(double octaves) {
    return LEFT + (int) Math.round(OCTAVE * (octaves - LEAST));
  }

  private static void dot(StringBuilder svg, int x, int y, int peer) {
    add(svg, "<circle cx='%d' cy='%d' r='4' fill='%s'/>", x, y, COLOURS.get(peer));
  }

  @SuppressWarnings("AnnotateFormatMethod")
  private static void add(StringBuilder svg, String format, Object... values) {
    svg.append(String.format(Locale.ROOT, format, values)).append('\n');
  }
}
