package dev.tvec.llo.grid;

import dev.tvec.ir.CombinerCode;
import dev.tvec.ir.Scope;
import dev.tvec.llo.nest.Fold;
import dev.tvec.llo.schedule.Bound;
import dev.tvec.spi.Instruction;
import dev.tvec.spi.Value;
import dev.tvec.vip.math.Formula;
import java.util.List;

/**
 * A reduction of all elements or along an axis, with its producers, in the processor's order. An
 * item computes one of the totals of one leaf, and later kernels combine those.
 */
final class GridReduction {
  private static final int WIDTH = Instruction.Reduce.WIDTH;

  private GridReduction() {}

  private static boolean isInSequence(Bound bound) {
    return bound.scope instanceof Scope.Axis
        && Along.of(bound).length() < Scope.Axis.SHORTEST_SPLIT;
  }

  /** Whether dealing the elements to totals gives the processor's bits, by segment too. */
  static boolean keepsOrder(Bound bound) {
    List<CombinerCode> parts =
        GridFold.partsOf(bound).stream().map(GridFold.Single::combiner).toList();
    return isInSequence(bound) || new Fold(parts, 0, List.of(), false).hasOneResultAcrossAndAlong();
  }

  static void lower(GridStage.Draft stage) {
    List<GridFold.Single> parts = GridFold.partsOf(stage.bound);
    List<Integer> results = parts.stream().flatMap(part -> part.results().stream()).toList();
    Along whole = Along.of(stage.bound);
    int ways = isInSequence(stage.bound) ? 1 : WIDTH;
    Along rows = new Along(whole.outer(), whole.inRunsOf(Fold.LEAF).length() * ways, whole.inner());
    List<Integer> totals = ways == 1 ? results : stage.scratchLike(results, rows.size());
    deal(stage, new GridFold(stage, parts), whole, ways, totals);
    for (boolean first = true; rows.length() > 1; first = false) {
      Along fewer = rows.inRunsOf(WIDTH);
      List<Integer> from = totals;
      totals = fewer.length() == 1 ? results : stage.scratchLike(results, fewer.size());
      GridFold fold = new GridFold(stage, parts);
      GridKernel kernel = fold.kernel;
      Along.Run run = rows.runOf(kernel, kernel.item, kernel.item.integer(WIDTH));
      kernel.store(
          totals,
          kernel.item,
          fold.tree(
              run.count(),
              first ? GridFold::byHalves : place -> place,
              i -> kernel.load(from, run.at(i))));
      kernel.launch(
          first ? "reduce by halves" : "reduce pairwise", fewer.size(), (double) fewer.size());
      rows = fewer;
    }
  }

  private static void deal(
      GridStage.Draft stage, GridFold fold, Along whole, int ways, List<Integer> totals) {
    GridKernel kernel = fold.kernel;
    Formula inner = kernel.number(whole.inner());
    Formula[] at = GridKernel.split(kernel.item, inner.integer(ways), inner);
    Along.Run leaf = whole.runOf(kernel, at[0].mul(inner).add(at[2]), inner.integer(Fold.LEAF));
    Formula way = at[1];
    Formula step = inner.integer(ways).unless(leaf.count().lt(WIDTH), 1);
    List<Value> total =
        fold.chain(
            GridFold.dealtTo(way, step, leaf.count()),
            i -> Positions.write(stage, kernel, leaf.at(way.add(i.mul(step)))));
    kernel.store(totals, kernel.item, total);
    kernel.launch("reduce", whole.inRunsOf(Fold.LEAF).size() * ways, Positions.passes(stage.bound));
  }
}
