package dev.tvec.frontend.derive;

import static dev.tvec.frontend.derive.Algebra.index;
import static dev.tvec.frontend.derive.Algebra.isShaped;
import static dev.tvec.frontend.derive.Algebra.later;
import static dev.tvec.frontend.derive.Algebra.number;
import static dev.tvec.ir.Dims.UNKNOWN;

import dev.tvec.ir.AwaitsShapes.IndexAlong;
import dev.tvec.ir.AwaitsShapes.Size;
import dev.tvec.ir.Dims;
import dev.tvec.ir.Node;
import dev.tvec.ir.Nodes;
import dev.tvec.ir.Operation;
import dev.tvec.ir.Operation.Promise;
import dev.tvec.ir.Operator;
import dev.tvec.mm.ElementType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** Dense shapes: reshaping, broadcasting, transposing, and what a shape says about positions. */
public final class Views {
  private Views() {}

  /** Lengths that a user gave, none of which may be negative. */
  public static Dims dims(String operator, long... lengths) {
    for (long length : present(operator, lengths)) {
      if (length < 0) {
        throw new IllegalArgumentException(
            operator + ": the shape " + Arrays.toString(lengths) + " has a negative length");
      }
    }
    return limited(operator, lengths);
  }

  /** {@link Dims#of}, with the operator's name on a refusal. */
  private static Dims limited(String operator, long[] lengths) {
    return limited(operator, () -> Dims.of(lengths));
  }

  /** The same for any way to make a shape. */
  public static Dims limited(String operator, Supplier<Dims> shape) {
    try {
      return shape.get();
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(operator + ": " + e.getMessage(), e);
    }
  }

  public static void requireAxis(String operator, Dims dims, int axis) {
    if (axis < 0 || axis >= dims.rank()) {
      throw new IllegalArgumentException(operator + ": the shape " + dims + " has no axis " + axis);
    }
  }

  private static long[] present(String operator, long[] lengths) {
    if (lengths == null) {
      throw new NullPointerException(operator + ": the lengths must not be null");
    }
    return lengths;
  }

  /** The user's reshape: one length may be -1, for whatever remains. */
  public static Node reshape(Node node, long... lengths) {
    long[] given = present("reshape", lengths).clone();
    int free = -1;
    for (int axis = 0; axis < given.length; axis++) {
      if (given[axis] < -1 || (given[axis] == -1 && free >= 0)) {
        throw cannotReshape(node, given, "one length may be -1, and no other negative");
      }
      free = given[axis] == -1 ? axis : free;
    }
    Dims target = limited("reshape", given);
    long rest = free < 0 ? target.length() : target.with(free, 1).length();
    if (free >= 0 && rest == 0) {
      throw cannotReshape(node, given, "beside a length of 0, -1 could be any length");
    }
    if (!isShaped(node)) {
      return later("reshape", node.type(), target, in -> reshape(in.get(0), given), node);
    }
    long length = node.dims().length();
    if (free < 0 ? length != rest : length % rest != 0) {
      throw cannotReshape(node, given, "it has " + length + " elements");
    }
    return reshaped(node, free < 0 ? target : target.with(free, length / rest));
  }

  private static IllegalArgumentException cannotReshape(Node node, long[] lengths, String why) {
    return new IllegalArgumentException(
        "reshape: the shape "
            + node.dims()
            + " cannot become "
            + Arrays.toString(lengths)
            + ": "
            + why);
  }

  /** For known shapes with as many elements. */
  public static Node reshaped(Node node, Dims dims) {
    return node.dims().equals(dims) ? node : Nodes.view(new Operation.Reshape(dims), node);
  }

  public static Node flatten(Node node) {
    return node.dims().rank() == 1 ? node : reshape(node, -1);
  }

  public static Node expand(Node node, int axis) {
    return expand("expand", node, axis);
  }

  public static Node expand(String operator, Node node, int axis) {
    Dims dims = node.dims();
    if (axis < 0 || axis > dims.rank()) {
      throw new IllegalArgumentException(
          operator
              + ": a new axis of "
              + dims
              + " must be from 0 to "
              + dims.rank()
              + ", not "
              + axis);
    }
    long[] lengths = Arrays.copyOf(dims.toArray(), dims.rank() + 1);
    System.arraycopy(lengths, axis, lengths, axis + 1, dims.rank() - axis);
    lengths[axis] = 1;
    Dims target = limited(operator, lengths);
    return dims.isKnown()
        ? reshaped(node, target)
        : later("expand", node.type(), target, in -> expand(in.get(0), axis), node);
  }

  /** Broadcasts to exactly {@code target}, which is known. */
  public static Node spread(String operator, Node node, Dims target) {
    Dims dims = node.dims();
    requireSpreads(operator, dims, target);
    if (!dims.isKnown()) {
      return later(operator, node.type(), target, in -> spread(operator, in.get(0), target), node);
    }
    return dims.equals(target) ? node : Nodes.view(new Operation.Broadcast(target), node);
  }

