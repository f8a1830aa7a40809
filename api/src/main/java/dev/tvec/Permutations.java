package dev.tvec;

import dev.tvec.frontend.derive.Algebra;
import dev.tvec.frontend.derive.Gathers;
import dev.tvec.frontend.derive.KeyLevel;
import dev.tvec.frontend.derive.Level;
import dev.tvec.frontend.derive.Packs;
import dev.tvec.frontend.derive.SegmentLevel;
import dev.tvec.frontend.derive.SegmentOffsets;
import dev.tvec.frontend.derive.Slabs;
import dev.tvec.frontend.derive.Slices;
import dev.tvec.frontend.derive.Views;
import dev.tvec.frontend.derive.WithinSegments;
import dev.tvec.ir.Accuracy;
import dev.tvec.ir.Node;
import dev.tvec.ir.Operation;
import dev.tvec.ir.Site;
import java.util.Arrays;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Builds the operators that move elements, for each kind of shape that they have a meaning on. */
final class Permutations {
  private Permutations() {}

  static <V extends TVec<V>> V gather(TVec<V> source, Integral<?> index) {
    Node flat = Require.flat("gather", "the source", source);
    Node node = Gathers.gather("gather", flat, Require.present("gather", "the index", index).node);
    return source.make(node, index.nesting, tolerance(source, index));
  }

  static <V extends TVec<V>> V gather(TVec<V> source, Integral<?> index, TVec<V> fallback) {
    Node flat = Require.flat("gather", "the source", source);
    Agreement agreement = new Agreement("gather", index, fallback);
    Node node = agreement.guarded(Gathers.gatherOr(flat, index.node, fallback.node));
    return source.make(
        node, index.nesting, Agreement.tighter(source.tolerance, agreement.tolerance()));
  }

  static <V extends TVec<V>> V take(TVec<V> source, int axis, Integral<?> index) {
    Node dense = Require.axis("take", source, axis);
    Node at = slices("take", index);
    Node node =
        source.rank() == 1
            ? Gathers.gather("take", dense, at)
            : Slabs.take("take", dense, axis, at, Site.unlessWithin(at, 0, dense.dims().get(axis)));
    return source.make(node, null, tolerance(source, index));
  }

  /** The node of an index that is flat or has rank 0. */
  private static Node slices(String operator, Integral<?> index) {
    return Require.present(operator, "the index", index).rank() == 0
        ? index.node
        : Require.flat(operator, "an index of a rank above 0", index);
  }

  static <V extends TVec<V>> V put(TVec<V> base, int axis, Integral<?> index, TVec<V> part) {
    Node node =
        Slabs.put(
            Require.axis("put", base, axis),
            axis,
            slices("put", index),
            Require.dense("put", "the part", part),
            Site.ofCaller());
    return base.make(node, null, Agreement.tighter(tolerance(base, part), index.tolerance));
  }

  static <V extends TVec<V>> V sliceAt(TVec<V> source, int axis, Integral<?> from, long length) {
    Node dense = Require.axis("sliceAt", source, axis);
    if (Require.present("sliceAt", "the start", from).rank() > 0) {
      throw new IllegalArgumentException("sliceAt: the start must have rank 0, not " + from);
    }
    return source.make(
        Slabs.sliceAt(dense, axis, from.node, length, Site.ofCaller()),
        null,
        tolerance(source, from));
  }

  static <V extends TVec<V>> V gatherWithin(TVec<V> source, Integral<?> index) {
    Nesting from = source.nesting;
    Nesting to = Require.present("gatherWithin", "the index", index).nesting;
    Node node;
    if (from == null && to == null) {
      node = Gathers.withinRows(source.node, index.node, Site.ofCaller());
    } else if (from != null && to != null) {
      node = Gathers.withinGroups(source.node, from.innermost(), index.node, to.innermost());
    } else {
      throw new IllegalArgumentException(
          "gatherWithin: "
              + source
              + " and the index "
              + index
              + " must both be dense or both have a nesting; use applyNesting or flatten");
    }
    return source.make(node, to, tolerance(source, index));
  }

  static <V extends TVec<V>> V scatter(TVec<V> values, Integral<?> index, TVec<V> base) {
    Node flat = Require.flat("scatter", "the base", base);
    Agreement agreement = new Agreement("scatter", values, index);
    Node spread = agreement.guarded(Views.conformed("scatter", values.node, index.node));
    Node node =
        Gathers.scatter(
            spread, index.node, flat, Site.unlessWithin(index.node, 0, flat.dims().length()));
    return base.make(node, null, Agreement.tighter(agreement.tolerance(), base.tolerance));
  }

  static <V extends TVec<V>> V pack(TVec<V> vector, Bool keep) {
    Agreement agreement = new Agreement("pack", vector, keep);
    Node values = Require.line("pack", vector, "flatten it first");
    Node flags = agreement.guarded(Views.conformed("pack", keep.node, values));
    Node packed = Packs.pack(values, flags);
    return vector.make(packed, packed(vector.nesting, flags, packed), agreement.tolerance());
  }

