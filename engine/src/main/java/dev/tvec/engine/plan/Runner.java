package dev.tvec.engine.plan;

import dev.tvec.codecache.StructureCache;
import dev.tvec.engine.run.Program;
import dev.tvec.engine.run.Resources;
import dev.tvec.ir.Dump;
import dev.tvec.ir.Form;
import dev.tvec.ir.Key;
import dev.tvec.ir.Node;
import dev.tvec.ir.Operation.Copy;
import dev.tvec.ir.Operation.Reshape;
import dev.tvec.ir.Operation.Stored;
import dev.tvec.ir.Outline;
import dev.tvec.ir.Updates;
import dev.tvec.ir.Walk;
import dev.tvec.mm.Storage;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/** Finds or compiles the plan of a settled graph, and runs it. Thread-safe. */
public final class Runner implements AutoCloseable {
  /** The cache bounds memory, so a plan of this many terms takes one more place in it. */
  private static final int TERMS_PER_PLACE = 64;

  /**
   * One plan takes about this fraction of the places at most, so that it cannot empty the cache.
   */
  private static final int PLAN_SHARE = 16;

  /**
   * The first precedent links the comparisons of records, which a short program would not repay.
   */
  private static final int HITS_BEFORE_PRECEDENTS = 1000;

  private static final BitSet NONE = new BitSet(0);

  private final Resources resources;
  private final Dump dump;
  private final StructureCache<Key, Program> plans;
  private final Precedents precedents = new Precedents();
  private final boolean optimizes = !"false".equals(System.getProperty("tvec.optimize"));
  private volatile boolean closed;

  /** Not a lambda, whose linking would be a millisecond of a first call. */
  private record Weigher(int places) implements ToIntFunction<Program> {
    @Override
    public int applyAsInt(Program program) {
      return 1 + Math.min(program.size() / TERMS_PER_PLACE, places / PLAN_SHARE);
    }
  }

  /** Takes over {@code resources}, and keeps about {@code places} plans. */
  public Runner(Resources resources, int places, Dump dump) {
    this.resources = resources;
    this.dump = dump;
    this.plans = new StructureCache<>(places, new Weigher(places));
  }

  public Resources resources() {
    return resources;
  }

  /** The walk to pass to the other methods, once it is settled. */
  public Walk walk(List<Node> roots) {
    return precedents.walk(roots);
  }

  /** Whether a node that two evaluations need had better be kept by the first. */
  public boolean isWorthStoring(Node node) {
    return Worth.bytesOf(node) <= Retention.allowance(node, resources.memoryLimit())
        && Worth.isDear(node);
  }

  /** Whether a node is just elements that are already owned, in which case it becomes them. */
  public static boolean adoptsOwned(Node node) {
    Form form = node.form();
    while (form.isSettled()
        && (form.operation() instanceof Copy || form.operation() instanceof Reshape)) {
      form = form.operand(0).form();
    }
    if (!(form.operation() instanceof Stored stored && stored.owned())) {
      return false;
    }
    if (node.form().arity() > 0) {
      node.becomeStored(stored.storage());
    }
    return true;
  }

  /**
   * Computes the roots of a walk, each of which then owns its elements.
   *
   * @param onBehalf whether the engine asks by itself, and not the user
   */
  public void store(Walk walk, List<Node> roots, boolean onBehalf) {
    run(walk, roots, null, onBehalf);
  }

  /** Writes the root of a walk straight into {@code into}, which may overlap its inputs. */
  public void copyOut(Walk walk, Node root, Storage into) {
    if (adoptsOwned(root) || root.form().operation() instanceof Stored) {
      storageOf(root).copyTo(0, into, 0, into.length());
    } else {
      run(walk, List.of(root), into, false);
    }
  }

  /** The elements of a stored node, to read. They may be wrapped memory. */
  public static Storage storageOf(Node stored) {
    Storage storage = ((Stored) stored.form().operation()).storage();
    storage.requireReadable();
    return storage;
  }

