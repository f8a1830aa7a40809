package dev.tvec.frontend.slope;

import dev.tvec.frontend.derive.Algebra;
import dev.tvec.frontend.derive.Slices;
import dev.tvec.frontend.derive.Views;
import dev.tvec.ir.Dims;
import dev.tvec.ir.Node;
import dev.tvec.ir.Operation;
import dev.tvec.ir.Updates;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The weights of active nodes, while their users add to them. What covers only part of a node
 * waits, and then costs only its own size.
 */
final class Weights {
  private record Part(Operation.Slice slice, Node weight) {}

  private record Update(Node positions, Node weight) {}

  private static final class Sum {
    @Nullable Node whole;
    final List<Part> parts = new ArrayList<>();
    final List<Update> updates = new ArrayList<>();
  }

  private final Predicate<Node> active;
  private final Map<Node, Sum> sums = new HashMap<>();

  /**
   * By a node of a rule's linear graph, the node that takes its weight: itself, or the operand
   * whose tangent it is.
   */
  private final Map<Node, Node> linear = new HashMap<>();

  Weights(Predicate<Node> active) {
    this.active = active;
  }

  boolean wants(Node node) {
    return node.dims().length() != 0 && (linear.containsKey(node) || active.test(node));
  }

  BitSet wanted(List<Node> nodes) {
    BitSet wanted = new BitSet();
    for (int i = 0; i < nodes.size(); i++) {
      wanted.set(i, wants(nodes.get(i)));
    }
    return wanted;
  }

  /** From now on {@code target} takes what is added to {@code node}. */
  void redirect(Node node, Node target) {
    linear.put(node, target);
  }

  private Sum sumOf(Node node) {
    return sums.computeIfAbsent(linear.getOrDefault(node, node), _ -> new Sum());
  }

  static Node sum(@Nullable Node earlier, Node later) {
    return earlier == null ? later : Algebra.add(earlier, later);
  }

  /** The weight has the node's shape. */
  void add(Node node, @Nullable Node weight) {
    if (weight != null && wants(node)) {
      Sum sum = sumOf(node);
      sum.whole = sum(sum.whole, weight);
    }
  }

  void addAll(List<Node> nodes, List<? extends @Nullable Node> weights) {
    for (int i = 0; i < nodes.size(); i++) {
      add(nodes.get(i), weights.get(i));
    }
  }

  void addToSlice(Node node, Operation.Slice slice, Node weight) {
    sumOf(node).parts.add(new Part(slice, weight));
  }

  /** Adds at distinct flat positions, and skips a bad one. */
  void addAt(Node node, Node positions, Node weight) {
    Node target = linear.getOrDefault(node, node);
    // Beneath a reshape it finds the other weights, which it can then update in place.
    while (Updates.keepsElements(target.form().operation())
        && !linear.containsKey(target)
        && Algebra.isShaped(target.form().operand(0))) {
      target = target.form().operand(0);
    }
    sumOf(target).updates.add(new Update(positions, weight));
  }

  /** A node's whole weight, once all its users have added theirs. */
  @Nullable Node take(Node node) {
    Sum sum = sums.remove(node);
    if (sum == null) {
      return null;
    }
    Node total = sum.whole;
    Node tiled = tiled(sum.parts, node.dims());
    if (tiled != null) {
      total = sum(total, tiled);
    }
    for (int i = 0; tiled == null && i < sum.parts.size(); i++) {
      total =
          sum(
              total,
              ViewTransposes.embedded(
                  sum.parts.get(i).weight(), sum.parts.get(i).slice(), node.dims()));
    }
    for (Update update : sum.updates) {
      Node base = Views.flatten(total == null ? Algebra.zerosLike(node) : total);
      Node added =
          total == null
              ? update.weight()
              : Algebra.add(Algebra.lookUp(base, update.positions()), update.weight());
      total =
          Views.reshaped(
              Node.of(
                  new Operation.Scatter(true, false), node.type(), added, update.positions(), base),
              node.dims());
    }
    return total;
  }

  /** The parts side by side, if they are several and cover one axis exactly. */
  private static @Nullable Node tiled(List<Part> parts, Dims dims) {
    Map<Operation.Slice, Node> distinct =
        new TreeMap<>(
            Comparator.comparingLong(Operation.Slice::from)
                .thenComparingLong(Operation.Slice::count));
    int axis = parts.isEmpty() ? 0 : parts.getFirst().slice().axis();
    for (Part part : parts) {
      if (part.slice().axis() != axis || part.slice().step() != 1) {
        return null;
      }
      distinct.merge(part.slice(), part.weight(), Algebra::add);
    }
    long end = 0;
    for (Operation.Slice slice : distinct.keySet()) {
      if (slice.from() != end) {
        return null;
      }
      end += slice.count();
    }
    return distinct.size() > 1 && end == dims.get(axis)
        ? Slices.concat(axis, distinct.values().toArray(new Node[0]))
        : null;
  }
}
