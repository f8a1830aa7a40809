package dev.tvec.hlo;

import dev.tvec.ir.Detail;
import dev.tvec.ir.Graph;
import dev.tvec.ir.Kind;
import dev.tvec.ir.Term;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Finds the scatters and replacements that can be written over their bases, and so cost only what
 * they write. All else that reads such a base must run first, which gives {@link Fuse} another
 * order to keep.
 */
final class InPlace {
  /** Bounds the search for each update. One that needs more copies its base. */
  private static final int MOST_TERMS = 512;

  private final Graph graph;
  private final BitSet roots = new BitSet();
  private final BitSet taken = new BitSet();
  private final Map<Integer, List<Term>> users = new HashMap<>();

  /** By the slot of an update that is in place, the terms that must be stored before it. */
  private final Map<Integer, Set<Term>> earlier = new HashMap<>();

  /** The highest slot among those. */
  private int latest;

  InPlace(Graph graph) {
    this.graph = graph;
  }

  /** The operand that an update changes, beneath any reshapes. */
  static Term baseOf(Term update, Graph graph) {
    return graph.beneathReshapes(graph.operand(update, update.kind() == Kind.SCATTER ? 2 : 0));
  }

  private static boolean isUpdate(Term term) {
    return term.kind() == Kind.SCATTER || term.kind() == Kind.REPLACE;
  }

  /** Chooses the updates, and returns all terms in an order that suits them. */
  List<Term> choose(Fusion fusion) {
    for (Term term : graph.terms()) {
      if (isUpdate(term)) {
        survey();
        consider(term, fusion);
      }
    }
    return earlier.isEmpty() ? graph.terms() : order();
  }

  private void survey() {
    if (roots.isEmpty()) {
      for (int root : graph.roots()) {
        roots.set(graph.beneathReshapes(graph.term(root)).slot());
      }
      for (Term term : graph.terms()) {
        for (int operand : term.operands()) {
          users.computeIfAbsent(operand, _ -> new ArrayList<>()).add(term);
        }
      }
    }
  }

  /** Null unless the update is in place. */
  @Nullable Set<Term> storedBefore(Term update) {
    return earlier.get(update.slot());
  }

  /** Whether a term is stored because an update overwrites what it reads. */
  boolean isStoredEarly(Term term) {
    for (Set<Term> stored : earlier.values()) {
      if (stored.contains(term)) {
        return true;
      }
    }
    return false;
  }

  private void consider(Term update, Fusion fusion) {
    Term base = baseOf(update, graph);
    boolean shares = base.kind() == Kind.RESULT && graph.operand(base, 0).kind() != Kind.LOOP;
    if (shares
        || roots.get(base.slot())
        || taken.get(base.slot())
        || (base.kind() == Kind.INPUT && !base.has(Detail.Flag.SPENT))) {
      return;
    }
    // The readers are the terms that could have a load of the base inlined.
    Set<Term> readers = new TreeSet<>(Comparator.comparingInt(Term::slot));
    readers.add(base);
    Set<Term> stored = new TreeSet<>(Comparator.comparingInt(Term::slot));
    for (Deque<Term> open = new ArrayDeque<>(readers); !open.isEmpty(); ) {
      Term reader = open.pop();
      Term value = graph.beneathReshapes(reader);
      for (Term user : users.getOrDefault(reader.slot(), List.of())) {
        if (user.slot() == update.slot() && isOnlyTheBase(reader, update)) {
          continue;
        }
        if (follows(user, update)) {
          // Storing as much as the base would cost as much as copying it.
          if (value.slot() == base.slot()
              || !fusion.loopsOf(value).isEmpty()
              || (isAsLarge(value, update) && !roots.get(value.slot()))) {
            return;
          }
          stored.add(value);
        } else if (user.kind().isAlwaysStored()) {
          stored.add(user);
        } else if (readers.add(user)) {
          open.add(user);
        }
      }
      if (roots.get(reader.slot())) {
        stored.add(reader);
      }
      if (readers.size() > MOST_TERMS) {
        return;
      }
    }
    taken.set(base.slot());
    earlier.put(update.slot(), stored);
    stored.forEach(term -> latest = Math.max(latest, term.slot()));
  }

  private boolean isAsLarge(Term value, Term update) {
    return !update.shape().isSingle()
        && (value.isShapedLike(update) || value.isShapedLike(baseOf(update, graph)));
  }

  private static boolean isOnlyTheBase(Term operand, Term update) {
    int base = update.kind() == Kind.SCATTER ? 2 : 0;
    return update.operands().indexOf(operand.slot()) == base
        && update.operands().lastIndexOf(operand.slot()) == base;
  }

  /**
   * Whether a term is the update or must come after it; also if that takes too long to rule out.
   */
  private boolean follows(Term term, Term update) {
    Set<Integer> seen = new HashSet<>();
    for (Deque<Term> open = new ArrayDeque<>(List.of(term)); !open.isEmpty(); ) {
      Term each = open.pop();
      if (each.slot() == update.slot() || seen.size() > MOST_TERMS) {
        return true;
      } else if ((each.slot() > update.slot() || latest >= update.slot())
          && seen.add(each.slot())) {
        open.addAll(needs(each));
      }
    }
    return false;
  }

  private List<Term> needs(Term term) {
    List<Term> needs = new ArrayList<>(earlier.getOrDefault(term.slot(), Set.of()));
    for (int operand : term.operands()) {
      needs.add(graph.term(operand));
    }
    return needs;
  }

  private List<Term> order() {
    List<Term> order = new ArrayList<>();
    BitSet placed = new BitSet();
    Deque<Term> open = new ArrayDeque<>(graph.terms());
    while (!open.isEmpty()) {
      Term term = open.peek();
      int waiting = open.size();
      for (Term needed : needs(term)) {
        if (!placed.get(needed.slot())) {
          open.push(needed);
        }
      }
      if (open.size() == waiting && !placed.get(open.pop().slot())) {
        placed.set(term.slot());
        order.add(term);
      }
    }
    return order;
  }
}
