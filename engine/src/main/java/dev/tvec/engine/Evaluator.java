package dev.tvec.engine;

import dev.tvec.codecache.KernelCache;
import dev.tvec.engine.device.Offload;
import dev.tvec.engine.plan.Runner;
import dev.tvec.engine.resolve.Calls;
import dev.tvec.engine.resolve.Explainer;
import dev.tvec.engine.resolve.PreparedCall;
import dev.tvec.engine.resolve.Resolver;
import dev.tvec.engine.run.Resources;
import dev.tvec.engine.stream.ChannelSink;
import dev.tvec.engine.stream.ChannelSource;
import dev.tvec.engine.stream.Outlet;
import dev.tvec.engine.stream.Streams;
import dev.tvec.frontend.trace.Preparation;
import dev.tvec.ir.Dims;
import dev.tvec.ir.Node;
import dev.tvec.ir.Operation;
import dev.tvec.ir.Shapes;
import dev.tvec.mm.BufferPool;
import dev.tvec.mm.ElementType;
import dev.tvec.mm.Storage;
import dev.tvec.trt.Workers;
import dev.tvec.vip.interpreter.Rehearsal;
import java.nio.channels.ReadableByteChannel;
import java.nio.channels.WritableByteChannel;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The engine behind the public one: it reads a graph's streams, has the graph settled, and has its
 * plan run. Thread-safe. Whatever asks for a value throws the graph's faults, and refuses a traced
 * node.
 */
public final class Evaluator implements AutoCloseable {
  private static final ThreadLocal<@Nullable Evaluator> CURRENT = new ThreadLocal<>();
  private static volatile @Nullable Supplier<Evaluator> shared;

  /** Most plans have a kernel or two, so the two caches fill at about the same pace. */
  private static final long KERNELS_PER_PLAN = 2;

  /** Idle buffers take at most this fraction of the heap, which the user's program needs too. */
  private static final int IDLE_SHARE = 8;

  /** Fewer elements are done before C2 would have compiled a loop for them. */
  private static final long FEWEST_REHEARSED = 1 << 17;

  private final Object owner;
  private final Resources resources;
  private final Runner runner;
  private final Resolver resolver;

  /** {@code owner} is the public engine. */
  public Evaluator(Settings settings, Object owner) {
    this.owner = owner;
    int places = (int) Math.min(KERNELS_PER_PLAN * settings.cacheSize(), Integer.MAX_VALUE);
    KernelCache kernels = new KernelCache(settings.backend(), places, settings.dump());
    long idle = Math.min(settings.memoryLimit(), Runtime.getRuntime().maxMemory() / IDLE_SHARE);
    this.resources =
        new Resources(
            new Workers(settings.threads(), settings.executor()),
            new BufferPool(idle),
            kernels,
            settings.memoryLimit(),
            new LongAdder(),
            settings.device().equals("none")
                ? null
                : new Offload(settings.device(), kernels, settings.threads(), settings.dump()));
    this.runner = new Runner(resources, settings.cacheSize(), settings.dump());
    this.resolver = new Resolver(runner);
  }

  /** Says how to get the shared default. */
  public static void setDefault(Supplier<Evaluator> supplier) {
    shared = supplier;
  }

  /** The one that {@link #call} made current on this thread, or else the default. */
  public static Evaluator current() {
    Evaluator current = CURRENT.get();
    return current != null ? current : Objects.requireNonNull(shared).get();
  }

  /**
   * Every node that a user can hold passes through here. It cuts a graph that has overgrown, and
   * readies the interpreter for a first large one.
   */
  public static Node built(Node node) {
    if (node.dims().length() >= FEWEST_REHEARSED
        && node.type().isReal()
        && node.form().operation() instanceof Operation.Apply apply) {
      Rehearsal.expect(apply.operator(), node.type() == ElementType.F64);
    }
    if (Pruner.isOvergrown(node)) {
      Pruner.prune(node, current().resolver);
    }
    return node;
  }

  /** A flat vector whose elements the channel yields, once. */
  public static Node streamed(ElementType type, ReadableByteChannel channel) {
    return ChannelSource.streamed(type, channel);
  }

