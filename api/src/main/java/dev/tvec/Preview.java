package dev.tvec;

import dev.tvec.frontend.derive.KeyLevel;
import dev.tvec.frontend.derive.SegmentLevel;
import dev.tvec.ir.Dims;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.stream.LongStream;

/** Lays a vector's values out in brackets, as NumPy's {@code str} does. */
final class Preview {
  private static final int MOST_SHOWN = 1000;
  private static final int EDGE = 3;
  private static final int LINE = 75;
  private static final long GAP = -1;

  /** The range of the next level's items that an item of one level holds. */
  private interface Tree {
    long start(int depth, long item);
  }

  private final int rank;
  private final Tree tree;
  private final boolean elides;
  private final LongStream.Builder positions = LongStream.builder();
  private final StringBuilder text = new StringBuilder();

  private Preview(int rank, Tree tree, boolean elides) {
    this.rank = rank;
    this.tree = tree;
    this.elides = elides;
  }

  static String of(TVec<?> given) {
    TVec<?> vector =
        given.nesting != null && given.nesting.innermost() instanceof KeyLevel
            ? given.group()
            : given;
    Preview preview =
        vector.nesting == null
            ? dense(vector.eval().dims())
            : nested(vector.eval().nesting(), vector.length());
    if (vector.nesting == null && vector.length() == 0) {
      return "[]";
    }
    preview.choose(0, 0);
    Iterator<String> cells =
        Cells.of(
                vector.flatten().gather(I64.wrap(preview.positions.build().toArray())),
                preview.rank == 0)
            .iterator();
    preview.print(0, 0, cells);
    return preview.text.toString();
  }

  private static Preview dense(long[] dims) {
    return new Preview(
        dims.length, (depth, item) -> item * dims[depth], Dims.of(dims).length() > MOST_SHOWN);
  }

  private static Preview nested(Nesting nesting, long length) {
    List<long[]> offsets = new ArrayList<>();
    for (Nesting level = nesting;
        level != null && level.innermost() instanceof SegmentLevel;
        level = level.outer()) {
      offsets.addFirst(level.offsets().copyOut());
    }
    offsets.addFirst(new long[] {0, offsets.getFirst().length - 1});
    return new Preview(
        offsets.size(),
        (depth, item) -> offsets.get(depth)[(int) item],
        Math.max(length, offsets.getLast().length) > MOST_SHOWN);
  }

  private long[] shown(int depth, long item) {
    long from = tree.start(depth, item);
    long to = tree.start(depth, item + 1);
    return elides && to - from > 2 * EDGE
        ? LongStream.rangeClosed(0, 2 * EDGE)
            .map(i -> i < EDGE ? from + i : i == EDGE ? GAP : to - 1 - 2 * EDGE + i)
            .toArray()
        : LongStream.range(from, to).toArray();
  }

  private void choose(int depth, long item) {
    if (depth == rank) {
      positions.add(item);
    } else {
      Arrays.stream(shown(depth, item))
          .filter(inner -> inner != GAP)
          .forEach(inner -> choose(depth + 1, inner));
    }
  }

  private void print(int depth, long item, Iterator<String> cells) {
    if (depth == rank) {
      text.append(cells.next());
      return;
    }
    text.append('[');
    long[] shown = shown(depth, item);
    for (int i = 0; i < shown.length; i++) {
      int before = text.length();
      text.append(
          i == 0
              ? ""
              : depth == rank - 1 ? " " : "\n".repeat(rank - 1 - depth) + " ".repeat(depth + 1));
      if (shown[i] == GAP) {
        text.append("...");
      } else {
        print(depth + 1, shown[i], cells);
      }
      if (i > 0 && depth == rank - 1 && text.length() - text.lastIndexOf("\n") - 1 > LINE - rank) {
        text.replace(
            text.substring(0, before).stripTrailing().length(),
            before + 1,
            "\n" + " ".repeat(rank));
      }
    }
    text.append(']');
  }
}
