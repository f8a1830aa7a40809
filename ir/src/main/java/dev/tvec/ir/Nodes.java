package dev.tvec.ir;

import dev.tvec.ir.AwaitsShapes.Derived;
import dev.tvec.ir.Operation.Pending;
import dev.tvec.ir.Operation.Promise;
import dev.tvec.mm.ElementType;
import dev.tvec.mm.Storage;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** The usual ways to make nodes. */
public final class Nodes {
  private static final Operation.Apply[][] APPLIES =
      new Operation.Apply[Operator.values().length][Accuracy.values().length];

  static {
    for (Operator operator : Operator.values()) {
      for (Accuracy accuracy : Accuracy.values()) {
        APPLIES[operator.ordinal()][accuracy.ordinal()] = new Operation.Apply(operator, accuracy);
      }
    }
  }

  private Nodes() {}

  public static Node stored(Storage storage, Dims dims, boolean owned) {
    return Node.of(new Operation.Stored(storage, dims, owned), storage.type(), Node.NO_OPERANDS);
  }

  public static Node constant(ElementType type, long bits) {
    return Node.of(new Operation.Constant(bits), type, Node.NO_OPERANDS);
  }

  /** Any operator but {@link Operator#CONVERT}, at the standard accuracy. */
  public static Node apply(Operator operator, Node... operands) {
    return apply(operator, Accuracy.STANDARD, operands);
  }

  public static Node apply(Operator operator, Accuracy accuracy, Node... operands) {
    Accuracy level = operator.has(Operator.Trait.APPROXIMATES) ? accuracy : Accuracy.STANDARD;
    ElementType type = operator.resultType(operands[operands.length - 1].type());
    return Node.of(APPLIES[operator.ordinal()][level.ordinal()], type, operands);
  }

  /** Java's cast, to any type but {@code BOOL}. */
  public static Node convert(Node operand, ElementType type) {
    return operand.type() == type
        ? operand
        : Node.of(new Operation.Apply(Operator.CONVERT, Accuracy.STANDARD), type, operand);
  }

  public static Node view(Operation.View view, Node operand) {
    return Node.of(view, operand.type(), operand);
  }

  /** The components of a tuple, which have the given types. */
  public static List<Node> results(Node tuple, List<ElementType> types) {
    List<Node> results = new ArrayList<>();
    for (ElementType type : types) {
      results.add(Node.of(new Operation.Result(results.size()), type, tuple));
    }
    return results;
  }

  /** The results of a collective; {@link Operation.Collective} lists the operands. */
  public static List<Node> collective(Operation.Collective collective, List<Node> operands) {
    List<ElementType> types = collective.combiner().types();
    Node node = Node.of(collective, types.getFirst(), operands.toArray(new Node[0]));
    return types.size() == 1 ? List.of(node) : results(node, types);
  }

  /** The results of an operation that is left to wait. */
  public static List<Node> pending(Pending pending, List<Node> operands) {
    List<ElementType> types = new ArrayList<>();
    for (Promise promise : pending.results()) {
      types.add(promise.type());
    }
    Node node = Node.of(pending, types.getFirst(), operands.toArray(new Node[0]));
    return types.size() == 1 ? List.of(node) : results(node, types);
  }

  /** One result that {@code build} makes as soon as the operands' shapes are known. */
  public static Node whenShaped(
      String name, Promise promise, Function<List<Node>, Node> build, Node... operands) {
    List<Node> list = List.of(operands);
    return areShaped(list)
        ? build.apply(list)
        : Node.of(new Derived(name, List.of(promise), build), promise.type(), operands);
  }

  /** Whether all their lengths are known. */
  public static boolean areShaped(List<Node> nodes) {
    for (Node node : nodes) {
      if (!node.dims().isKnown()) {
        return false;
      }
    }
    return true;
  }
}