  static void requireSpreads(String operator, Dims dims, Dims target) {
    boolean fits = dims.rank() <= target.rank();
    for (int back = 1; fits && back <= dims.rank(); back++) {
      long from = dims.get(dims.rank() - back);
      long to = target.get(target.rank() - back);
      fits = from == to || from == 1 || from == UNKNOWN || to == UNKNOWN;
    }
    if (!fits) {
      throw new IllegalArgumentException(
          operator + ": the shape " + dims + " does not broadcast to " + target);
    }
  }

  /** A rank-0 value at every position of {@code like}. */
  public static Node spreadLike(Node scalar, Node like) {
    return isShaped(like)
        ? spread("broadcastTo", scalar, like.dims())
        : later(
            "broadcastTo",
            scalar.type(),
            like.dims(),
            in -> spreadLike(in.get(0), in.get(1)),
            scalar,
            like);
  }

  /**
   * {@code node} with the shape of {@code like}, which it must have already unless it is rank 0.
   */
  public static Node conformed(String operator, Node node, Node like) {
    return node.dims().rank() == 0
        ? spreadLike(node, like)
        : Algebra.matching(operator, node, like);
  }

  /** No axes means all, reversed. */
  public static Node transpose(Node node, int... axes) {
    int rank = node.dims().rank();
    int given = Objects.requireNonNull(axes, "transpose: the axes are null").length;
    List<Integer> order = new ArrayList<>();
    boolean moves = false;
    for (int at = 0; at < rank; at++) {
      int axis = given == rank ? axes[at] : rank - 1 - at;
      if (axis >= 0 && axis < rank && !order.contains(axis)) {
        order.add(axis);
      }
      moves |= axis != at;
    }
    if (order.size() != rank || (given != 0 && given != rank)) {
      throw new IllegalArgumentException(
          "transpose: "
              + Arrays.toString(axes)
              + " must name each axis of "
              + node.dims()
              + " once");
    }
    return moves ? Nodes.view(new Operation.Transpose(List.copyOf(order)), node) : node;
  }

  /** Exchanges two axes. */
  public static Node swap(Node node, int one, int other) {
    int[] axes = new int[node.dims().rank()];
    Arrays.setAll(axes, at -> at == one ? other : at == other ? one : at);
    return transpose(node, axes);
  }

  /** Takes one axis to another place among the rest. */
  public static Node moved(Node node, int from, int to) {
    List<Integer> axes = new ArrayList<>(IntStream.range(0, node.dims().rank()).boxed().toList());
    axes.add(to, axes.remove(/* index */ from));
    return transpose(node, axes.stream().mapToInt(axis -> axis).toArray());
  }

  /** A flat node as long as that axis, to be used for its shape alone. */
  public static Node lineAlong(Node node, int axis) {
    long length = node.dims().get(axis);
    return length != UNKNOWN
        ? index(ElementType.I64, length)
        : later(
            "size", ElementType.I64, Dims.of(UNKNOWN), in -> lineAlong(in.getFirst(), axis), node);
  }

  /** An axis's length, as a rank-0 {@code I64}. */
  public static Node size(Node node, int axis) {
    long length = node.dims().get(axis);
    return length != UNKNOWN
        ? number(ElementType.I64, length)
        : Node.of(new Size(axis), ElementType.I64, node);
  }

  /** Each element's coordinate on an axis. */
  public static Node coordinates(ElementType type, Node node, int axis) {
    Dims dims = node.dims();
    if (!dims.isKnown()) {
      return Node.of(new IndexAlong(axis, List.of(new Promise(type, dims))), type, node);
    }
    long[] line = new long[dims.rank() - axis];
    Arrays.fill(line, 1);
    line[0] = dims.get(axis);
    return spread("indexAlong", reshaped(index(type, line[0]), Dims.of(line)), dims);
  }

  /** The unit matrix. */
  public static Node identity(ElementType type, long side) {
    Dims square = dims("identity", side, side);
    Node columns = index(ElementType.I32, side);
    Node rows = reshaped(columns, square.with(1, 1));
    return Nodes.convert(Nodes.apply(Operator.EQ, rows, columns), type);
  }

  /** Each element's position in row-major order, in a type that has room for one more. */
  public static Node flatPositions(Node node) {
    Dims dims = node.dims();
    if (dims.isKnown()) {
      return reshaped(index(Algebra.positionType(dims.length() + 1), dims.length()), dims);
    }
    return dims.rank() == 1
        ? coordinates(ElementType.I64, node, 0)
        : later(
            "indexAlong",
            ElementType.I64,
            dims,
            in -> Nodes.convert(flatPositions(in.getFirst()), ElementType.I64),
            node);
  }

  /** The same elements in the shape of {@code like}. */
  public static Node reshapedLike(Node node, Node like) {
    return later(
        "reshape",
        node.type(),
        like.dims(),
        in -> reshaped(in.get(0), in.get(1).dims()),
        node,
        like);
  }
}
