package dev.tvec.ir;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The terms that some roots need, operands first. Immutable. */
public final class Graph {
  /** A rewrite of one term, whose operands are already rewritten. */
  public interface Rule {
    /** The term itself, a changed one in its slot, or an earlier term that equals it. */
    Term rewrite(Term term, Graph earlier);
  }

  private final @Nullable Term[] slots;
  private final List<Term> terms = new ArrayList<>();
  private final List<Integer> roots;

  private Graph(@Nullable Term[] slots) {
    this.slots = slots;
    this.roots = List.of();
  }

  /** Drops the terms that no root needs. */
  Graph(@Nullable Term[] slots, List<Integer> roots) {
    this.slots = slots;
    this.roots = List.copyOf(roots);
    boolean[] needed = new boolean[slots.length];
    for (int root : roots) {
      needed[root] = true;
    }
    for (int slot = slots.length - 1; slot >= 0; slot--) {
      if (needed[slot]) {
        for (int operand : term(slot).operands()) {
          needed[operand] = true;
        }
      } else {
        slots[slot] = null;
      }
    }
    for (Term term : slots) {
      if (term != null) {
        terms.add(term);
      }
    }
  }

  /** One more than the highest slot. */
  public int slots() {
    return slots.length;
  }

  public List<Term> terms() {
    return terms;
  }

  public List<Integer> roots() {
    return roots;
  }

  public Term term(int slot) {
    return requireNonNull(slots[slot]);
  }

  public Term operand(Term term, int index) {
    return term(term.operand(index));
  }

  /** The first term that is no reshape, which has the same elements in the same order. */
  public Term beneathReshapes(Term term) {
    Term inner = term;
    while (inner.kind() == Kind.RESHAPE) {
      inner = operand(inner, 0);
    }
    return inner;
  }

  /** Applies {@code rule} to each term in order. */
  public Graph rewrite(Rule rule) {
    @Nullable Term[] rewritten = new Term[slots.length];
    Graph earlier = new Graph(rewritten);
    int[] replacements = new int[slots.length];
    for (Term term : terms) {
      Term result =
          rule.rewrite(term.withOperands(replaced(term.operands(), replacements)), earlier);
      rewritten[result.slot()] = result;
      replacements[term.slot()] = result.slot();
    }
    return new Graph(rewritten, replaced(roots, replacements));
  }

  private static List<Integer> replaced(List<Integer> slots, int[] replacements) {
    List<Integer> result = new ArrayList<>(slots.size());
    for (int slot : slots) {
      result.add(replacements[slot]);
    }
    return result;
  }

  @Override
  public String toString() {
    StringBuilder text = new StringBuilder();
    for (Term term : terms) {
      text.append(term).append('\n');
    }
    text.append("return");
    for (int root : roots) {
      text.append(" %").append(root);
    }
    return text.toString();
  }
}
