package dev.tvec.hlo;

import dev.tvec.ir.Graph;
import dev.tvec.ir.Kind;
import dev.tvec.ir.Scope;
import dev.tvec.ir.Term;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * {@link Fuse} runs each reduction as late as it can, so a maximum that is a result misses the pass
 * of a sum that is then divided. This fuses again, with such reductions at one level.
 */
final class AlignReductions {
  private AlignReductions() {}

  /** The fusion with fewer stages. */
  static Fusion improve(Fusion fusion) {
    if (fusion.stages().size() < 3) {
      return fusion;
    }
    Graph graph = fusion.graph();
    int[] depths = depths(graph);
    Map<List<Integer>, Integer> earliest = new HashMap<>();
    boolean apart = false;
    // The stages come earliest first.
    for (Stage stage : fusion.stages()) {
      for (Term term : stage.consumers()) {
        if (isTotal(term)) {
          Integer level = earliest.putIfAbsent(family(term, graph, depths), stage.level());
          apart |= level != null && level != stage.level();
        }
      }
    }
    if (!apart) {
      return fusion;
    }
    int[] floors = new int[graph.slots()];
    for (Term term : graph.terms()) {
      if (isTotal(term)) {
        floors[term.slot()] = earliest.getOrDefault(family(term, graph, depths), 0);
      }
    }
    Fusion aligned = new Fuse(graph, true, floors).run();
    return aligned.stages().size() < fusion.stages().size() ? aligned : fusion;
  }

  private static boolean isTotal(Term term) {
    return term.kind() == Kind.REDUCE && !(term.collective().scope() instanceof Scope.Axis);
  }

  /** Reductions of one shape, grouping and depth, none of which can depend on another. */
  private static List<Integer> family(Term reduction, Graph graph, int[] depths) {
    return List.of(
        depths[reduction.slot()],
        graph.operand(reduction, 0).shape().number(),
        reduction.collective().scope() instanceof Scope.All ? -1 : reduction.operands().getLast());
  }

  /** For each term, the most reductions on a way to it from an input. */
  private static int[] depths(Graph graph) {
    int[] depths = new int[graph.slots()];
    for (Term term : graph.terms()) {
      int depth = 0;
      for (int operand : term.operands()) {
        depth = Math.max(depth, depths[operand]);
      }
      depths[term.slot()] = depth + (term.kind() == Kind.REDUCE ? 1 : 0);
    }
    return depths;
  }
}
