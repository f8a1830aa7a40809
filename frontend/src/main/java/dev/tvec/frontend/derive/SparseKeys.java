package dev.tvec.frontend.derive;

import dev.tvec.frontend.derive.Aggregates.Over;
import dev.tvec.ir.Node;
import dev.tvec.ir.Nodes;
import dev.tvec.ir.Operation;
import dev.tvec.ir.Operation.Promise;
import dev.tvec.mm.ElementType;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;

/**
 * Keyed work that has no result for each key. Where the keys far outnumber the elements, those that
 * occur are numbered afresh, so that time and memory follow the elements.
 */
final class SparseKeys {
  /** So many bins cost no more than a call does. */
  private static final int FEW = 4096;

  /** Sorting an element's key takes about as long as clearing this many bins. */
  private static final int BINS_PER_ELEMENT = 16;

  private SparseKeys() {}

  static List<Node> scan(Operation.Scan scan, KeyLevel level, List<Node> operands) {
    List<Promise> results = new ArrayList<>();
    for (ElementType type : scan.combiner().types()) {
      results.add(new Promise(type, operands.getFirst().dims()));
    }
    return without(
        "scan",
        results,
        List.of(level),
        operands,
        (levels, in) -> {
          Over over = levels.getFirst().over();
          return over.plainly(
              new Operation.Scan(scan.combiner(), over.scope(), scan.exclusive()), in);
        });
  }

  /**
   * What {@code work} makes of its operands, and of levels that have one count of keys, perhaps
   * without the keys that none of them uses.
   */
  static List<Node> without(
      String operator,
      List<Promise> results,
      List<KeyLevel> levels,
      List<Node> operands,
      BiFunction<List<KeyLevel>, List<Node>, List<Node>> work) {
    int count = levels.getFirst().count();
    List<Node> keys = levels.stream().map(KeyLevel::node).toList();
    if (count <= FEW) {
      return work.apply(levels, operands);
    } else if (Nodes.areShaped(keys)) {
      long elements = keys.stream().mapToLong(node -> node.dims().length()).sum();
      return work.apply(areSparse(count, elements) ? renumbered(keys) : levels, operands);
    }
    int many = keys.size();
    List<Node> all = new ArrayList<>(keys);
    all.addAll(operands);
    return Algebra.laterAll(
        operator,
        results,
        all,
        in ->
            without(
                operator,
                results,
                in.subList(0, many).stream().map(node -> new KeyLevel(node, count)).toList(),
                in.subList(many, in.size()),
                work));
  }

  static boolean areSparse(int count, long elements) {
    return count > FEW + BINS_PER_ELEMENT * elements;
  }

  /** Each key becomes its rank among the distinct ones. */
  static List<KeyLevel> renumbered(List<Node> keys) {
    Node all = keys.stream().reduce((left, right) -> Slices.concat(0, left, right)).orElseThrow();
    Node order = Sorting.along(all, 0, true);
    Node ranks = Uniques.ranks(Algebra.lookUp(all, order), order);
    List<KeyLevel> levels = new ArrayList<>();
    long from = 0;
    for (Node each : keys) {
      long to = from + each.dims().length();
      levels.add(new KeyLevel(Slices.slice(ranks, 0, from, to, 1), (int) all.dims().length()));
      from = to;
    }
    return levels;
  }
}
