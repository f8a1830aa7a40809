package dev.tvec.frontend.derive;

import static dev.tvec.frontend.derive.Algebra.add;
import static dev.tvec.frontend.derive.Algebra.apply;
import static dev.tvec.frontend.derive.Algebra.index;
import static dev.tvec.frontend.derive.Algebra.isShaped;
import static dev.tvec.frontend.derive.Algebra.later;
import static dev.tvec.frontend.derive.Algebra.positionType;

import dev.tvec.ir.Dims;
import dev.tvec.ir.Fault;
import dev.tvec.ir.Node;
import dev.tvec.ir.Nodes;
import dev.tvec.ir.Operation;
import dev.tvec.ir.Operator;
import dev.tvec.ir.Site;
import dev.tvec.mm.ElementType;
import java.util.Arrays;

/** Reads and writes whole slices across an axis, at positions that are vectors. */
public final class Slabs {
  private Slabs() {}

  /** The shape of the slices at an index that is flat, or has rank 0 and so drops the axis. */
  private static Dims shapeAt(Dims dims, int axis, Node index) {
    return index.dims().rank() == 0 ? dims.without(axis) : dims.with(axis, index.dims().length());
  }

  public static Node take(String operator, Node source, int axis, Node index, Site site) {
    Dims dims = source.dims();
    Dims result = shapeAt(dims, axis, index);
    if (!dims.isKnown() || !isShaped(index)) {
      return later(
          operator,
          source.type(),
          result,
          in -> take(operator, in.get(0), axis, in.get(1), site),
          source,
          index);
    }
    Node positions = positions(dims, axis, Gathers.within(operator, index, dims.get(axis), site));
    // With nothing after the axis, a run of the user's indices could be only partly valid.
    return Views.reshaped(
        read(source, positions, dims.stride(axis) > 1, index.dims().length() == 1), result);
  }

  /** {@code length} slices from a rank-0 position on. */
  public static Node sliceAt(Node source, int axis, Node from, long length, Site site) {
    Dims dims = source.dims();
    if (length < 0 || (dims.get(axis) != Dims.UNKNOWN && length > dims.get(axis))) {
      throw new IllegalArgumentException(
          "sliceAt: axis " + axis + " of " + dims + " has no slice of length " + length);
    } else if (!dims.isKnown()) {
      return later(
          "sliceAt",
          source.type(),
          dims.with(axis, length),
          in -> sliceAt(in.get(0), axis, in.get(1), length, site),
          source,
          from);
    }
    Node wide = Algebra.widened(from);
    String complaint = "is out of range for " + length + " of " + dims.get(axis) + " positions";
    Node first =
        Interval.isWithin(wide, dims.get(axis) - length + 1)
            ? wide
            : Algebra.checked(
                wide,
                Algebra.outside(wide, dims.get(axis) - length + 1),
                new Fault(Fault.Kind.INDEX, "sliceAt", "the start", complaint, site));
    ElementType type = positionType(dims.length());
    Dims result = dims.with(axis, length);
    // Kept apart from the start, the positions within the slice are a run of their own.
    Node start = apply(Operator.MUL, Nodes.convert(first, type), dims.stride(axis));
    Node within =
        Views.reshaped(
            index(type, keeping(result, axis, dims.rank()).length()),
            keeping(result, axis, dims.rank()));
    return read(source, add(withPlanes(start, dims, axis), within), true, true);
  }

  /** {@code part} broadcasts to what {@link #take} would give. */
  public static Node put(Node base, int axis, Node index, Node part, Site site) {
    Dims dims = base.dims();
    Dims hole = shapeAt(dims, axis, index);
    Views.requireSpreads("put", part.dims(), hole);
    if (!dims.isKnown() || !isShaped(index)) {
      return later(
          "put",
          base.type(),
          dims,
          in -> put(in.get(0), axis, in.get(1), in.get(2), site),
          base,
          index,
          part);
    }
    boolean single = index.dims().length() == 1;
    Node positions =
        Views.reshaped(
            positions(dims, axis, Gathers.within("put", index, dims.get(axis), site)), hole);
    return Views.reshaped(
        Node.of(
            new Operation.Scatter(single, single && axis < dims.rank() - 1),
            base.type(),
            Views.spread("put", part, hole),
            positions,
            Views.flatten(base)),
        dims);
  }

  private static Node read(Node source, Node positions, boolean runs, boolean distinct) {
    return Node.of(
        new Operation.Gather(null, runs, distinct),
        source.type(),
        Views.flatten(source),
        positions);
  }

  /** The flat position of each element of the slices, at the rank of {@code dims}. */
  private static Node positions(Dims dims, int axis, Node index) {
    ElementType type = positionType(dims.length());
    Dims slices = dims.with(axis, index.dims().length());
    Node chosen = Views.reshaped(Nodes.convert(index, type), keeping(slices, axis, axis + 1));
    long inner = dims.stride(axis);
    Node starts = withPlanes(apply(Operator.MUL, chosen, inner), dims, axis);
    return inner == 1
        ? starts
        : add(starts, Views.reshaped(index(type, inner), keeping(dims, axis + 1, dims.rank())));
  }

  /** Positions within the first plane, for each plane of the axes before {@code axis}. */
  private static Node withPlanes(Node starts, Dims dims, int axis) {
    Dims planes = keeping(dims, 0, axis);
    Node numbers = Views.reshaped(index(starts.type(), planes.length()), planes);
    return planes.length() == 1
        ? starts
        : add(apply(Operator.MUL, numbers, dims.get(axis) * dims.stride(axis)), starts);
  }

  /** The shape with all its other axes at length 1. */
  private static Dims keeping(Dims dims, int from, int to) {
    long[] lengths = dims.toArray();
    Arrays.fill(lengths, 0, from, 1);
    Arrays.fill(lengths, to, lengths.length, 1);
    return Dims.of(lengths);
  }
}
