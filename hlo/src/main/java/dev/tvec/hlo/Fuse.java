package dev.tvec.hlo;

import dev.tvec.hlo.Stage.Output;
import dev.tvec.ir.CombinerCode;
import dev.tvec.ir.Detail;
import dev.tvec.ir.Graph;
import dev.tvec.ir.Kind;
import dev.tvec.ir.Scope;
import dev.tvec.ir.Term;
import dev.tvec.mm.ElementType;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Cuts a graph into stages. It goes from the results to the inputs, so that each term is decided
 * when all its uses are known: it is inlined along every path that reaches it, or stored by a stage
 * that runs as late as it can. Work of one shape at one level shares a stage. Needs {@link
 * PropagateCopies}.
 */
final class Fuse {
  private static final int MOST_CONSUMERS = 16;
  private static final int MOST_PARTS = 32;

  /** Each level adds a step to the addresses of all parts beneath it. */
  private static final int DEEPEST_PART = 8;

  private static final String RESULT = "it is a result";

  /** What the users of a term ask of it. */
  private static final class Demand {
    final Set<Path> paths = new LinkedHashSet<>();

    /** For a loop, those of its results that are used. */
    final List<Term> results = new ArrayList<>();

    /** The lowest level that may store it, given those that read it as a whole. */
    int level;

    @Nullable String reason;

    void absorb(Demand other) {
      paths.addAll(other.paths);
      level = Math.max(level, other.level);
      reason = reason == null ? other.reason : reason;
    }

    /** The lowest level that comes before every use. */
    int levelBeforeUses() {
      int before = level;
      for (Path path : paths) {
        before = Math.max(before, path.stage().level() + 1);
      }
      return before;
    }
  }

  private final Graph graph;
  private final boolean fuses;
  private final int[] floors;
  private final Fusion fusion;
  private final CostModel costs;
  private final InPlace inPlace;
  private final Demand[] demands;
  private final int[] uses;

  /** The concatenations whose parts go straight into a larger one. */
  private final BitSet dissolved = new BitSet();

  private final List<List<Stage>> levels = new ArrayList<>();

  /** {@code floors} has, by slot, the lowest level for each collective. */
  Fuse(Graph graph, boolean fuses, int[] floors) {
    this.floors = floors;
    this.graph = graph;
    this.fuses = fuses;
    this.fusion = new Fusion(graph);
    this.costs = new CostModel(graph);
    this.inPlace = new InPlace(graph);
    this.demands = new Demand[graph.slots()];
    this.uses = new int[graph.slots()];
    for (Term term : graph.terms()) {
      demands[term.slot()] = new Demand();
      for (int operand : term.operands()) {
        uses[operand]++;
      }
    }
    for (int root : graph.roots()) {
      uses[root]++;
    }
  }

  Fusion run() {
    int[] copies = demandResults();
    List<Term> terms = inPlace.choose(fusion);
    for (int i = terms.size() - 1; i >= 0; i--) {
      decide(terms.get(i), demands[terms.get(i).slot()]);
    }
    for (int i = 0; i < copies.length; i++) {
      Term root = graph.term(graph.roots().get(i));
      fusion.results().add(copies[i] == Fusion.NOT_STORED ? fusion.bufferOf(root) : copies[i]);
    }
    for (int level = levels.size() - 1; level >= 0; level--) {
      fusion.stages().addAll(levels.get(level));
    }
    return fusion;
  }

  /** Each result needs memory of its own, so an input or a repeated root gets a copy. */
  private int[] demandResults() {
    int[] copies = new int[graph.roots().size()];
    Set<List<Integer>> claimed = new HashSet<>();
    for (int i = 0; i < copies.length; i++) {
      Term root = graph.beneathReshapes(graph.term(graph.roots().get(i)));
      List<Integer> value =
          root.kind() == Kind.RESULT
              ? List.of(root.operand(0), root.component())
              : List.of(root.slot());
      if (root.kind() != Kind.INPUT && claimed.add(value)) {
        copies[i] = Fusion.NOT_STORED;
        demands[root.slot()].reason = RESULT;
      } else {
        copies[i] = fusion.buffers().size();
        fusion.buffers().add(new Fusion.Buffer(root, root.type(), false, RESULT));
        write(0, new Output(root, copies[i]));
      }
    }
    return copies;
  }

  private void decide(Term term, Demand demand) {
    switch (term.kind()) {
      case INPUT -> fusion.store(term, term.type(), null, "it is an input");
      case CONSTANT,
          INDEX,
          RANDOM,
          APPLY,
          CHECK,
          GATHER,
          DISTRIBUTE,
          SEGMENT_SHIFT,
          RESHAPE,
          BROADCAST,
          TRANSPOSE,
          SLICE,
          WINDOWS,
          SHIFT,
          COUNTER,
          STATE,
          LOOP ->
          inlineOrStore(term, demand);
      case RESULT -> {
        demands[term.operand(0)].absorb(demand);
        demands[term.operand(0)].results.add(term);
      }
      case CONCAT, REPLACE -> {
        if (!dissolved.get(term.slot())) {
          assemble(term, demand);
        }
      }
      case REDUCE, SCAN -> collect(term, demand);
      case PACK, SCATTER -> permute(term, demand);
      case MATMUL -> multiply(term, demand);
      case SORT, ORDER -> {
        Stage stage = consume(term, demand, term);
        for (int operand : term.operands()) {
          readWhole(operand, stage, "a " + term.label() + " reads all of it");
        }
      }
      case COPY, TUPLE -> throw new AssertionError("copies remain: " + term);
    }
  }

