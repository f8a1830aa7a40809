package dev.tvec.hlo;

import dev.tvec.ir.Graph;
import dev.tvec.ir.Kind;
import dev.tvec.ir.Term;
import dev.tvec.mm.ElementType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A graph cut into stages, and the buffers between them. */
public final class Fusion {
  /**
   * Memory for all the elements of a term.
   *
   * @param reason why they are stored, for people
   */
  public record Buffer(Term term, ElementType type, boolean isInput, String reason) {}

  public static final int NOT_STORED = -1;

  private final Graph graph;
  private final List<Stage> stages = new ArrayList<>();
  private final List<Buffer> buffers = new ArrayList<>();
  private final List<Integer> results = new ArrayList<>();
  private final int[] firstBuffers;
  private final @Nullable Stage[] homes;
  private final BitSet[] loops;
  private final Map<Integer, Integer> lent = new HashMap<>();
  private final Map<Integer, List<List<Term>>> factors = new HashMap<>();

  Fusion(Graph graph) {
    this.graph = graph;
    this.firstBuffers = new int[graph.slots()];
    this.homes = new Stage[graph.slots()];
    this.loops = new BitSet[graph.slots()];
    Arrays.fill(firstBuffers, NOT_STORED);
    BitSet none = new BitSet();
    for (Term term : graph.terms()) {
      BitSet open = new BitSet(0);
      for (int operand : term.operands()) {
        open.or(loops[operand]);
      }
      if (term.kind() == Kind.COUNTER || term.kind() == Kind.STATE || term.kind() == Kind.LOOP) {
        open.set(term.loop(), term.kind() != Kind.LOOP);
      }
      loops[term.slot()] = open.isEmpty() ? none : open;
    }
  }

  public Graph graph() {
    return graph;
  }

  /** In an order in which they can run. */
  public List<Stage> stages() {
    return stages;
  }

  public List<Buffer> buffers() {
    return buffers;
  }

  /**
   * The buffer of each root. They are distinct. One is also an input's if the root updates that in
   * place.
   */
  public List<Integer> results() {
    return results;
  }

  /** The numbers of the loops whose rounds change a term. */
  public BitSet loopsOf(Term term) {
    return loops[term.slot()];
  }

  /** The buffer with a term's elements, or {@link #NOT_STORED}. A tuple's are consecutive. */
  public int bufferOf(Term term) {
    Term stored = graph.beneathReshapes(term);
    if (stored.kind() == Kind.RESULT && graph.operand(stored, 0).kind() != Kind.LOOP) {
      return firstBuffers[stored.operand(0)] + stored.component();
    }
    return firstBuffers[stored.slot()];
  }

  /**
   * The buffer of an operand that a term indexes; {@link #NOT_STORED} for the numbers of segments.
   */
  public int sourceOf(Term term, int operand) {
    return isNumbering(term, operand)
        ? NOT_STORED
        : bufferOf(
            term.kind() == Kind.MATMUL
                ? viewsOf(term, operand).getLast()
                : graph.operand(term, operand));
  }

  /**
   * A product's operand, the views beneath it that the product reads through, and last the stored
   * term.
   */
  public List<Term> viewsOf(Term product, int operand) {
    return Objects.requireNonNull(factors.get(product.slot())).get(operand);
  }

  void readThrough(Term product, List<List<Term>> views) {
    factors.put(product.slot(), views);
  }

  /**
   * Whether that operand is the numbers of the segments that a term distributes, which take no
   * memory.
   */
  boolean isNumbering(Term term, int operand) {
    return term.kind() == Kind.DISTRIBUTE
        && operand == 0
        && graph.operand(term, 0).kind() == Kind.INDEX;
  }

  /** Whether {@code stage} reads a term from its buffer, rather than computing it. */
  public boolean isLoaded(Term term, Stage stage) {
    return term.kind() != Kind.RESHAPE
        && bufferOf(term) != NOT_STORED
        && !stage.equals(homes[term.slot()]);
  }

  /** Has an update's base stored in the update's own buffer, when its turn comes. */
  void lend(int buffer, Term base) {
    lent.put(base.slot(), buffer);
  }

  /** Gives a term its buffer, or a tuple its next one. */
  int store(Term term, ElementType type, @Nullable Stage home, String reason) {
    Buffer made = new Buffer(term, type, term.kind() == Kind.INPUT, reason);
    int buffer = lent.getOrDefault(term.slot(), buffers.size());
    if (buffer == buffers.size()) {
      buffers.add(made);
    } else if (made.isInput()) {
      buffers.set(buffer, made);
    }
    if (firstBuffers[term.slot()] == NOT_STORED) {
      firstBuffers[term.slot()] = buffer;
    }
    homes[term.slot()] = home;
    return buffer;
  }
}
