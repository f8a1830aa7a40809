package dev.tvec.frontend.slope;

import dev.tvec.frontend.derive.Algebra;
import dev.tvec.frontend.trace.Graphs;
import dev.tvec.ir.Form;
import dev.tvec.ir.Node;
import dev.tvec.ir.Nodes;
import dev.tvec.ir.Operation;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Lists of nodes, in which null may stand for zeros. */
final class Lists {
  private Lists() {}

  static List<@Nullable Node> nulls(int count) {
    return new ArrayList<>(Collections.<@Nullable Node>nCopies(count, null));
  }

  static List<@Nullable Node> only(@Nullable Node node) {
    List<@Nullable Node> list = nulls(1);
    list.set(0, node);
    return list;
  }

  static List<@Nullable Node> joined(
      List<? extends @Nullable Node> first, List<? extends @Nullable Node> second) {
    List<@Nullable Node> both = new ArrayList<>(first);
    both.addAll(second);
    return both;
  }

  /** The places that are not null. */
  static BitSet places(List<? extends @Nullable Node> nodes) {
    BitSet places = new BitSet();
    for (int i = 0; i < nodes.size(); i++) {
      places.set(i, nodes.get(i) != null);
    }
    return places;
  }

  static BitSet reals(List<Node> nodes) {
    BitSet places = new BitSet();
    for (int i = 0; i < nodes.size(); i++) {
      places.set(i, nodes.get(i).type().isReal());
    }
    return places;
  }

  /** The nodes at those places, which must be present. */
  static List<Node> picked(List<? extends @Nullable Node> nodes, BitSet places) {
    List<Node> picked = new ArrayList<>();
    for (int i = places.nextSetBit(0); i >= 0 && i < nodes.size(); i = places.nextSetBit(i + 1)) {
      picked.add(Objects.requireNonNull(nodes.get(i)));
    }
    return picked;
  }

  static List<Node> present(List<? extends @Nullable Node> nodes) {
    return picked(nodes, places(nodes));
  }

  /** The inverse of {@link #picked}. */
  static List<@Nullable Node> placed(List<Node> nodes, BitSet places, int count) {
    List<@Nullable Node> all = nulls(count);
    for (int i = places.nextSetBit(0), next = 0;
        i >= 0 && i < count;
        i = places.nextSetBit(i + 1)) {
      all.set(i, nodes.get(next++));
    }
    return all;
  }

  /** With zeros like its value for each null. */
  static List<Node> filled(List<? extends @Nullable Node> nodes, List<Node> values) {
    List<Node> all = new ArrayList<>();
    for (Node value : values) {
      Node node = nodes.get(all.size());
      all.add(node != null ? node : Algebra.zerosLike(value));
    }
    return all;
  }

  static List<Node> from(List<Node> nodes, int first) {
    return nodes.subList(first, nodes.size());
  }

  /** The same where there may be nulls. */
  static List<@Nullable Node> tail(List<@Nullable Node> nodes, int first) {
    return nodes.subList(first, nodes.size());
  }

  /** A node's components if it is a tuple, or else itself. */
  static List<Node> resultsOf(Node node) {
    Form form = node.form();
    return switch (form.operation()) {
      case Operation.Tuple _ -> form.operands();
      case Operation.Loop loop ->
          Nodes.results(node, Graphs.types(form.operands().subList(2, 2 + loop.width())));
      case Operation.Collective collective when collective.combiner().width() > 1 ->
          Nodes.results(node, collective.combiner().types());
      case Operation.Pending pending when pending.results().size() > 1 ->
          Nodes.results(node, pending.results().stream().map(Operation.Promise::type).toList());
      default -> List.of(node);
    };
  }

  static List<Operation.Promise> promises(List<Node> nodes) {
    return Graphs.promises(nodes, true);
  }
}
