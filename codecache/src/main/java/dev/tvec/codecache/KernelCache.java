package dev.tvec.codecache;

import dev.tvec.ir.Dump;
import dev.tvec.spi.Backend;
import dev.tvec.spi.Kernel;
import dev.tvec.vip.KernelPrinter;
import dev.tvec.vip.KernelVerifier;
import dev.tvec.vip.Launcher;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.Formatter;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.ToIntFunction;

/** Gives each kernel its runnable form, and shares that between equal kernels. */
public final class KernelCache implements Function<Kernel, Launcher>, AutoCloseable {
  private final boolean verifies = Boolean.getBoolean("tvec.verify");
  private final Dump dump;
  private final Backends backends;
  private final Promoter promoter;
  private final StructureCache<KernelKey, TieredKernel> kernels;

  /** Threads that race on it only ask twice. */
  private volatile boolean asked;

  private volatile int bits = -1;

  /**
   * Starts no thread yet.
   *
   * @param backend {@code "auto"}, or the name of a backend to use from the first call
   * @throws IllegalArgumentException if no backend has that name, or it cannot run in this JVM
   */
  public KernelCache(String backend, int maximumKernels, Dump dump) {
    this(new Backends(backend, null), maximumKernels, dump);
  }

  KernelCache(Backends backends, int maximumKernels, Dump dump) {
    this.dump = dump;
    this.backends = backends;
    promoter = new Promoter(backends);
    Entries entries = new Entries();
    kernels = new StructureCache<>(maximumKernels, entries, entries);
  }

  /** The result stays usable after its eviction, and its classes unload once nobody holds it. */
  public TieredKernel get(Kernel kernel) {
    KernelKey key = new KernelKey(kernel);
    TieredKernel known = kernels.find(key);
    return known != null ? known : kernels.store(key, create(kernel));
  }

  @Override
  public Launcher apply(Kernel kernel) {
    return get(kernel);
  }

  /** The width of the vectors that hot kernels use, or 0. The first call loads the Vector API. */
  public int vectorBits() {
    bits = backends.vectorBits();
    return bits;
  }

  /**
   * The same once it is known, or -1. Under {@code auto} it is found off the caller's path, when
   * the interpreter and whatever stands in for it have run long enough.
   *
   * @param standInNanos how long something has just run for want of it
   */
  public int knownVectorBits(long standInNanos) {
    if (bits < 0 && !backends.tiered()) {
      vectorBits();
    } else if (bits < 0 && Youth.isOverAfter(standInNanos) && !asked) {
      asked = true;
      promoter.request(this::vectorBits);
    }
    return bits;
  }

  /**
   * Whether the interpreter's loops still count each branch for HotSpot. Threads that share them
   * then fight over those counters, and keep the compiler from a processor, so one thread is faster
   * than several.
   */
  public boolean isCold() {
    return backends.tiered() && Youth.isCold();
  }

  /** The kernels that run while {@code work} does, on any thread. */
  public List<Launcher> usedBy(Runnable work) {
    kernels.values().forEach(TieredKernel::timeNextCall);
    long start = System.nanoTime();
    work.run();
    return kernels.values().stream()
        .filter(kernel -> kernel.usage.calls() > 0 && kernel.usage.lastUsed() - start >= 0)
        .map(Launcher.class::cast)
        .toList();
  }

  /** Returns when each of these kernels is on the fastest tier that a review can find. */
  public void warm(Collection<Launcher> launchers) throws InterruptedException {
    List<TieredKernel> all = launchers.stream().map(TieredKernel.class::cast).toList();
    if (backends.tiered()) {
      Youth.end();
      promoter.await(all);
    }
  }

  /** The name that this cache was made with. */
  public String backendName() {
    return backends.name;
  }

  /** A table of the cached kernels that have run, costliest first. Large counts are estimates. */
  public String profile() {
    record Row(long calls, long nanos, String tier, String name) {}
    List<Row> rows = new ArrayList<>();
    for (TieredKernel each : kernels.values()) {
      if (each.usage.calls() > 0) {
        rows.add(new Row(each.usage.calls(), each.usage.nanos(), each.tier(), each.kernel.name()));
      }
    }
    rows.sort(Comparator.comparingLong(Row::nanos).reversed());
    StringBuilder text = new StringBuilder();
    Formatter table = new Formatter(text, Locale.ROOT);
    table.format("%12s %12s  %-12s %s\n", "calls", "ms", "tier", "kernel");
    for (Row row : rows) {
      table.format("%12d %12.3f  %-12s %s\n", row.calls, row.nanos / 1e6, row.tier, row.name);
    }
    return text.toString();
  }

  /** Ends the promoting thread and drops every kernel. Those still held run as they are. */
  @Override
  public void close() {
    promoter.close();
    kernels.clear();
  }

  private TieredKernel create(Kernel kernel) {
    if (dump.wants("vip")) {
      dump.write("vip", kernel.name(), KernelPrinter.print(kernel));
    }
    if (verifies) {
      KernelVerifier.verify(kernel);
    }
    if (!backends.tiered()) {
      return new TieredKernel(kernel, backends.firstToAccept(kernel, dump), null);
    }
    if (dump.wants("source") || dump.wants("bytecode")) {
      // Whoever asks for listings wants them for kernels that never get hot, too.
      for (Backend backend : backends.generators()) {
        backends.generate(backend, kernel, dump);
      }
    }
    return new TieredKernel(
        kernel, Tier.interpreting(kernel, promoter.vocabulary.ready()), promoter);
  }

  /** One class in place of two lambdas, each of which would be linked during the first call. */
  private static final class Entries
      implements ToIntFunction<TieredKernel>, Consumer<TieredKernel> {
    @Override
    public int applyAsInt(TieredKernel kernel) {
      return 1;
    }

    @Override
    public void accept(TieredKernel evicted) {
      KernelEvents.evicted(evicted);
    }
  }
}
