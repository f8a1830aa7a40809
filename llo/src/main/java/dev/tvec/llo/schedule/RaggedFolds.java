package dev.tvec.llo.schedule;

import dev.tvec.ir.Scope;
import dev.tvec.llo.address.Grid;
import dev.tvec.llo.body.Piece;
import dev.tvec.llo.body.Region;
import dev.tvec.llo.call.Task;
import dev.tvec.llo.nest.Fold;
import dev.tvec.llo.nest.Operand;
import java.util.ArrayList;
import java.util.List;

/**
 * What folds by segment and by key have in common: a scalar loop, and results at places that data
 * picks.
 */
final class RaggedFolds {
  /** What a fold's scalar loop adds to the cost of each position, in instructions. */
  static final double WORK = 12;

  /**
   * Work of at most this many instructions is done on the way, as in a sparse product. Memory then
   * streams while the loop waits for its sums, which separate kernels cannot match.
   */
  private static final int LIGHT = 32;

  private RaggedFolds() {}

  /**
   * The body for each fold. It adds the rest of the stage's work to {@code tile}, whose axis 0 has
   * the elements.
   */
  static List<SinkFeed> feeds(TileSteps tile, List<Fold> folds, boolean mayFuse) {
    Bound bound = tile.setting.bound();
    if (mayFuse && ColumnSteps.canFuse(bound, folds, 0) && isLight(bound.phase.region())) {
      return List.of(RegionSteps.fusing(tile, new LoopOrder(0, Grid.NO_AXIS, false)));
    }
    List<Operand> ports = Ports.store(tile, true, true);
    List<SinkFeed> feeds = new ArrayList<>();
    for (Fold fold : folds) {
      List<Operand> own = new ArrayList<>(Ports.of(fold, ports));
      if (bound.scope instanceof Scope.Keys) {
        own.add(ports.getLast());
      }
      feeds.add(SinkFeed.of(own));
    }
    return feeds;
  }

  private static boolean isLight(Region region) {
    return region.parts().size() == 1
        && region.parts().getFirst() instanceof Piece piece
        && piece.operators() <= LIGHT
        && !piece.approximates();
  }

  /**
   * A buffer of the plan that kernels can write a result to, with any task that must then copy it.
   */
  static int resultArray(Setting setting, int component, List<Task> after) {
    int result = setting.bound().result(component);
    if (!setting.placement().segments().get(result)) {
      return result;
    }
    int array = setting.space().plan.add(setting.space().plan.type(result), setting.length(result));
    after.add(LowerMap.copy(setting, array, result));
    return array;
  }
}
