package dev.tvec.engine.resolve;

import dev.tvec.engine.plan.ReusablePlan;
import dev.tvec.ir.Node;
import dev.tvec.ir.Operation.Promise;
import dev.tvec.mm.Storage;
import dev.tvec.vip.Launcher;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/** The part of a round between its inner loops, as one plan. */
final class PlannedPart implements Routine {
  private final ReusablePlan plan;
  private final ReusablePlan.Runs runs;
  private final Spares spares;
  private final Promise[] results;

  /** For each result, the input that it updates in place, or -1. */
  private final int[] under;

  private final boolean[] released;

  /** The results whose arrays may be longer than they are. */
  private final BitSet roomy = new BitSet();

  PlannedPart(ReusablePlan plan, List<Node> roots, boolean[] spent, Spares spares) {
    this.plan = plan;
    this.runs = plan.new Runs();
    this.spares = spares;
    this.results =
        roots.stream().map(root -> new Promise(root.type(), root.dims())).toArray(Promise[]::new);
    this.under = IntStream.range(0, results.length).map(plan::inputUnder).toArray();
    this.released = spent.clone();
    Arrays.stream(under).filter(input -> input >= 0).forEach(input -> released[input] = false);
  }

  /**
   * Lets its results have longer arrays, but for those in {@code exact}, and returns the inputs
   * that then must have just their lengths.
   */
  BitSet loosen(IntPredicate exact) {
    BitSet inputs = new BitSet();
    IntStream.range(0, released.length).filter(runs::gathersFromInput).forEach(inputs::set);
    for (int i = 0; i < results.length; i++) {
      roomy.set(i, !exact.test(i) && !runs.gathersFromResult(i));
      if (under[i] >= 0 && !roomy.get(i)) {
        inputs.set(under[i]);
      }
    }
    return inputs;
  }

  @Override
  public void run(Storage[] inputs, Storage[] outputs) {
    for (int i = 0; i < outputs.length; i++) {
      outputs[i] =
          under[i] >= 0
              ? inputs[under[i]]
              : roomy.get(i)
                  ? spares.borrow(results[i].type(), results[i].dims().length())
                  : spares.take(results[i].type(), results[i].dims().length());
    }
    if (spares.residence == null) {
      runs.run(inputs, outputs);
    } else {
      runs.run(inputs, outputs, spares.residence);
    }
    spares.give(inputs, released, 0);
  }

  @Override
  public String explain() {
    return results.length == 0
        ? ""
        : plan.explain(spares.residence == null ? 1 : spares.residence.rounds());
  }

  @Override
  public boolean isPlans() {
    return true;
  }

  @Override
  public boolean mayOffload() {
    return runs.mayOffload();
  }

  @Override
  public void close() {
    runs.close();
  }

  @Override
  public List<Launcher> kernels() {
    return plan.kernels();
  }
}