  static <V extends TVec<V>> V pack(TVec<V> vector, int axis, Bool keep) {
    Node dense = Require.axis("pack", vector, axis);
    Node line = Views.lineAlong(dense, axis);
    Node flags = Algebra.matching("pack", Require.flat("pack", "the flags", keep), line);
    Node kept =
        vector.rank() == 1
            ? Packs.pack(dense, flags)
            : Slabs.take("pack", dense, axis, Packs.pack(line, flags), Site.ofCaller());
    return vector.make(kept, null, tolerance(vector, keep));
  }

  private static @Nullable Nesting packed(@Nullable Nesting nesting, Node keep, Node packed) {
    return nesting == null ? null : nesting.withInnermost(nesting.innermost().packed(keep, packed));
  }

  static <V extends TVec<V>> V unpack(TVec<V> vector, Bool where, TVec<V> fill) {
    Agreement agreement = new Agreement("unpack", where, fill);
    Node values = Require.line("unpack", vector, "flatten it first");
    Node flags = Require.line("unpack", where, "flatten it first");
    if (vector.nesting != null) {
      // Values must not cross into another group, so they need the nesting that pack would give.
      Node kept = Packs.pack(flags, flags);
      Bool expected = new Bool(kept, packed(where.nesting, flags, kept), null);
      values = new Agreement("unpack", vector, expected).guarded(values);
    }
    Node others = Views.conformed("unpack", fill.node, flags);
    Node node = agreement.guarded(Packs.unpack(values, flags, others, Site.ofCaller()));
    return vector.make(
        node, where.nesting, Agreement.tighter(vector.tolerance, agreement.tolerance()));
  }

  static <V extends TVec<V>> V shift(TVec<V> vector, Border border, long[] offsets) {
    Operation.Edge edge = Require.present("shiftPermute", "the border", border).edge;
    Require.present("shiftPermute", "the offsets", offsets);
    if (vector.nesting == null) {
      return vector.with(Slices.shift(vector.node, edge, offsets));
    }
    if (offsets.length != 1) {
      throw new IllegalArgumentException(
          "shiftPermute: " + vector + " needs one offset, not " + Arrays.toString(offsets));
    }
    long offset = offsets[0];
    return within("shiftPermute", vector, vector.nesting, segments -> segments.shift(edge, offset));
  }

  static <V extends TVec<V>> V reverse(TVec<V> vector) {
    if (vector.nesting != null) {
      return within("reverse", vector, vector.nesting, WithinSegments::reverse);
    }
    Node line = Require.line("reverse", vector, "name the axis, or flatten it");
    return vector.with(vector.rank() == 0 ? vector.node : Slices.reverse(line, 0));
  }

  private static <V extends TVec<V>> V within(
      String operator, TVec<V> vector, Nesting nesting, Function<WithinSegments, Node> move) {
    return vector.with(
        nesting
            .innermost()
            .groupwise(
                operator,
                vector.node,
                vector.node.type(),
                (values, segments) -> move.apply(new WithinSegments(values, segments))));
  }

  static <V extends TVec<V>> V split(TVec<V> vector, Bool first) {
    Agreement agreement = new Agreement("split", vector, first);
    Node values = Require.line("split", vector, "flatten it first");
    Node flags = agreement.guarded(Views.conformed("split", first.node, values));
    Nesting nesting =
        vector.nesting != null
            ? vector.nesting
            : new Nesting(SegmentLevel.fitting(SegmentOffsets.whole(values), values));
    return switch (nesting.innermost()) {
      case KeyLevel keys ->
          vector.make(
              agreement.guarded(values),
              nesting.withHalves(keys.split(flags)),
              agreement.tolerance());
      case SegmentLevel segments -> {
        WithinSegments.Halves halves = new WithinSegments(values, segments).split(flags);
        yield vector.make(
            halves.values(), nesting.withHalves(halves.level()), agreement.tolerance());
      }
    };
  }

  static <V extends TVec<V>> V group(TVec<V> vector) {
    if (!(Require.nesting("group", vector).innermost() instanceof KeyLevel keys)) {
      throw new IllegalArgumentException(
          "group: " + vector + " has segments already; only Nesting.byKey gives keys to group by");
    }
    return vector.make(keys.grouped(vector.node), new Nesting(keys.segments()), vector.tolerance);
  }

  static <V extends TVec<V>> V distribute(TVec<V> vector, Nesting nesting) {
    Nesting outer = Require.present("distribute", "the nesting", nesting).outer();
    Level level = nesting.innermost();
    Node values = vector.node;
    if (vector.nesting != null && outer != null) {
      I64 groups = new I64(level.lengths(), outer, null);
      values = new Agreement("distribute", vector, groups).guarded(values);
    }
    return vector.make(Gathers.distribute(values, level), nesting, vector.tolerance);
  }

  static @Nullable Accuracy tolerance(TVec<?> left, TVec<?> right) {
    return Agreement.tighter(left.tolerance, right.tolerance);
  }
}
