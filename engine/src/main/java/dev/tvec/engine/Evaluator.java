package dev.tvec.engine;

import static java.util.Objects.requireNonNull;

import dev.tvec.codecache.KernelCache;
import dev.tvec.codecache.StructureCache;
import dev.tvec.engine.run.Program;
import dev.tvec.engine.run.Resources;
import dev.tvec.ir.Dims;
import dev.tvec.ir.Dump;
import dev.tvec.ir.Form;
import dev.tvec.ir.Key;
import dev.tvec.ir.Node;
import dev.tvec.ir.Operation.Constant;
import dev.tvec.ir.Operation.Copy;
import dev.tvec.ir.Operation.Deferred;
import dev.tvec.ir.Operation.Reshape;
import dev.tvec.ir.Operation.Scatter;
import dev.tvec.ir.Operation.Stored;
import dev.tvec.ir.Outline;
import dev.tvec.ir.Walk;
import dev.tvec.mm.BufferPool;
import dev.tvec.mm.Storage;
import dev.tvec.trt.Workers;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The engine behind the public one: it settles a graph, finds or compiles its plan, and runs it.
 * Thread-safe. Whatever asks for a value throws the graph's faults, and refuses a traced node.
 */
public final class Evaluator implements AutoCloseable {
  private static final ThreadLocal<Context> CONTEXT = new ThreadLocal<>();
  private static volatile @Nullable Supplier<Evaluator> shared;

  /** A plan of this many terms takes one more place in the cache. */
  private static final int TERMS_PER_PLACE = 64;

  /** The engine that a thread has made current, and whether it is expanding deferred work. */
  private record Context(Evaluator evaluator, boolean onBehalf) {}

  private final Object owner;
  private final Dump dump;
  private final Resources resources;
  private final StructureCache<Key, Program> plans;
  private final boolean optimizes = !"false".equals(System.getProperty("tvec.optimize"));
  private volatile boolean closed;

  /** {@code owner} is the public engine. */
  public Evaluator(Settings settings, Object owner) {
    this.owner = owner;
    this.dump = settings.dump();
    int places = settings.cacheSize();
    KernelCache kernels =
        new KernelCache(settings.backend(), (int) Math.min(2L * places, Integer.MAX_VALUE), dump);
    long idle = Math.min(settings.memoryLimit(), Runtime.getRuntime().maxMemory() / 8);
    this.resources =
        new Resources(
            new Workers(settings.threads(), settings.executor()),
            new BufferPool(idle),
            kernels,
            settings.memoryLimit(),
            new LongAdder());
    this.plans =
        new StructureCache<>(
            places, program -> 1 + Math.min(program.size() / TERMS_PER_PLACE, places / 16));
  }

  /** Says how to get the shared default. */
  public static void setDefault(Supplier<Evaluator> supplier) {
    shared = supplier;
  }

  /** The one that {@link #call} made current on this thread, or else the default. */
  public static Evaluator current() {
    Context context = CONTEXT.get();
    return context != null ? context.evaluator() : requireNonNull(shared).get();
  }

  /** Every node that a user can hold passes through here, which cuts a graph that has overgrown. */
  public static Node built(Node node) {
    if (Pruner.isOvergrown(node)) {
      Evaluator evaluator = current();
      Pruner.prune(node, evaluator, evaluator.resources.memoryLimit() / 4);
    }
    return node;
  }

  public Object owner() {
    return owner;
  }

  /** Makes this engine current while {@code work} runs. */
  public <T extends @Nullable Object> T call(Supplier<T> work) {
    requireOpen();
    return within(new Context(this, false), work);
  }

  static List<Node> onBehalf(Deferred deferred, List<Node> operands) {
    return within(new Context(current(), true), () -> deferred.expansion().expand(operands));
  }

  private static <T extends @Nullable Object> T within(Context context, Supplier<T> work) {
    Context outer = CONTEXT.get();
    CONTEXT.set(context);
    try {
      return work.get();
    } finally {
      CONTEXT.set(outer);
    }
  }

  /** A node's known dims. It evaluates only what they depend on. */
  public Dims dims(Node node) {
    return node.dims().isKnown() ? node.dims() : Resolver.dims(node);
  }

  /** Evaluates nodes together. Each then owns its elements. */
  public void evaluate(List<Node> roots) {
    List<Node> pending = new ArrayList<>();
    for (Node root : roots) {
      Resolver.requireValue(root);
      if (!adoptsOwned(root) && !pending.contains(root)) {
        pending.add(root);
      }
    }
    if (pending.isEmpty()) {
      return;
    }
    Walk walk = Resolver.settled(pending);
    boolean adopted = false;
    for (Node root : pending) {
      adopted |= adoptsOwned(root);
    }
    if (adopted) {
      evaluate(pending);
    } else {
      run(walk, pending, null);
    }
  }

