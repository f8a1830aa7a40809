package dev.tvec;

import dev.tvec.engine.Evaluator;
import dev.tvec.frontend.derive.Algebra;
import dev.tvec.frontend.derive.SegmentLevel;
import dev.tvec.frontend.derive.Views;
import dev.tvec.frontend.trace.Preparation;
import dev.tvec.frontend.trace.Tracing;
import dev.tvec.ir.Dims;
import dev.tvec.ir.Node;
import dev.tvec.ir.Nodes;
import dev.tvec.mm.ElementType;
import dev.tvec.mm.Storage;
import java.lang.foreign.MemorySegment;
import java.lang.reflect.Array;
import java.nio.channels.ReadableByteChannel;
import java.util.ArrayList;
import java.util.List;

/** Moves elements in and out, once for all types. An {@code Object} is an array of primitives. */
final class Transfers {
  private Transfers() {}

  /** Rows laid end to end, and the segments that they are. */
  record Rows(Node values, Nesting nesting) {}

  static Node wrap(ElementType type, Object array) {
    return wrap(Storage.ofArray(type, Require.present("wrap", "the array", array)));
  }

  private static Node wrap(Storage memory) {
    Preparation preparation = Preparation.current();
    return preparation == null ? flat(memory, false) : preparation.wrap(memory);
  }

  static Node wrap(ElementType type, MemorySegment memory) {
    Storage storage = Storage.ofSegment(type, Require.present("wrap", "the memory", memory));
    storage.requireReadable();
    return wrap(storage);
  }

  static Node stream(ElementType type, ReadableByteChannel channel) {
    return Evaluator.streamed(type, Require.present("stream", "the channel", channel));
  }

  private static Node flat(Storage storage, boolean owned) {
    return Nodes.stored(storage, Dims.of(storage.length()), owned);
  }

  static Node copy(ElementType type, Object array) {
    return copy(type, array, 0, Array.getLength(Require.present("of", "the array", array)), 1);
  }

  static Node copy(ElementType type, Object array, int offset, int count, int stride) {
    Storage source = Storage.ofArray(type, Require.present("of", "the array", array));
    if (count < 0) {
      throw new IllegalArgumentException("of: the count " + count + " is negative");
    }
    long last = offset + (count - 1L) * stride;
    boolean fits =
        count == 0
            ? offset >= 0 && offset <= source.length()
            : Math.min(offset, last) >= 0 && Math.max(offset, last) < source.length();
    if (!fits) {
      throw new IllegalArgumentException(
          "of: %s elements from offset %s with stride %s do not fit %s"
              .formatted(count, offset, stride, source));
    }
    Object copy = type.newArray(count);
    source.read(offset, 0, stride, copy, 0, count, 1, count);
    return flat(Storage.ofArray(type, copy), true);
  }

  static Node matrix(ElementType type, Object[] rows) {
    long[] offsets = offsets("of", rows);
    long columns = rows.length == 0 ? 0 : offsets[1];
    for (int row = 1; row < rows.length; row++) {
      long length = offsets[row + 1] - offsets[row];
      if (length != columns) {
        throw new IllegalArgumentException(
            "of: row %s has %s elements but row 0 has %s; nested takes rows of any lengths"
                .formatted(row, length, columns));
      }
    }
    return Nodes.stored(joined(type, rows, offsets), Dims.of(rows.length, columns), true);
  }

  static Rows nested(ElementType type, Object[] rows) {
    long[] offsets = offsets("nested", rows);
    Node values = flat(joined(type, rows, offsets), true);
    Node starts = flat(Storage.ofArray(ElementType.I64, offsets), true);
    return new Rows(values, new Nesting(SegmentLevel.fitting(starts, values)));
  }

  private static long[] offsets(String operator, Object[] rows) {
    long[] offsets = new long[Require.present(operator, "the rows", rows).length + 1];
    for (int row = 0; row < rows.length; row++) {
      if (rows[row] == null) {
        throw new NullPointerException(operator + ": row " + row + " must not be null");
      }
      offsets[row + 1] = offsets[row] + Array.getLength(rows[row]);
    }
    return offsets;
  }

  private static Storage joined(ElementType type, Object[] rows, long[] offsets) {
    Storage all = Storage.allocate(type, offsets[rows.length]);
    for (int row = 0; row < rows.length; row++) {
      Storage.ofArray(type, rows[row])
          .copyTo(0, all, offsets[row], offsets[row + 1] - offsets[row]);
    }
    return all;
  }

  static Node constant(ElementType type, long bits, long[] dims) {
    return Views.spread("constant", Nodes.constant(type, bits), Views.dims("constant", dims));
  }

  static Node index(ElementType type, long length) {
    if (type == ElementType.I32 && length > 1L << 31) {
      throw new IllegalArgumentException(
          "index: positions below " + length + " overflow I32; use I64.index");
    }
    return Algebra.index(type, Views.dims("index", length).length());
  }

  static Object copyOut(Node node) {
    return evaluator("copyOut").toArray(node);
  }

  static void copyOut(Node node, Object into) {
    copyOut(node, Storage.ofArray(node.type(), Require.present("copyOut", "the array", into)));
  }

  static void copyOut(Node node, Storage into) {
    Preparation preparation = Preparation.current();
    if (preparation == null) {
      Evaluator.current().copyOut(node, into);
    } else {
      preparation.copyOut(node, into);
    }
  }

  /** The engine to ask for a value. */
  static Evaluator evaluator(String operator) {
    Preparation.requireNone(operator);
    return Evaluator.current();
  }

  /** The known dims of any node, traced or not. */
  static Dims dims(Node node) {
    Dims dims = node.dims();
    return dims.isKnown()
        ? dims
        : Tracing.dims(node, untraced -> Evaluator.current().dims(untraced));
  }

  static List<Node> nodes(String operator, TVec<?>[] vectors) {
    List<Node> nodes = new ArrayList<>();
    for (TVec<?> vector : Require.present(operator, "the vectors", vectors)) {
      nodes.addAll(Require.present(operator, "a vector", vector).nodes());
    }
    return nodes;
  }

  static void evaluate(List<Node> roots) {
    if (!roots.isEmpty()) {
      evaluator("eval").evaluate(roots);
    }
  }

  static long item(Node node) {
    return evaluator("item").item(node);
  }
}
