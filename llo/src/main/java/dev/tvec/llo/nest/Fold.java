package dev.tvec.llo.nest;

import dev.tvec.ir.CombinerCode;
import dev.tvec.ir.Operator;
import dev.tvec.llo.call.Argument;
import dev.tvec.mm.ElementType;
import java.util.ArrayList;
import java.util.List;

/**
 * Some of a stage's collectives, side by side as one operator over tuples.
 *
 * @param first the number of its first component, among the stage's ports and results
 * @param seeds the identities, and then the captured values
 */
public record Fold(List<CombinerCode> parts, int first, List<Argument> seeds, boolean exclusive) {
  /** The positions along an axis that combine before the pairwise steps begin. */
  public static final int LEAF = 1024;

  public int width() {
    int width = 0;
    for (CombinerCode part : parts) {
      width += part.width();
    }
    return width;
  }

  /** Whether each part is one built-in operator, which VIP can reduce by itself. */
  public boolean isBuiltIn() {
    boolean builtIn = true;
    for (CombinerCode part : parts) {
      builtIn &= part.isBuiltIn();
    }
    return builtIn;
  }

  /** The same with its {@code F32} sums in {@code F64}, whose identity has the same bits. */
  public Fold widened() {
    List<CombinerCode> wide = new ArrayList<>();
    for (CombinerCode part : parts) {
      boolean sums =
          part.isBuiltIn()
              && part.operator() == Operator.ADD
              && part.types().getFirst() == ElementType.F32;
      wide.add(sums ? CombinerCode.of(Operator.ADD, ElementType.F64) : part);
    }
    return new Fold(wide, first, seeds, exclusive);
  }

  /** The operators in one step of it. */
  public int steps() {
    int steps = 0;
    for (CombinerCode part : parts) {
      steps += part.steps().size();
    }
    return steps;
  }

  public boolean commutes() {
    boolean commutes = true;
    for (CombinerCode part : parts) {
      commutes &= part.commutes();
    }
    return commutes;
  }

  /**
   * Whether the lanes may run across the axis too. A custom operator that rounds has its order only
   * along it.
   */
  public boolean hasOneResultAcrossAndAlong() {
    boolean same = commutes();
    for (CombinerCode part : parts) {
      for (CombinerCode.Step step : part.steps()) {
        same &=
            part.isBuiltIn() || !step.type().isReal() || step.apply().operator() == Operator.SELECT;
      }
    }
    return same;
  }

  /** Whether a part is a built-in sum or product of reals, whose order shows in its last bits. */
  public boolean rounds() {
    boolean rounds = false;
    for (CombinerCode part : parts) {
      rounds |=
          part.isBuiltIn()
              && part.types().getFirst().isReal()
              && (part.operator() == Operator.ADD || part.operator() == Operator.MUL);
    }
    return rounds;
  }
}
