package dev.tvec.llo.grid;

import dev.tvec.llo.nest.RowScan;
import dev.tvec.spi.Instruction;
import dev.tvec.spi.Value;
import dev.tvec.vip.math.Formula;
import java.util.List;
import java.util.function.BiFunction;

/** A scan along an axis, in the processor's order: groups, then groups in a leaf, then leaves. */
final class GridScan {
  private static final int GROUP = Instruction.PrefixSum.GROUP;

  private final GridStage.Draft stage;
  private final GridFold.Single part;

  private GridScan(GridStage.Draft stage, GridFold.Single part) {
    this.stage = stage;
    this.part = part;
  }

  static void lower(GridStage.Draft stage) {
    GridFold.fromPorts(stage, (part, ports) -> new GridScan(stage, part).lower(ports));
  }

  private void lower(List<Integer> ports) {
    Along whole = Along.of(stage.bound);
    if (!stage.bound.scansAlongRows()) {
      inSequence(whole, whole.length(), ports, part.results(), part.isExclusive(), List.of());
      return;
    }
    Along groups = whole.inRunsOf(GROUP);
    Along leaves = whole.inRunsOf(RowScan.LEAF);
    List<Integer> prefixes = stage.scratchLike(ports, groups.size());
    List<Integer> carries = stage.scratchLike(ports, leaves.size());
    if (part.adds() && part.term().type().isReal()) {
      byHalves(whole, ports, prefixes);
    } else {
      inSequence(whole, GROUP, ports, ports, false, prefixes);
    }
    inSequence(groups, RowScan.LEAF / GROUP, prefixes, prefixes, true, carries);
    inSequence(leaves, leaves.length(), carries, carries, true, List.of());
    update(whole, ports, prefixes, carries);
  }

  /** Scans each run by itself, and notes its total if there are {@code totals}. */
  private void inSequence(
      Along along,
      long length,
      List<Integer> from,
      List<Integer> to,
      boolean exclusive,
      List<Integer> totals) {
    GridFold fold = new GridFold(stage, List.of(part));
    GridKernel kernel = fold.kernel;
    Along.Run run = along.runOf(kernel, kernel.item, kernel.number(length));
    List<Value> total =
        kernel.repeat(
            run.count(),
            fold.identity,
            (i, before) -> {
              List<Value> after = fold.combine(before, kernel.load(from, run.at(i)));
              kernel.store(to, run.at(i), exclusive ? before : after);
              return after;
            });
    kernel.store(totals, kernel.item, total);
    kernel.launch("scan in sequence", along.inRunsOf(length).size(), (double) along.size());
  }

  /** {@link Instruction.PrefixSum} of each group, in place. */
  private void byHalves(Along along, List<Integer> sums, List<Integer> totals) {
    GridFold fold = new GridFold(stage, List.of(part));
    GridKernel kernel = fold.kernel;
    Formula one = kernel.item.integer(1);
    Along.Run run = along.runOf(kernel, kernel.item, one.integer(GROUP));
    kernel.each(
        one.integer(Integer.numberOfTrailingZeros(GROUP)),
        level ->
            kernel.each(
                one.integer(GROUP / 2),
                i -> {
                  Formula half = one.shl(level);
                  Formula start = i.ushr(level).shl(level).shl(1).add(half);
                  Formula place = start.add(i.and(half.sub(1)));
                  kernel.builder.when(
                      place.lt(run.count()).value(),
                      () ->
                          kernel.store(
                              sums,
                              run.at(place),
                              fold.combine(
                                  kernel.load(sums, run.at(place)),
                                  kernel.load(sums, run.at(start.sub(1))))));
                }));
    kernel.store(totals, kernel.item, kernel.load(sums, run.at(run.count().sub(1))));
    kernel.launch("scan by halves", along.inRunsOf(GROUP).size(), 3.0 * along.size());
  }

  private void update(
      Along along, List<Integer> local, List<Integer> prefixes, List<Integer> carries) {
    GridFold fold = new GridFold(stage, List.of(part));
    GridKernel kernel = fold.kernel;
    Formula length = kernel.number(along.length());
    Formula inner = kernel.number(along.inner());
    Formula[] at = GridKernel.split(kernel.item, length, inner);
    BiFunction<Formula, Integer, Formula> runOf =
        (place, run) ->
            at[0]
                .mul(length.sub(1).div(length.integer(run)).add(1))
                .add(place.div(length.integer(run)))
                .mul(inner)
                .add(at[2]);
    Formula last = part.isExclusive() ? at[1].sub(1).max(length.integer(0)) : at[1];
    List<Value> carry = kernel.load(carries, runOf.apply(at[1], RowScan.LEAF));
    List<Value> total =
        fold.combine(
            carry,
            fold.combine(
                kernel.load(prefixes, runOf.apply(last, GROUP)),
                kernel.load(local, runOf.apply(last, 1))));
    kernel.store(
        part.results(),
        kernel.item,
        part.isExclusive() ? fold.select(at[1].and(RowScan.LEAF - 1).eq(0), carry, total) : total);
    kernel.launch("scan update", along.size(), (double) along.size());
  }
}
