package dev.tvec.frontend.derive;

import dev.tvec.ir.AwaitsShapes;
import dev.tvec.ir.AwaitsShapes.Matching;
import dev.tvec.ir.Dims;
import dev.tvec.ir.Fault;
import dev.tvec.ir.Form;
import dev.tvec.ir.Node;
import dev.tvec.ir.Nodes;
import dev.tvec.ir.Operation;
import dev.tvec.ir.Operation.Promise;
import dev.tvec.ir.Operator;
import dev.tvec.ir.Shapes;
import dev.tvec.mm.ElementType;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Short spellings of the nodes that derived operators are made of. */
public final class Algebra {
  private Algebra() {}

  /** A rank-0 constant. */
  public static Node number(ElementType type, long value) {
    return Nodes.constant(type, type.bitsOf(value));
  }

  /** A binary operator with a constant on the right. */
  public static Node apply(Operator operator, Node left, long right) {
    return Nodes.apply(operator, left, number(left.type(), right));
  }

  public static Node add(Node left, Node right) {
    return Nodes.apply(Operator.ADD, left, right);
  }

  public static Node sub(Node left, Node right) {
    return Nodes.apply(Operator.SUB, left, right);
  }

  public static Node and(Node left, Node right) {
    return Nodes.apply(Operator.AND, left, right);
  }

  public static Node or(Node left, Node right) {
    return Nodes.apply(Operator.OR, left, right);
  }

  public static Node select(Node condition, Node ifTrue, Node ifFalse) {
    return Nodes.apply(Operator.SELECT, condition, ifTrue, ifFalse);
  }

  /** The narrower of the two index types that holds {@code most}; it gathers faster. */
  public static ElementType positionType(long most) {
    return most <= Integer.MAX_VALUE ? ElementType.I32 : ElementType.I64;
  }

  public static Node index(ElementType type, long length) {
    return Node.of(new Operation.Index(length), type);
  }

  /** True at position {@code at} of a flat vector of this length. */
  public static Node isAt(long at, long length) {
    return apply(Operator.EQ, index(positionType(length), length), at);
  }

  /** Integers as {@code I32} or {@code I64}, the types that can index. */
  public static Node widened(Node index) {
    return index.type() == ElementType.I64 ? index : Nodes.convert(index, ElementType.I32);
  }

  /** Where a widened index is not from 0 to {@code length - 1}. */
  public static Node outside(Node index, long length) {
    long last =
        index.type() == ElementType.I32 ? Math.min(length - 1, Integer.MAX_VALUE) : length - 1;
    return or(apply(Operator.LT, index, 0), apply(Operator.GT, index, last));
  }

  /** A gather that cannot fault: a bad index gives zero. */
  public static Node lookUp(Node source, Node index) {
    return Node.of(new Operation.Gather(null), source.type(), source, index);
  }

  /** {@code out[destinations[i]] = values[i]}, for a permutation. */
  public static Node permuted(Node values, Node destinations) {
    Node base = Views.spreadLike(number(values.type(), 0), values);
    return Node.of(new Operation.Scatter(true, false), values.type(), values, destinations, base);
  }

  /** {@code value}, and the fault wherever {@code bad} is true. */
  public static Node checked(Node value, Node bad, Fault fault) {
    return Node.of(new Operation.Check(fault), value.type(), value, bad);
  }

  /** What {@code build} makes of the operands once their shapes are known. */
  public static Node later(
      String name,
      ElementType type,
      Dims dims,
      Function<List<Node>, Node> build,
      Node... operands) {
    return Nodes.whenShaped(name, new Promise(type, dims), build, operands);
  }

  public static boolean isShaped(Node node) {
    return node.dims().isKnown();
  }

  /** {@code node}, once its shape has proved to be that of {@code other}. */
  public static Node matching(String operator, Node node, Node other) {
    Shapes.requireEqual(operator, node.dims(), other.dims());
    if (isShaped(node) && isShaped(other)) {
      return node;
    }
    Dims dims = isShaped(other) ? other.dims() : node.dims();
    return Node.of(
        new Matching(operator, List.of(new Promise(node.type(), dims))), node.type(), node, other);
  }

  /** The bits of every element, if the node is one constant. */
  public static @Nullable Long constantBits(Node node) {
    Form form = node.form();
    if (form.operation() instanceof Operation.Broadcast) {
      form = form.operand(0).form();
    }
    return form.operation() instanceof Operation.Constant constant ? constant.bits() : null;
  }

  public static Node mul(Node left, Node right) {
    return Nodes.apply(Operator.MUL, left, right);
  }

  /** A rank-0 constant of a real type. */
  public static Node real(ElementType type, double value) {
    return Nodes.constant(type, type.bitsOfReal(value));
  }

  public static Node div(Node left, Node right) {
    return Nodes.apply(Operator.DIV, left, right);
  }

  public static Node neg(Node operand) {
    return Nodes.apply(Operator.NEG, operand);
  }

  /** Several results that {@code build} makes of the operands once their shapes are known. */
  public static List<Node> laterAll(
      String name, List<Promise> results, List<Node> operands, UnaryOperator<List<Node>> build) {
    if (Nodes.areShaped(operands)) {
      return build.apply(operands);
    }
    Function<List<Node>, Node> whole =
        shaped -> {
          List<Node> built = build.apply(shaped);
          return built.size() == 1
              ? built.getFirst()
              : Node.of(new Operation.Tuple(), built.getFirst().type(), built.toArray(new Node[0]));
        };
    return Nodes.pending(new AwaitsShapes.Derived(name, results, whole), operands);
  }

  /** {@link Operator#SCALE}, or the cheaper operator that gives its bits. */
  public static Node scale(Node left, Node right) {
    return isOrdinary(left) || isOrdinary(right)
        ? Nodes.apply(Operator.FMA, left, right, number(left.type(), 0))
        : Nodes.apply(Operator.SCALE, left, right);
  }

  private static boolean isOrdinary(Node node) {
    Long bits = constantBits(node);
    double value =
        bits == null
            ? 0
            : node.type() == ElementType.F32
                ? Float.intBitsToFloat(bits.intValue())
                : Double.longBitsToDouble(bits);
    return value != 0 && Double.isFinite(value);
  }

  /** Zeros of its type and shape. */
  public static Node zerosLike(Node node) {
    return Views.spreadLike(number(node.type(), 0), node);
  }
}
