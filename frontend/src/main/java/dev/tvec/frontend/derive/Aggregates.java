package dev.tvec.frontend.derive;

import static dev.tvec.frontend.derive.Algebra.number;
import static java.util.Objects.requireNonNull;

import dev.tvec.ir.CombinerCode;
import dev.tvec.ir.Dims;
import dev.tvec.ir.Node;
import dev.tvec.ir.Nodes;
import dev.tvec.ir.Operation;
import dev.tvec.ir.Operator;
import dev.tvec.ir.Scope;
import dev.tvec.mm.ElementType;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reductions and scans by a built-in operator. */
public final class Aggregates {
  private Aggregates() {}

  /**
   * A scope, with its operand if it has one.
   *
   * @param uncounted the keys, if their number is lazy
   */
  public record Over(Scope scope, @Nullable Node operand, @Nullable KeyLevel uncounted) {
    public Over(Scope scope, @Nullable Node operand) {
      this(scope, operand, null);
    }

    public static final Over ALL = new Over(new Scope.All(), null);

    public static Over axis(int axis) {
      return new Over(new Scope.Axis(axis), null);
    }

    /** The results of a collective in this scope, given all its other operands. */
    public List<Node> collect(Operation.Collective collective, List<Node> operands) {
      if (uncounted != null) {
        return whenCounted(uncounted, collective, operands);
      }
      List<Node> written =
          collective instanceof Operation.Reduce && scope instanceof Scope.Axis along
              ? ShortAxis.reduce(collective.combiner(), along.axis(), operands)
              : null;
      if (written != null) {
        return written;
      }
      if (collective instanceof Operation.Scan scan && scope instanceof Scope.Keys keys) {
        return SparseKeys.scan(scan, new KeyLevel(requireNonNull(operand), keys.count()), operands);
      }
      return plainly(collective, operands);
    }

    private static List<Node> whenCounted(
        KeyLevel keys, Operation.Collective collective, List<Node> operands) {
      Dims dims =
          collective instanceof Operation.Scan ? operands.getFirst().dims() : Dims.of(Dims.UNKNOWN);
      List<Operation.Promise> results =
          collective.combiner().types().stream()
              .map(type -> new Operation.Promise(type, dims))
              .toList();
      return keys.whenCounted(
          "byValue",
          results,
          operands,
          (level, in) -> level.over().collect(collective.within(level.over().scope()), in));
    }

    List<Node> plainly(Operation.Collective collective, List<Node> operands) {
      if (operand == null) {
        return Nodes.collective(collective, operands);
      }
      List<Node> all = new ArrayList<>(operands);
      all.add(operand);
      return Nodes.collective(collective, all);
    }
  }

  public static Node reduce(Operator operator, Node values, Over over) {
    if (operator == Operator.MUL && values.type().isReal()) {
      return ScaledProducts.of(values, over, false);
    }
    CombinerCode combiner = CombinerCode.of(operator, values.type());
    return run(new Operation.Reduce(combiner, over.scope()), operator, values, over);
  }

  public static Node scan(Operator operator, Node values, Over over, boolean exclusive) {
    if (operator == Operator.MUL && values.type().isReal() && !exclusive) {
      return ScaledProducts.of(values, over, true);
    }
    CombinerCode combiner = CombinerCode.of(operator, values.type());
    return run(new Operation.Scan(combiner, over.scope(), exclusive), operator, values, over);
  }

  private static Node run(
      Operation.Collective collective, Operator operator, Node values, Over over) {
    return over.collect(collective, List.of(values, identity(operator, values.type()))).getFirst();
  }

  /**
   * The sums of the slices across {@code axis} in each group of a level, which has one element for
   * each slice.
   */
  public static Node sumSlices(Node values, int axis, Level level) {
    Node groups = level.groups();
    return sumSlices(
        values, axis, level.spread(Views.coordinates(ElementType.I32, groups, 0)), groups);
  }

  private static Node sumSlices(Node values, int axis, Node keys, Node groups) {
    Dims dims = values.dims();
    if (!Nodes.areShaped(List.of(values, keys, groups))) {
      return Algebra.later(
          "addReduce",
          values.type(),
          dims.with(axis, groups.dims().length()),
          in -> sumSlices(in.get(0), axis, in.get(1), in.get(2)),
          values,
          keys,
          groups);
    }
    int count = (int) groups.dims().length();
    if (dims.with(axis, 1).length() == 1) {
      Node sums =
          reduce(Operator.ADD, Views.flatten(values), new Over(new Scope.Keys(count), keys));
      return Views.reshaped(sums, dims.with(axis, count));
    }
    Node rows = Views.swap(values, 0, axis);
    return Views.swap(
        reduce(Operator.ADD, rows, new Over(new Scope.KeyedRows(count), keys)), 0, axis);
  }

  /** How many flags are true, as {@code I64}. */
  public static Node count(Node flags, Over over) {
    return Nodes.convert(tally(flags, over), ElementType.I64);
  }

  /** The same in the type of {@link #ones}, which saves a pass where the count itself is stored. */
  static Node tally(Node flags, Over over) {
    return reduce(Operator.ADD, ones(flags), over);
  }

  /** Flags as 0 and 1, in a type that holds their sum. */
  static Node ones(Node flags) {
    Dims dims = flags.dims();
    return Nodes.convert(
        flags, dims.isKnown() ? Algebra.positionType(dims.length()) : ElementType.I64);
  }

  public static Node identity(Operator operator, ElementType type) {
    boolean least = operator == Operator.MAX;
    if (!least && operator != Operator.MIN) {
      return number(type, operator == Operator.MUL || operator == Operator.AND ? 1 : 0);
    }
    if (type.isReal()) {
      double infinity = least ? Double.NEGATIVE_INFINITY : Double.POSITIVE_INFINITY;
      return Nodes.constant(type, type.bitsOfReal(infinity));
    }
    return number(type, (least ? Long.MIN_VALUE : Long.MAX_VALUE) >> (64 - 8 * type.bytes()));
  }
}