  private void inlineOrStore(Term term, Demand demand) {
    String reason = demand.reason;
    if (reason == null && !demand.paths.isEmpty() && fusion.loopsOf(term).isEmpty()) {
      reason = term.kind() == Kind.CONSTANT ? null : costs.reasonToStore(term, demand.paths);
      if (reason == null && !fuses && term.arity() > 0 && !term.kind().isView()) {
        reason = "fusion is off";
      }
    }
    Collection<Path> paths = demand.paths;
    if (reason != null) {
      Stage home = homeFor(term, demand);
      for (Term value : term.kind() == Kind.LOOP ? demand.results : List.of(term)) {
        int buffer = fusion.store(value, value.type(), home, reason);
        home.outputs().add(new Output(value, buffer));
      }
      paths = List.of(home.identity());
    }
    for (Path path : paths) {
      inline(term, path);
    }
  }

  private void inline(Term term, Path path) {
    List<Term> fused = path.stage().fused();
    if (fused.isEmpty() || fused.getLast().slot() != term.slot()) {
      fused.add(term);
    }
    for (int i = 0; i < term.arity(); i++) {
      Term operand = graph.operand(term, i);
      if (!term.isIndexing(i)) {
        demands[operand.slot()].paths.add(path.to(term, operand));
      } else if (!fusion.isNumbering(term, i)) {
        readWhole(operand.slot(), path.stage(), "it is read at positions that depend on data");
      }
    }
  }

  /** The stage that stores an element-wise term: its earliest user's if that has its shape. */
  private Stage homeFor(Term term, Demand demand) {
    int before = demand.levelBeforeUses();
    Path earliest = null;
    int count = 0;
    for (Path path : demand.paths) {
      if (path.stage().level() == before - 1) {
        earliest = path;
        count++;
      }
    }
    if (fuses && earliest != null && count == 1 && earliest.isIdentity() && demand.level < before) {
      return earliest.stage();
    }
    for (Stage stage : stagesAt(before)) {
      if (fuses && stage.isShared() && stage.domain().isShapedLike(term) && takesMaps(stage)) {
        return stage;
      }
    }
    return newStage(before, term, true);
  }

  private static boolean takesMaps(Stage stage) {
    return stage.consumers().isEmpty() || isDenseReduction(stage.consumers().getFirst());
  }

  private static boolean isDenseReduction(Term term) {
    Scope scope = term.collective().scope();
    return term.kind() == Kind.REDUCE
        && (scope instanceof Scope.All || scope instanceof Scope.Axis);
  }

  /** Each operand is computed straight into its place. A replaced part overwrites its base. */
  private void assemble(Term term, Demand demand) {
    int level = demand.levelBeforeUses();
    int buffer = fusion.store(term, term.type(), null, reasonFor(demand, "it is put together"));
    if (term.kind() == Kind.REPLACE) {
      update(term, write(level, new Output(graph.operand(term, 1), buffer, term, 1)), 0);
      return;
    }
    writeParts(term, buffer, level, null, 0);
  }

  private void writeParts(Term whole, int buffer, int level, @Nullable Output within, int depth) {
    for (int i = 0; i < whole.arity(); i++) {
      Term value = graph.operand(whole, i);
      Output part = new Output(value, buffer, whole, i, within);
      if (fuses
          && depth < DEEPEST_PART
          && value.kind() == Kind.CONCAT
          && uses[value.slot()] == 1
          && !inPlace.isStoredEarly(value)) {
        dissolved.set(value.slot());
        writeParts(value, buffer, level, part, depth + 1);
      } else {
        write(stageForPart(level, value), part);
      }
    }
  }

  /** Parts of one shape share a stage, and so the work that they have in common. */
  private Stage stageForPart(int level, Term part) {
    for (Stage stage : stagesAt(level).reversed()) {
      List<Output> outputs = stage.outputs();
      if (fuses
          && stage.domain().isShapedLike(part)
          && !outputs.isEmpty()
          && outputs.size() < MOST_PARTS
          && outputs.getFirst().part() != Output.WHOLE
          && outputs.getFirst().whole().kind() == Kind.CONCAT) {
        return stage;
      }
    }
    return newStage(level, part, false);
  }

  /**
   * Has an update's base, which is that operand, in its buffer before the {@code stage} that
   * changes it.
   */
  private void update(Term term, Stage stage, int operand) {
    int buffer = fusion.bufferOf(term);
    Set<Term> readers = inPlace.storedBefore(term);
    if (readers == null) {
      write(stage.level() + 1, new Output(graph.operand(term, operand), buffer, term, 0));
      return;
    }
    stage.overwrite();
    fusion.lend(buffer, InPlace.baseOf(term, graph));
    readWhole(term.operand(operand), stage, "it is then updated in place");
    for (Term reader : readers) {
      readWhole(reader.slot(), stage, "it reads what is then updated in place");
    }
  }

