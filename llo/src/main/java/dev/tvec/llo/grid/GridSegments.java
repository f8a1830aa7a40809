package dev.tvec.llo.grid;

import dev.tvec.ir.Kind;
import dev.tvec.llo.nest.Fold;
import dev.tvec.llo.nest.Folder;
import dev.tvec.llo.nest.SegmentLoop;
import dev.tvec.spi.Instruction;
import dev.tvec.spi.LaneType;
import dev.tvec.spi.Value;
import dev.tvec.vip.math.Formula;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * A reduction or a scan by segment, in the processor's order. A reduction has an item for each of a
 * segment's totals, and leaves them where the first elements of each leaf were. A scan has one for
 * each segment.
 */
final class GridSegments {
  private static final int WIDTH = Instruction.Reduce.WIDTH;

  private final GridFold.Single part;
  private final List<Integer> ports;
  private final GridFold fold;
  private final GridKernel kernel;
  private final Formula start;
  private final Formula length;

  /** Starts a kernel with that many items for each segment. */
  private GridSegments(
      GridStage.Draft stage, GridFold.Single part, List<Integer> ports, int items) {
    this.part = part;
    this.ports = ports;
    this.fold = new GridFold(stage, List.of(part));
    this.kernel = fold.kernel;
    Formula segment = kernel.item.div(kernel.item.integer(items));
    int offsets = stage.bound.offsetsBuffer();
    this.start = kernel.of(kernel.read(offsets, segment)).convert(LaneType.I32);
    this.length = kernel.of(kernel.read(offsets, segment.add(1))).convert(LaneType.I32).sub(start);
  }

  static void lower(GridStage.Draft stage) {
    long segments = stage.schedule.length(stage.bound.offsetsBuffer()) - 1;
    double elements = (double) stage.bound.domain.length();
    GridFold.fromPorts(
        stage,
        (part, ports) -> {
          if (stage.bound.kind() == Kind.SCAN) {
            new GridSegments(stage, part, ports, 1)
                .scan()
                .launch("scan segments", segments, elements);
          } else {
            new GridSegments(stage, part, ports, WIDTH)
                .deal()
                .launch("reduce segments", segments * WIDTH, elements);
            new GridSegments(stage, part, ports, 1)
                .finish()
                .launch("pairwise segments", segments, (double) segments);
          }
        });
  }

  private Formula leaves(int leaf) {
    return length.add(leaf - 1).div(length.integer(leaf));
  }

  private Formula countIn(Formula number, int leaf) {
    return length.sub(number.mul(leaf)).min(length.integer(leaf));
  }

  /** The totals that a leaf of so many elements is dealt to. */
  private Formula waysFor(Formula count) {
    int whenShort = part.adds() && part.term().type().isReal() ? SegmentLoop.WAYS : 1;
    return length
        .integer(WIDTH)
        .unless(count.lt(WIDTH), 1)
        .unless(length.lt(SegmentLoop.SHORT), whenShort)
        .min(count);
  }

  private GridKernel deal() {
    Formula way = kernel.item.and(WIDTH - 1);
    kernel.each(
        leaves(Fold.LEAF),
        leaf -> {
          Formula count = countIn(leaf, Fold.LEAF);
          Formula ways = waysFor(count);
          Formula first = start.add(leaf.mul(Fold.LEAF)).add(way);
          List<Value> total =
              fold.chain(
                  GridFold.dealtTo(way, ways, count),
                  i -> kernel.load(ports, first.add(i.mul(ways))));
          kernel.builder.when(way.lt(ways).value(), () -> kernel.store(ports, first, total));
        });
    return kernel;
  }

  private GridKernel finish() {
    Formula leaves = leaves(Fold.LEAF);
    UnaryOperator<Formula> placeOf = leaf -> start.add(leaf.mul(Fold.LEAF));
    kernel.each(
        leaves,
        leaf -> {
          Formula first = placeOf.apply(leaf);
          kernel.store(
              ports,
              first,
              fold.tree(
                  waysFor(countIn(leaf, Fold.LEAF)),
                  GridFold::byHalves,
                  way -> kernel.load(ports, first.add(way))));
        });
    Folder.pairwise(
        kernel.builder,
        leaves.value(),
        (left, right) -> {
          Formula into = placeOf.apply(kernel.of(left));
          kernel.store(
              ports,
              into,
              fold.combine(
                  kernel.load(ports, into), kernel.load(ports, placeOf.apply(kernel.of(right)))));
        });
    kernel.store(
        part.results(),
        kernel.item,
        kernel.repeat(
            leaves.min(leaves.integer(1)), fold.identity, (_, _) -> kernel.load(ports, start)));
    return kernel;
  }

  private GridKernel scan() {
    kernel.repeat(
        leaves(SegmentLoop.LEAF),
        fold.identity,
        (leaf, carry) -> {
          UnaryOperator<List<Value>> shown =
              total -> fold.select(leaf.eq(0), total, fold.combine(carry, total));
          return shown.apply(
              kernel.repeat(
                  countIn(leaf, SegmentLoop.LEAF),
                  fold.identity,
                  (i, before) -> {
                    Formula at = start.add(leaf.mul(SegmentLoop.LEAF)).add(i);
                    List<Value> after = fold.combine(before, kernel.load(ports, at));
                    kernel.store(
                        part.results(), at, shown.apply(part.isExclusive() ? before : after));
                    return after;
                  }));
        });
    return kernel;
  }
}