  /** Computes the roots, the first into {@code into} if there is one, and keeps the others. */
  private void run(Walk walk, List<Node> roots, @Nullable Storage into, boolean onBehalf) {
    int[] kept = Keeper.choose(walk, roots, onBehalf, resources.memoryLimit());
    int[] slots = new int[roots.size() + kept.length];
    @Nullable Storage[] outputs = new Storage[slots.length];
    outputs[0] = into;
    for (int i = 0; i < roots.size(); i++) {
      slots[i] = walk.indexOf(roots.get(i));
    }
    try {
      for (int i = roots.size(); i < slots.length; i++) {
        slots[i] = kept[i - roots.size()];
        outputs[i] =
            Storage.allocate(walk.node(slots[i]).type(), walk.form(slots[i]).dims().length());
      }
    } catch (OutOfMemoryError _) {
      // A guess must never be the reason that a program fails.
      slots = Arrays.copyOf(slots, roots.size());
      outputs = Arrays.copyOf(outputs, roots.size());
    }
    Outline outline = new Outline(walk, slots, spentFor(walk, roots.getFirst(), into));
    if (Precedents.isDrawn(walk, roots.getFirst()) && plans.hits() >= HITS_BEFORE_PRECEDENTS) {
      precedents.offer(outline, roots.getFirst());
    }
    programFor(outline).run(outline, null, outputs, 0);
    for (int i = into == null ? 0 : 1; i < slots.length; i++) {
      walk.node(slots[i]).becomeStored(Objects.requireNonNull(outputs[i]));
    }
  }

  /** The input that a root updates, if that is the very memory of its destination. */
  private static BitSet spentFor(Walk walk, Node root, @Nullable Storage into) {
    Node base = Updates.originOf(root);
    if (into == null
        || base.equals(root)
        || !(base.form().operation() instanceof Stored stored)
        || !stored.storage().sameMemory(into)) {
      return NONE;
    }
    BitSet spent = new BitSet();
    // Another thread may have changed the graph since the walk.
    int slot = walk.indexOf(base);
    if (slot >= 0 && walk.form(slot).operation() instanceof Stored) {
      spent.set(slot);
    }
    return spent;
  }

  private Program programFor(Outline outline) {
    requireOpen();
    Program known = plans.find(outline.structure());
    return known != null
        ? known
        : plans.store(outline.structure(), new Program(outline, resources, optimizes, dump));
  }

  /**
   * Plans the roots of a walk for many runs. Each input is a parameter with known dims.
   *
   * @param spent the inputs that nothing needs after a run
   */
  public ReusablePlan prepare(
      Walk walk, List<Node> inputs, List<Node> roots, Collection<Node> spent) {
    BitSet slots = new BitSet();
    spent.stream().mapToInt(walk::indexOf).filter(slot -> slot >= 0).forEach(slots::set);
    Outline outline = new Outline(walk, roots.stream().mapToInt(walk::indexOf).toArray(), slots);
    return new ReusablePlan(programFor(outline), outline, inputs);
  }

  /** The kernels that the root of a walk needs. */
  public String explain(Walk walk, Node root) {
    if (root.form().operation() instanceof Stored) {
      return "0 kernels: its elements are in memory\n";
    }
    Outline outline = new Outline(walk, new int[] {walk.indexOf(root)}, NONE);
    return new Program(outline, resources, optimizes, Dump.NONE).explain(outline, 1);
  }

  public long cacheHits() {
    return plans.hits();
  }

  public long cacheMisses() {
    return plans.misses();
  }

  public void requireOpen() {
    if (closed) {
      throw new IllegalStateException("the engine is closed");
    }
  }

  @Override
  public void close() {
    closed = true;
    resources.workers().close();
    resources.kernels().close();
    plans.clear();
    resources.tapes().clear();
    resources.pool().clear();
    if (resources.offload() != null) {
      resources.offload().close();
    }
  }
}
