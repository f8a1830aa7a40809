package dev.tvec.frontend.derive;

import static dev.tvec.frontend.derive.Algebra.add;
import static dev.tvec.frontend.derive.Algebra.apply;
import static dev.tvec.frontend.derive.Algebra.checked;
import static dev.tvec.frontend.derive.Algebra.index;
import static dev.tvec.frontend.derive.Algebra.isShaped;
import static dev.tvec.frontend.derive.Algebra.later;
import static dev.tvec.frontend.derive.Algebra.lookUp;
import static dev.tvec.frontend.derive.Algebra.or;
import static dev.tvec.frontend.derive.Algebra.outside;
import static dev.tvec.frontend.derive.Algebra.positionType;
import static dev.tvec.frontend.derive.Algebra.widened;

import dev.tvec.ir.Dims;
import dev.tvec.ir.Fault;
import dev.tvec.ir.Form;
import dev.tvec.ir.Node;
import dev.tvec.ir.Nodes;
import dev.tvec.ir.Operation;
import dev.tvec.ir.Operation.Promise;
import dev.tvec.ir.Operator;
import dev.tvec.ir.Shapes;
import dev.tvec.ir.Site;
import dev.tvec.ir.Updates;
import dev.tvec.mm.ElementType;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reading and writing at positions that a user computed, each of which is checked. */
public final class Gathers {
  /** Longer chains of operators are stored. */
  private static final int MOST_RECOMPUTED = 64;

  private Gathers() {}

  public static Node gather(String operator, Node source, Node index) {
    Long start = runStart(index);
    if (start != null && start >= 0 && start + index.dims().length() <= source.dims().length()) {
      return Slices.slice(source, 0, start, start + index.dims().length(), 1);
    }
    Fault fault =
        new Fault(
            Fault.Kind.INDEX,
            operator,
            "index",
            "is out of range",
            Site.unlessWithin(index, 0, source.dims().length()));
    return Node.of(new Operation.Gather(fault), source.type(), source, widened(index));
  }

  /** {@code fallback} broadcasts to the shape of {@code index}. */
  public static Node gatherOr(Node source, Node index, Node fallback) {
    Views.requireSpreads("gather", fallback.dims(), index.dims());
    if (!isShaped(source) || !isShaped(index) || !isShaped(fallback)) {
      return later(
          "gather",
          source.type(),
          index.dims(),
          in -> gatherOr(in.get(0), in.get(1), in.get(2)),
          source,
          index,
          fallback);
    }
    long length = source.dims().length();
    long count = index.dims().length();
    Long start = runStart(index);
    Node found =
        start != null && count <= length
            ? Slices.slice(Slices.shift(source, Operation.Edge.ZERO, start), 0, 0, count, 1)
            : lookUp(source, widened(index));
    Long bits = Algebra.constantBits(fallback);
    return bits != null && bits == 0
        ? found
        : Algebra.select(outside(widened(index), length), fallback, found);
  }

  /**
   * The first element of {@code index} if it is {@code 0, 1, 2...} plus constants, and never wraps.
   */
  private static @Nullable Long runStart(Node index) {
    long start = 0;
    Form form = index.form();
    // Longer chains are rare, and a loop that extends one must not pay for its whole past.
    for (int step = 0; step < 4 && form.operation() instanceof Operation.Apply apply; step++) {
      boolean adds = apply.operator() == Operator.ADD;
      if (!adds && apply.operator() != Operator.SUB) {
        return null;
      }
      int side = adds && form.operand(0).dims().rank() == 0 ? 0 : 1;
      if (!(form.operand(side).form().operation() instanceof Operation.Constant constant)) {
        return null;
      }
      start += adds ? constant.bits() : -constant.bits();
      form = form.operand(1 - side).form();
    }
    long most = index.type() == ElementType.I32 ? Integer.MAX_VALUE : Dims.MAXIMUM_LENGTH;
    return form.operation() instanceof Operation.Index run
            && start >= -most
            && start <= most - run.length()
        ? start
        : null;
  }

  /** Positions count within each row of the last axis. */
  public static Node withinRows(Node source, Node index, Site site) {
    Dims dims = source.dims();
    int last = dims.rank() - 1;
    if (index.dims().rank() != dims.rank() || last < 0 || differInRows(dims, index.dims())) {
      throw Shapes.mismatch(
          "gatherWithin",
          dims,
          index.dims(),
          "must have a last axis, and may differ only along it");
    }
    if (!dims.isKnown() || !isShaped(index)) {
      return later(
          "gatherWithin",
          source.type(),
          index.dims(),
          in -> withinRows(in.get(0), in.get(1), site),
          source,
          index);
    }
    ElementType type = positionType(dims.length());
    Dims column = dims.with(last, 1);
    Node rows = Views.reshaped(index(type, column.length()), column);
    Node chosen = Nodes.convert(within("gatherWithin", index, dims.get(last), site), type);
    return lookUp(Views.flatten(source), add(apply(Operator.MUL, rows, dims.get(last)), chosen));
  }