  private void collect(Term term, Demand demand) {
    Stage stage = stageToJoin(term, Math.max(demand.levelBeforeUses(), floors[term.slot()]));
    stage.consumers().add(term);
    CombinerCode combiner = term.collective().combiner();
    for (ElementType type : combiner.types()) {
      fusion.store(term, type, null, reasonFor(demand, "the " + term.label() + " ends here"));
    }
    int scalars = 2 * combiner.width() + combiner.captured().size();
    for (int i = 0; i < term.arity(); i++) {
      boolean keys = i == scalars && term.collective().scope() instanceof Scope.Keys;
      if (i < combiner.width() || keys) {
        demands[term.operand(i)].paths.add(stage.identity());
      } else if (graph.operand(term, i).kind() != Kind.CONSTANT) {
        readWhole(term.operand(i), stage, "a " + term.label() + " needs it from the start");
      }
    }
  }

  private Stage stageToJoin(Term term, int level) {
    Term domain = graph.operand(term, 0);
    for (Stage stage : stagesAt(level)) {
      if (fuses && stage.isShared() && stage.domain().isShapedLike(domain)) {
        List<Term> others = stage.consumers();
        if (others.isEmpty()
            ? isDenseReduction(term)
            : others.size() < MOST_CONSUMERS && runSideBySide(term, others.getFirst())) {
          return stage;
        }
      }
    }
    return newStage(level, domain, true);
  }

  private static boolean runSideBySide(Term one, Term other) {
    Scope scope = one.collective().scope();
    if (one.kind() != other.kind() || scope.code() != other.collective().scope().code()) {
      return false;
    }
    // The same keys imply the same count of them.
    return scope instanceof Scope.All
        || scope instanceof Scope.Axis
        || one.operands().getLast().equals(other.operands().getLast());
  }

  private void permute(Term term, Demand demand) {
    Stage stage = consume(term, demand, graph.operand(term, 0));
    for (int i = 0; i < 2; i++) {
      demands[term.operand(i)].paths.add(stage.identity());
    }
    if (term.kind() == Kind.SCATTER) {
      update(term, stage, 2);
    }
  }

  private void multiply(Term term, Demand demand) {
    Stage stage = consume(term, demand, term);
    List<List<Term>> factors =
        List.of(viewsOf(graph.operand(term, 0)), viewsOf(graph.operand(term, 1)));
    fusion.readThrough(term, factors);
    for (List<Term> views : factors) {
      readWhole(views.getLast().slot(), stage, "a matmul reads all of it");
    }
  }

  /** An operand, and what lies beneath it as far as strides can say where its elements are. */
  private List<Term> viewsOf(Term operand) {
    List<Term> views = new ArrayList<>(List.of(operand));
    for (Term view = operand;
        hasStrides(view) && !inPlace.isStoredEarly(graph.beneathReshapes(view));
        view = views.getLast()) {
      views.add(graph.operand(view, 0));
    }
    Kind base = graph.beneathReshapes(views.getLast()).kind();
    for (int i = 0; base != Kind.INPUT && !base.isAlwaysStored() && i < views.size(); i++) {
      if (views.get(i).kind() == Kind.SLICE) {
        // Only so much of it need be computed.
        return views.subList(0, i + 1);
      }
    }
    return views;
  }

  private static boolean hasStrides(Term term) {
    return term.kind() == Kind.RESHAPE
        ? term.has(Detail.Flag.KEEPS_AXES)
        : term.kind().isView() && term.kind() != Kind.SHIFT;
  }

  private Stage consume(Term term, Demand demand, Term domain) {
    Stage stage = newStage(demand.levelBeforeUses(), domain, false);
    stage.consumers().add(term);
    fusion.store(term, term.type(), null, reasonFor(demand, "the " + term.label() + " ends here"));
    return stage;
  }

  private static String reasonFor(Demand demand, String otherwise) {
    return RESULT.equals(demand.reason) ? RESULT : otherwise;
  }

  private Stage write(int level, Output output) {
    return write(newStage(level, output.value(), false), output);
  }

  private Stage write(Stage stage, Output output) {
    stage.outputs().add(output);
    demands[output.value().slot()].paths.add(stage.identity());
    return stage;
  }

  private void readWhole(int slot, Stage reader, String reason) {
    Demand demand = demands[graph.beneathReshapes(graph.term(slot)).slot()];
    demand.level = Math.max(demand.level, reader.level() + 1);
    demand.reason = demand.reason == null ? reason : demand.reason;
  }

  private Stage newStage(int level, Term domain, boolean shared) {
    Stage stage = new Stage(level, domain, shared);
    stagesAt(level).add(stage);
    return stage;
  }

  private List<Stage> stagesAt(int level) {
    while (levels.size() <= level) {
      levels.add(new ArrayList<>());
    }
    return levels.get(level);
  }
}
