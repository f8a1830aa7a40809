package dev.tvec.engine.run;

import dev.tvec.engine.sort.Ranges;
import dev.tvec.engine.sort.Sorter;
import dev.tvec.ir.Dims;
import dev.tvec.ir.Kind;
import dev.tvec.ir.Operation;
import dev.tvec.ir.Scope;
import dev.tvec.ir.Term;
import dev.tvec.ir.Walk;
import dev.tvec.mm.Storage;

/** Chooses the task for a phase. */
final class Tasks {
  private Tasks() {}

  static Task of(Bound bound, Walk walk, int threads) {
    if (bound.domain.length() == 0) {
      return run -> fillWithIdentities(run, bound);
    }
    if (bound.consumers().isEmpty()) {
      return new MapTask(bound, threads);
    }
    Term consumer = bound.consumers().getFirst();
    Operation operation = walk.form(consumer.slot()).operation();
    if (operation instanceof Operation.Collective collective) {
      boolean scans = consumer.kind() == Kind.SCAN;
      return switch (collective.scope()) {
        case Scope.All _, Scope.Axis _ ->
            scans ? new DenseScan(bound, threads) : new DenseReduce(bound, threads);
        case Scope.Segments _ -> scans ? new SegmentScan(bound) : new SegmentReduce(bound, threads);
        case Scope.Keys keys -> new KeyedFold(bound, keys.count(), threads);
      };
    }
    if (consumer.kind() == Kind.SORT) {
      return run -> sort(run, bound, consumer);
    }
    return consumer.kind() == Kind.MATMUL ? run -> multiply(run, bound) : new Permute(bound);
  }

  /** Of the phases without positions, only a reduction has results. */
  private static void fillWithIdentities(Run run, Bound bound) {
    for (Term consumer : bound.consumers()) {
      int width = consumer.kind() == Kind.REDUCE ? consumer.collective().combiner().width() : 0;
      for (int i = 0; i < width; i++) {
        long identity = Folder.seedsOf(run, bound, consumer)[i];
        Storage result = run.storage(bound.fusion.bufferOf(consumer) + i);
        for (long at = 0; at < result.length(); at++) {
          result.set(at, identity);
        }
      }
    }
  }

  private static void sort(Run run, Bound bound, Term sort) {
    Dims dims = bound.domain;
    long row = dims.rank() == 0 ? 1 : dims.get(dims.rank() - 1);
    Ranges ranges =
        sort.arity() == 2
            ? Ranges.ofOffsets(run.storage(bound.offsetsBuffer()))
            : Ranges.even(dims.length() / row, row);
    Sorter sorter = new Sorter(run.resources.workers(), run.pool());
    Storage values = run.storage(bound.operandBuffer(0));
    Storage result = run.storage(bound.resultBuffer());
    if (sort.detail() == 1) {
      sorter.sortIndex(values, result, ranges, run.isConfined());
    } else {
      sorter.sort(values, result, ranges, run.isConfined());
    }
  }

  private static void multiply(Run run, Bound bound) {
    Storage left = run.storage(bound.operandBuffer(0));
    long rows = bound.domain.get(0);
    run.resources
        .products()
        .multiply(
            left,
            run.storage(bound.operandBuffer(1)),
            run.storage(bound.resultBuffer()),
            rows,
            left.length() / rows,
            bound.domain.get(1),
            run.isConfined());
  }
}