  private static boolean differInRows(Dims left, Dims right) {
    boolean differ = false;
    for (int axis = 0; axis < left.rank() - 1; axis++) {
      long a = left.get(axis);
      long b = right.get(axis);
      differ |= a != b && a != Dims.UNKNOWN && b != Dims.UNKNOWN;
    }
    return differ;
  }

  /** Each index counts within the source's group that has the number of its own group. */
  public static Node withinGroups(Node source, Level level, Node index, Level indexLevel) {
    Site site = Site.ofCaller();
    if (level instanceof KeyLevel keys
        && indexLevel instanceof KeyLevel indexKeys
        && keys.count() == indexKeys.count()
        && keys.count() != KeyLevel.LAZY) {
      return SparseKeys.without(
              "gatherWithin",
              List.of(new Promise(source.type(), index.dims())),
              List.of(keys, indexKeys),
              List.of(source, index),
              (levels, in) ->
                  List.of(withinGroups(in.get(0), levels.get(0), in.get(1), levels.get(1), site)))
          .getFirst();
    }
    return withinGroups(source, level, index, indexLevel, site);
  }

  private static Node withinGroups(
      Node source, Level level, Node index, Level indexLevel, Site site) {
    Node lengths = Algebra.matching("gatherWithin", level.lengths(), indexLevel.groups());
    Node wide = Nodes.convert(index, ElementType.I64);
    Node bad =
        or(apply(Operator.LT, wide, 0), Nodes.apply(Operator.GE, wide, indexLevel.spread(lengths)));
    Fault fault =
        new Fault(Fault.Kind.INDEX, "gatherWithin", "index", "is outside its segment", site);
    Node positions = add(indexLevel.spread(level.segments().node()), checked(wide, bad, fault));
    return level instanceof SegmentLevel segments && level.isSameAs(indexLevel)
        ? segments.lookUpNearby(source, positions)
        : lookUp(level.grouped(source), narrowed(positions, source));
  }

  /** {@code values} have the shape of {@code index}. */
  public static Node scatter(Node values, Node index, Node base, Site site) {
    // Only the check waits for a length: a loop must see the scatter to do it in place.
    Node valid =
        isShaped(base)
            ? within("scatter", index, base.dims().length(), site)
            : later(
                "scatter",
                widened(index).type(),
                index.dims(),
                in -> within("scatter", in.get(0), in.get(1).dims().length(), site),
                index,
                base);
    return Node.of(new Operation.Scatter(), base.type(), values, valid, base);
  }

  /** From one value for each group to one for each element. */
  public static Node distribute(Node values, Level level) {
    return level.spread(Views.conformed("distribute", values, level.groups()));
  }

  static Node within(String operator, Node index, long length, Site site) {
    Node wide = widened(index);
    if (Interval.isWithin(wide, length)) {
      return wide;
    }
    String complaint = "is out of range for length " + length;
    return checked(
        wide,
        outside(wide, length),
        new Fault(Fault.Kind.INDEX, operator, "index", complaint, site));
  }

  /** Valid positions in {@code source}, as {@code I32} where that is known to hold them. */
  static Node narrowed(Node positions, Node source) {
    Dims dims = source.dims();
    return dims.isKnown() ? Nodes.convert(positions, positionType(dims.length())) : positions;
  }

  /**
   * The elements at a few valid flat positions. Element-wise work is done again there, from its own
   * operands, so that it need not be stored.
   */
  public static Node recomputed(Node values, Node positions) {
    return Views.conformed(
        "top", recomputed(values, positions, new HashMap<>(), MOST_RECOMPUTED), positions);
  }

  private static Node recomputed(Node node, Node positions, Map<Node, Node> known, int depth) {
    Node elements = Updates.elementsOf(node);
    Form form = elements.form();
    Node found = known.get(elements);
    if (found != null) {
      return found;
    }
    long length = form.dims().length();
    if (length == 1) {
      found = Views.reshaped(elements, Dims.SCALAR);
    } else if (form.operation() instanceof Operation.Apply
        && form.isSettled()
        && depth > 0
        && form.operands().stream()
            .allMatch(
                operand -> operand.dims().length() == 1 || operand.dims().length() == length)) {
      found =
          Node.of(
              form.operation(),
              elements.type(),
              form.operands().stream()
                  .map(operand -> recomputed(operand, positions, known, depth - 1))
                  .toArray(Node[]::new));
    } else {
      found = lookUp(Views.flatten(elements), positions);
    }
    known.put(elements, found);
    return found;
  }
}
