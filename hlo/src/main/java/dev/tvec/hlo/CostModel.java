package dev.tvec.hlo;

import dev.tvec.ir.Graph;
import dev.tvec.ir.Kind;
import dev.tvec.ir.Term;
import java.util.Collection;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Chooses between computing a term wherever it is used and storing it once. Costs are in additions.
 * Since only cheap terms are ever computed twice, inlining cannot go exponential.
 */
final class CostModel {
  /** What storing an element and loading it again costs. */
  private static final int ROUND_TRIP = 8;

  /** The most that a broadcast operand may cost at each of its repeats. */
  private static final int REPEATED = 2;

  /** The most that a single value may cost, since it is computed again for each tile. */
  private static final int PER_TILE = 32;

  /** How often a term may be recomputed if storing it might not fit in memory. */
  private static final int HUGE_USES = 8;

  private static final int RANDOM = 40;
  private static final int CEILING = 1000;

  private final Graph graph;

  /** The cost of each term with all that could be inlined beneath it, counted as a tree. */
  private final int[] cones;

  CostModel(Graph graph) {
    this.graph = graph;
    this.cones = new int[graph.slots()];
    Set<Integer> roots = new HashSet<>(graph.roots());
    for (Term term : graph.terms()) {
      cones[term.slot()] = roots.contains(term.slot()) ? 1 : Math.min(cone(term), CEILING);
    }
  }

  private int cone(Term term) {
    int beneath = 0;
    for (int operand : term.operands()) {
      beneath += costWithin(term, graph.term(operand));
    }
    return switch (term.kind()) {
      case CONSTANT, COUNTER -> 0;
      case INPUT, INDEX, CONCAT, REPLACE, REDUCE, SCAN, PACK, SCATTER, SORT, ORDER, MATMUL -> 1;
      case DISTRIBUTE, SEGMENT_SHIFT -> 2;
      case RANDOM -> RANDOM;
      case APPLY -> term.apply().operator().cost() + beneath;
      case GATHER -> term.shape().isSingle() ? CEILING : 4 + cones[term.operand(1)];
      case CHECK ->
          term.shape().isSingle()
              ? CEILING
              : Math.max(cones[term.operand(0)] + 1, cones[term.operand(1)] / 2);
      case COPY, RESHAPE, BROADCAST, TRANSPOSE, SLICE, WINDOWS, SHIFT, STATE, TUPLE, RESULT ->
          beneath;
      case LOOP -> CEILING;
    };
  }

  private int costWithin(Term user, Term operand) {
    if (operand.shape().isSingle()) {
      // A single value is computed outside the loop over elements.
      return user.shape().isSingle() ? cones[operand.slot()] : 0;
    }
    // What is too costly to repeat will be stored, and then costs a load.
    boolean repeats =
        user.kind() == Kind.BROADCAST || (user.kind() == Kind.APPLY && !operand.isShapedLike(user));
    return repeats && cones[operand.slot()] > REPEATED ? 1 : cones[operand.slot()];
  }

  /** Why a term that is reached along {@code paths} must be stored; null to inline it. */
  @Nullable String reasonToStore(Term term, Collection<Path> paths) {
    boolean flattened = false;
    boolean repeats = false;
    boolean linear = true;
    boolean identity = true;
    boolean oneStage = true;
    Stage stage = paths.iterator().next().stage();
    for (Path path : paths) {
      flattened |= path.isFlattened();
      repeats |= path.repeats() && !path.isUniform();
      linear &= path.isLinear();
      identity &= path.isIdentity();
      oneStage &= path.stage().equals(stage);
    }
    int cone = cones[term.slot()];
    if (term.kind() == Kind.RESHAPE || term.kind() == Kind.INDEX) {
      return null;
    }
    if (term.kind() == Kind.LOOP) {
      return identity && oneStage ? null : "a loop runs once, for all that use it";
    }
    if (term.isWithinSegments() && !identity) {
      return "it is made segment by segment, but read through a view";
    }
    if (flattened && !followsReshape(term)) {
      return "a reshape or windows mix the axes that it is indexed by";
    }
    if (term.shape().isSingle()) {
      return cone <= PER_TILE || (identity && oneStage) ? null : "a costly single value";
    }
    if (term.kind().isView() && term.kind() != Kind.SLICE) {
      return null;
    }
    if (repeats && cone > REPEATED) {
      return "it is broadcast, so inlining would compute each element many times";
    }
    if (term.kind() == Kind.SLICE) {
      return null;
    }
    if (!linear && term.kind() == Kind.RANDOM) {
      return "it is generated in order but read out of order";
    }
    if (term.canFault() && !oneStage && !identity) {
      return "its lowest fault must be found in one pass";
    }
    int uses = paths.size();
    boolean dear = term.shape().huge() ? uses > HUGE_USES : (uses - 1L) * cone > ROUND_TRIP;
    return dear
        ? "it is used at " + uses + " places, and costs more to repeat than to store"
        : null;
  }

  /** Whether all of a term's operands can be found from its position alone, without its axes. */
  private boolean followsReshape(Term term) {
    if (term.kind().isView()) {
      return Path.isLinear(term)
          || (term.kind() == Kind.BROADCAST && graph.operand(term, 0).shape().isSingle());
    }
    if (term.kind() == Kind.APPLY) {
      for (int slot : term.operands()) {
        Term operand = graph.term(slot);
        if (!operand.isShapedLike(term) && !operand.shape().isSingle()) {
          return false;
        }
      }
    }
    return true;
  }
}
