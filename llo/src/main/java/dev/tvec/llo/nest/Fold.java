package dev.tvec.llo.nest;

import dev.tvec.ir.CombinerCode;
import dev.tvec.ir.Operator;
import dev.tvec.llo.call.Argument;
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

  public boolean commutes() {
    boolean commutes = true;
    for (CombinerCode part : parts) {
      commutes &= part.commutes();
    }
    return commutes;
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
