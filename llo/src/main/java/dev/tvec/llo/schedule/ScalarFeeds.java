package dev.tvec.llo.schedule;

import dev.tvec.ir.Operation;
import dev.tvec.ir.Scope;
import dev.tvec.llo.address.Access;
import dev.tvec.llo.address.Grid;
import dev.tvec.llo.body.Part;
import dev.tvec.llo.body.Piece;
import dev.tvec.llo.body.Region;
import dev.tvec.llo.body.Stream;
import dev.tvec.llo.call.Task;
import dev.tvec.llo.nest.Fold;
import dev.tvec.llo.nest.Operand;
import dev.tvec.mm.Storage;
import java.util.ArrayList;
import java.util.List;

/** Feeds the folds that take one element at a time: those by segment and by key. */
final class ScalarFeeds {
  /**
   * Work of at most this many instructions is done on the way, as in a sparse product. Memory then
   * streams while the loop waits for its sums, which separate kernels cannot match.
   */
  static final int LIGHT = 32;

  /** The order of a stage whose one axis is the first of its tile. */
  static final LoopOrder FLAT = new LoopOrder(0, Grid.NO_AXIS, false);

  private ScalarFeeds() {}

  /** Whether all of a stage's element-wise work suits a scalar loop. */
  static boolean isLight(Bound bound) {
    Region region = bound.phase.region();
    boolean light =
        region.parts().isEmpty()
            ? !bound.consumers().isEmpty()
            : region.parts().size() == 1
                && region.parts().getFirst() instanceof Piece piece
                && piece.operators() <= LIGHT
                && !piece.approximates();
    for (Region.Move move : region.moves()) {
      light &= move.to().role() == Stream.Role.PORT;
    }
    for (Access access : bound.grid.accesses) {
      light &= access.isAffine();
    }
    return light;
  }

  /**
   * Whether light work may run on in lanes past a segment's end: it cannot fault, and reads only
   * nearby.
   */
  static boolean mayOverrun(Bound bound) {
    boolean harmless = true;
    for (Part part : bound.phase.region().parts()) {
      harmless &= part instanceof Piece piece && piece.isPlain();
    }
    for (Stream stream : bound.streams) {
      Operation.SegmentShift shift =
          stream.role() == Stream.Role.SEGMENTED ? bound.shiftOf(stream) : null;
      harmless &= shift == null || Math.abs(shift.offset()) <= LoopOrder.VECTOR;
      // Narrow elements would fill too little of a vector.
      harmless &= stream.type().bytes() >= Integer.BYTES || bound.consumers().isEmpty();
    }
    return harmless;
  }

  /**
   * Whether a stage is element-wise work that is fastest segment by segment, with those offsets.
   */
  static boolean mapsBySegment(Bound bound, int offsets) {
    boolean follows = false;
    for (Stream stream : bound.streams) {
      follows |=
          stream.role() == Stream.Role.SEGMENTED && bound.offsetsOf(stream.term()) == offsets;
    }
    return follows && bound.consumers().isEmpty() && isLight(bound) && mayOverrun(bound);
  }

  /** For each fold, loads of its values, which vector code leaves in scratch on {@code tile}. */
  static List<SinkFeed> stored(TileSteps tile, List<Fold> folds) {
    List<Operand> ports = Ports.store(tile, true, true);
    List<SinkFeed> feeds = new ArrayList<>();
    for (Fold fold : folds) {
      List<Operand> own = new ArrayList<>(Ports.of(fold, ports));
      if (tile.setting.bound().scope instanceof Scope.Keys) {
        own.add(ports.getLast());
      }
      feeds.add(SinkFeed.of(own));
    }
    return feeds;
  }

  /**
   * Lets an array stand in for a result that no kernel can reach, and adds the task that copies it
   * there.
   */
  static void standIn(Setting setting, int buffer, List<Task> after) {
    Temporaries plan = setting.space().plan;
    if (setting.placement().segments().get(buffer) && !plan.standIns.containsKey(buffer)) {
      if (plan.length(buffer) > Storage.MAXIMUM_ARRAY_LENGTH) {
        throw new IllegalArgumentException(
            "a reduction by segment or key to "
                + plan.length(buffer)
                + " elements is over the limit of "
                + Storage.MAXIMUM_ARRAY_LENGTH);
      }
      int array = plan.add(plan.type(buffer), plan.length(buffer));
      after.add(LowerMap.copy(setting, array, buffer));
      plan.standIns.put(buffer, array);
    }
  }
}
