package dev.tvec.llo.schedule;

import dev.tvec.ir.Interrupts;
import dev.tvec.ir.Kind;
import dev.tvec.ir.Scope;
import dev.tvec.llo.nest.CallSignature;
import dev.tvec.spi.Kernel;
import dev.tvec.vip.Launcher;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/**
 * What turning one group into tasks needs to know, and may add to.
 *
 * @param notes for each stage, earliest first, why parts of it are slower than they could be
 */
record Lowering(
    Temporaries plan, Function<Kernel, Launcher> link, int threads, List<Set<String>> notes) {
  /** For the next stage. */
  Setting setting(Bound bound, Workspace space, boolean chained, boolean regular) {
    Interrupts.poll();
    notes.add(new LinkedHashSet<>());
    return new Setting(
        bound,
        space,
        new CallSignature.Linker(bound.phase.kernels(), link),
        threads,
        chained,
        regular,
        notes.getLast());
  }

  /** The same for another way to run the stages, whose notes nobody reads. */
  Lowering quietly() {
    return new Lowering(plan, link, threads, new ArrayList<>());
  }

  /** Any stage that has positions, and does not fold by segment or sort. */
  static Lowered stage(Setting setting) {
    Bound bound = setting.bound();
    if (bound.consumers().isEmpty()) {
      return LowerMap.of(setting);
    } else if (bound.kind() == Kind.MATMUL) {
      return LowerProduct.of(setting);
    } else if (bound.isDense()) {
      return bound.kind() == Kind.SCAN ? LowerScan.of(setting) : LowerReduce.of(setting);
    }
    if (bound.scope instanceof Scope.KeyedRows) {
      return LowerKeyedRows.of(setting);
    } else if (LowerPut.suits(setting)) {
      return LowerPut.of(setting);
    }
    return bound.scope instanceof Scope.Keys ? LowerKeys.of(setting) : LowerPermute.of(setting);
  }
}