  /** Whether a node is just elements that are already owned, in which case it becomes them. */
  private static boolean adoptsOwned(Node node) {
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

  /** A node's elements, to read. They may be wrapped memory. */
  public Storage storageOf(Node node) {
    if (!(node.form().operation() instanceof Stored)) {
      evaluate(List.of(node));
    }
    Storage storage = ((Stored) node.form().operation()).storage();
    storage.requireReadable();
    return storage;
  }

  /** Writes a node's elements straight into {@code into}, which may overlap its inputs. */
  public void copyOut(Node node, Storage into) {
    Resolver.requireValue(node);
    into.requireWritable();
    long length = dims(node).length();
    if (into.length() != length) {
      throw new IllegalArgumentException(
          "copyOut: the shape "
              + node.dims()
              + " has "
              + length
              + " elements, but the destination is "
              + into);
    }
    List<Node> roots = List.of(node);
    Walk walk = Resolver.settled(roots);
    if (adoptsOwned(node) || node.form().operation() instanceof Stored) {
      storageOf(node).copyTo(0, into, 0, length);
    } else {
      run(walk, roots, into);
    }
  }

  /** The bits of a node's only element. */
  public long item(Node node) {
    Resolver.requireValue(node);
    if (dims(node).length() != 1) {
      throw new IllegalArgumentException(
          "item: the shape " + node.dims() + " does not have exactly one element; use copyOut");
    }
    return node.form().operation() instanceof Constant constant
        ? constant.bits()
        : storageOf(node).get(0);
  }

  /** Computes the roots, the first into {@code into} if there is one, and keeps the others. */
  private void run(Walk walk, List<Node> roots, @Nullable Storage into) {
    Context context = CONTEXT.get();
    boolean onBehalf = context != null && context.onBehalf();
    List<Integer> kept = Keeper.choose(walk, roots, onBehalf, resources.memoryLimit() / 8);
    int[] slots = new int[roots.size() + kept.size()];
    for (int i = 0; i < slots.length; i++) {
      slots[i] = i < roots.size() ? walk.indexOf(roots.get(i)) : kept.get(i - roots.size());
    }
    @Nullable Storage[] outputs = new Storage[slots.length];
    outputs[0] = into;
    Outline outline =
        new Outline(walk, slots, into != null && scattersOver(roots.getFirst(), into));
    programFor(outline).run(outline, null, outputs, 0);
    for (int i = into == null ? 0 : 1; i < slots.length; i++) {
      walk.node(slots[i]).becomeStored(requireNonNull(outputs[i]));
    }
  }

  private static boolean scattersOver(Node root, Storage into) {
    Form form = withoutCopies(root);
    return form.operation() instanceof Scatter
        && withoutCopies(form.operand(2)).operation() instanceof Stored base
        && base.storage().sameMemory(into);
  }

  private static Form withoutCopies(Node node) {
    Form form = node.form();
    while (form.operation() instanceof Copy) {
      form = form.operand(0).form();
    }
    return form;
  }

  private Program programFor(Outline outline) {
    requireOpen();
    return plans.get(outline.structure(), _ -> new Program(outline, resources, optimizes, dump));
  }

  /** The kernels that a node needs. It evaluates only what shapes depend on. */
  public String explain(Node node) {
    Resolver.requireValue(node);
    Walk walk = Resolver.settled(List.of(node));
    if (node.form().operation() instanceof Stored) {
      return "0 kernels: its elements are in memory\n";
    }
    Outline outline = new Outline(walk, new int[] {walk.indexOf(node)}, false);
    return new Program(outline, resources, optimizes, Dump.NONE).explain(outline);
  }

  /**
   * Plans {@code results} for replay. Each input is a parameter with known dims.
   *
   * @return null if deferred work needs the value of an input
   */
  public @Nullable Routine prepare(List<Node> inputs, List<Node> results) {
    Walk walk = Resolver.settledUnlessTraced(results);
    if (walk == null) {
      return null;
    }
    Outline outline = new Outline(walk, results.stream().mapToInt(walk::indexOf).toArray(), true);
    return new Routine(programFor(outline), outline, inputs);
  }

  public Workers workers() {
    return resources.workers();
  }

  /** Refuses work that would hold this many bytes, if that is above the memory limit. */
  public void requireMemory(double bytes) {
    resources.requireMemory(bytes);
  }

  public BufferPool pool() {
    return resources.pool();
  }

  public long kernelsRun() {
    return resources.kernelsRun().sum();
  }

  public long cacheHits() {
    return plans.hits();
  }

  public long cacheMisses() {
    return plans.misses();
  }

  /** Each kernel's calls, time and tier, and the balance of the threads. */
  public String profile() {
    return resources.kernels().profile() + "\n" + workers().profile();
  }

  public String backendName() {
    return resources.kernels().backendName();
  }

  public int vectorBits() {
    return resources.kernels().vectorBits();
  }

  private void requireOpen() {
    if (closed) {
      throw new IllegalStateException("the engine is closed");
    }
  }

  @Override
  public void close() {
    closed = true;
    workers().close();
    resources.kernels().close();
    plans.clear();
    pool().clear();
  }
}
