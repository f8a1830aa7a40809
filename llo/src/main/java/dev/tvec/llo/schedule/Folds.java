package dev.tvec.llo.schedule;

import dev.tvec.hlo.Fusion;
import dev.tvec.ir.CombinerCode;
import dev.tvec.ir.Kind;
import dev.tvec.ir.Operation;
import dev.tvec.ir.Term;
import dev.tvec.llo.call.Argument;
import dev.tvec.llo.call.Argument.Source;
import dev.tvec.llo.nest.Fold;
import dev.tvec.llo.nest.Operand;
import dev.tvec.mm.ElementType;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Predicate;

/** Groups a stage's collectives into the folds that each run as one kernel. */
final class Folds {
  /** Operators of more steps than this together would crowd one method. */
  private static final int MOST_STEPS = 24;

  private Folds() {}

  /** Neighbours share a fold if both satisfy {@code joins}. */
  static List<Fold> of(Setting setting, Predicate<CombinerCode> joins) {
    List<Fold> folds = new ArrayList<>();
    List<Term> group = new ArrayList<>();
    int first = 0;
    int steps = 0;
    for (Term consumer : setting.bound().consumers()) {
      CombinerCode combiner = consumer.collective().combiner();
      steps += combiner.steps().size();
      if (!group.isEmpty()
          && (steps > MOST_STEPS
              || !joins.test(combiner)
              || !joins.test(group.getFirst().collective().combiner())
              || isExclusive(consumer) != isExclusive(group.getFirst()))) {
        folds.add(fold(setting, group, first));
        first += folds.getLast().width();
        group.clear();
        steps = combiner.steps().size();
      }
      group.add(consumer);
    }
    folds.add(fold(setting, group, first));
    return folds;
  }

  /** The same for another task, whose buffers have other numbers. */
  static Fold in(Setting setting, Fold fold) {
    List<Term> group = new ArrayList<>();
    int at = 0;
    for (Term consumer : setting.bound().consumers()) {
      if (at >= fold.first() && at < fold.first() + fold.width()) {
        group.add(consumer);
      }
      at += consumer.collective().combiner().width();
    }
    return fold(setting, group, fold.first());
  }

  private static boolean isExclusive(Term consumer) {
    return consumer.collective() instanceof Operation.Scan scan && scan.exclusive();
  }

  private static Fold fold(Setting setting, List<Term> consumers, int first) {
    List<CombinerCode> parts = new ArrayList<>();
    List<Argument> seeds = new ArrayList<>();
    List<Argument> captured = new ArrayList<>();
    Fusion fusion = setting.bound().fusion;
    for (Term consumer : consumers) {
      CombinerCode combiner = consumer.collective().combiner();
      parts.add(combiner);
      for (int i = 0; i < combiner.width() + combiner.captured().size(); i++) {
        Term seed = fusion.graph().operand(consumer, combiner.width() + i);
        (i < combiner.width() ? seeds : captured)
            .add(
                seed.kind() == Kind.CONSTANT
                    ? Argument.of(Source.CONSTANT, seed.slot())
                    : Argument.of(Source.ELEMENT, setting.local(fusion.bufferOf(seed))));
      }
    }
    seeds.addAll(captured);
    return new Fold(parts, first, seeds, isExclusive(consumers.getFirst()));
  }

  /**
   * An operand for each component of a fold, made from its number among the stage's and its type.
   */
  static List<Operand> each(Fold fold, BiFunction<Integer, ElementType, Operand> make) {
    List<Operand> operands = new ArrayList<>();
    for (CombinerCode part : fold.parts()) {
      for (ElementType type : part.types()) {
        operands.add(make.apply(fold.first() + operands.size(), type));
      }
    }
    return operands;
  }

  @SafeVarargs
  static List<Operand> join(List<Operand>... lists) {
    List<Operand> all = new ArrayList<>();
    for (List<Operand> list : lists) {
      all.addAll(list);
    }
    return all;
  }
}