  public Object owner() {
    return owner;
  }

  /** Makes this engine current while {@code work} runs. */
  public <T extends @Nullable Object> T call(Supplier<T> work) {
    runner.requireOpen();
    Evaluator outer = CURRENT.get();
    CURRENT.set(this);
    try {
      return work.get();
    } finally {
      CURRENT.set(outer);
    }
  }

  /** A node's known dims. It evaluates only what they depend on, and reads no stream. */
  public Dims dims(Node node) {
    return resolver.dims(node);
  }

  /** Evaluates nodes together. Each then owns its elements. */
  public void evaluate(List<Node> roots) {
    for (Node root : roots) {
      if (mayStream(root)) {
        Streams.read(resolver, roots);
        break;
      }
    }
    if (!roots.isEmpty()) {
      Calls.storeIfWhole(resolver, roots.getFirst());
    }
    resolver.evaluate(roots);
  }

  /** The bits of a node's only element. */
  public long item(Node node) {
    readStreams(node);
    Resolver.requireValue(node);
    if (dims(node).length() != 1) {
      throw new IllegalArgumentException(
          "item: the shape " + node.dims() + " does not have exactly one element; use copyOut");
    }
    Calls.storeIfWhole(resolver, node);
    return resolver.bitsOf(node);
  }

  /** A node's elements, in a new array of primitives. */
  public Object toArray(Node node) {
    readStreams(node);
    long length = dims(node).length();
    if (length > Storage.MAXIMUM_ARRAY_LENGTH) {
      throw new IllegalArgumentException(
          "copyOut: " + length + " elements do not fit an array; copy them to a MemorySegment");
    }
    Object array = node.type().newArray((int) length);
    fill(node, Storage.ofArray(node.type(), array));
    return array;
  }

  /** Writes a node's elements straight into {@code into}, which may overlap its inputs. */
  public void copyOut(Node node, Storage into) {
    if (!mayStream(node) || !Streams.read(resolver, node, into)) {
      fill(node, into);
    }
  }

  /** Writes a node's elements to a channel, and evaluates others in the same pass. */
  public void copyOut(Node node, WritableByteChannel channel, List<Node> alongside) {
    Outlet sink = new ChannelSink(channel);
    List<Node> roots = new ArrayList<>(alongside);
    roots.addFirst(node);
    if (Streams.read(resolver, roots, sink)) {
      evaluate(alongside);
    } else {
      resolver.evaluate(roots);
      sink.accept(resolver.storageOf(node));
    }
  }

  /** Whether a stream may be beneath it. */
  private static boolean mayStream(Node node) {
    return node.footprint().pinned() && node.traces().isEmpty();
  }

  private void readStreams(Node node) {
    if (mayStream(node)) {
      Streams.read(resolver, List.of(node));
    }
  }

  private void fill(Node node, Storage into) {
    Resolver.requireValue(node);
    into.requireWritable();
    Shapes.requireFills(dims(node), into);
    // The first test only spares a first call the loading of a class.
    if ((!node.form().isSettled() && Calls.runInto(resolver, node, into))
        || resolver.recursInto(node, into)) {
      return;
    }
    runner.copyOut(resolver.settled(List.of(node)), node, into);
  }

  /**
   * The kernels that a node needs. It evaluates what shapes depend on, and loops of many kernels.
   */
  public String explain(Node node) {
    return Explainer.explain(resolver, runner, node);
  }

  /** A traced call, bound to this engine. */
  public PreparedCall prepare(Preparation.Traced call) {
    runner.requireOpen();
    return new PreparedCall(resolver, runner, call);
  }

  public Workers workers() {
    return resources.workers();
  }

  public BufferPool pool() {
    return resources.pool();
  }

  public long kernelsRun() {
    return resources.kernelsRun().sum();
  }

  public long kernelsOffloaded() {
    return resources.offload() == null ? 0 : resources.offload().kernelsRun.sum();
  }

  public long cacheHits() {
    return runner.cacheHits();
  }

  public long cacheMisses() {
    return runner.cacheMisses();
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

  @Override
  public void close() {
    runner.close();
    resolver.clear();
  }
}
