package dev.tvec;

import dev.tvec.engine.Evaluator;
import dev.tvec.engine.Settings;
import dev.tvec.frontend.trace.Tracing;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Threads, a backend and a cache of compiled plans. Thread-safe. A shared default needs no set-up;
 * vectors belong to no engine, and every engine computes the same bits.
 */
public final class Engine implements AutoCloseable {
  private final Evaluator evaluator;
  private final boolean shared;

  private Engine(Settings settings, boolean shared) {
    this.evaluator = new Evaluator(settings, this);
    this.shared = shared;
  }

  /**
   * The engine whose {@link #call}, {@link #run} or {@link #spawn} is running, else the default.
   */
  public static Engine current() {
    offerDefault();
    return (Engine) Evaluator.current().owner();
  }

  /** A builder that starts from the {@code tvec.*} system properties. */
  public static Builder builder() {
    return new Builder();
  }

  static void offerDefault() {
    Default.INSTANCE.offer();
  }

  /**
   * Runs {@code work} on this thread with this engine current. A vector that it returns, or the
   * vectors in a record, are evaluated here too.
   */
  public <T extends @Nullable Object> T call(Supplier<T> work) {
    Require.present("call", "the work", work);
    return evaluator.call(() -> Returned.evaluated(work.get()));
  }

  /** Runs {@code work} on this thread with this engine current. */
  public void run(Runnable work) {
    Require.present("run", "the work", work);
    evaluator.call(
        () -> {
          work.run();
          return this;
        });
  }

  /**
   * As {@link #call}, on one of this engine's threads. Tasks may spawn and wait for each other
   * without deadlock, and cancelling the future stops its work.
   */
  public <T extends @Nullable Object> CompletableFuture<T> spawn(Supplier<T> work) {
    Require.present("spawn", "the work", work);
    return evaluator.workers().spawn(() -> Tracing.apart(() -> call(work)));
  }

  /** Its counters at this moment. */
  public Stats stats() {
    return new Stats(
        evaluator.kernelsRun(),
        evaluator.kernelsOffloaded(),
        evaluator.cacheHits(),
        evaluator.cacheMisses());
  }

  /** Where its time went, by kernel and by thread. The text is for people, and may change. */
  public String profile() {
    return evaluator.profile();
  }

  /** The name of the backend in use. */
  public String backend() {
    return evaluator.backendName();
  }

  /** The width of the SIMD registers that its backend uses. */
  public int vectorBits() {
    return evaluator.vectorBits();
  }

  /** The most threads that share one kernel, the caller among them. */
  public int threads() {
    return evaluator.workers().threads();
  }

  /** Releases its threads and caches. Vectors stay valid. Has no effect on the shared default. */
  @Override
  public void close() {
    if (!shared) {
      evaluator.close();
    }
  }

  /** An engine's counters at one moment, each counted from its start. */
  public static final class Stats {
    private final long kernelsRun;
    private final long kernelsOffloaded;
    private final long cacheHits;
    private final long cacheMisses;

    private Stats(long kernelsRun, long kernelsOffloaded, long cacheHits, long cacheMisses) {
      this.kernelsOffloaded = kernelsOffloaded;
      this.kernelsRun = kernelsRun;
      this.cacheHits = cacheHits;
      this.cacheMisses = cacheMisses;
    }

    /** Fused passes over data, however many threads or pieces each took. */
    public long kernelsRun() {
      return kernelsRun;
    }

    /** Those of them that a device ran. */
    public long kernelsOffloaded() {
      return kernelsOffloaded;
    }

    /** Evaluations that found their plan in the cache. */
    public long cacheHits() {
      return cacheHits;
    }

    /** Evaluations that had to make their plan. */
    public long cacheMisses() {
      return cacheMisses;
    }

    @Override
    public String toString() {
      return kernelsRun + " kernels run, " + cacheHits + " cache hits, " + cacheMisses + " misses";
    }
  }

  /** The settings of a new engine. {@link #build} refuses a wrong one. */
  public static final class Builder {
    private final Settings defaults = Settings.fromProperties();
    private int threads = defaults.threads();
    private String backend = defaults.backend();
    private String device = defaults.device();
    private int cacheSize = defaults.cacheSize();
    private long memoryLimit = defaults.memoryLimit();
    private @Nullable Executor executor = defaults.executor();

    private Builder() {}

    /** The most threads that share one kernel, the caller among them. */
    public Builder threads(int threads) {
      this.threads = threads;
      return this;
    }

    /** {@code auto}, or the name of the one backend to use from the first call. */
    public Builder backend(String backend) {
      this.backend = Require.present("backend", "the name", backend);
      return this;
    }

    /**
     * Where else stages may run, with the same bits: {@code none}; {@code auto}, for a GPU where
     * that is faster; or a device's number or a part of its name, for all that it can run. Devices
     * need the artifact {@code tvec-opencl}.
     */
    public Builder device(String device) {
      this.device = Require.present("device", "the name", device);
      return this;
    }

    /** The most plans to keep; a large plan counts as several. */
    public Builder cacheSize(int plans) {
      this.cacheSize = plans;
      return this;
    }

    /** The most bytes of temporaries and results that one evaluation may hold. */
    public Builder memoryLimit(long bytes) {
      this.memoryLimit = bytes;
      return this;
    }

    /** Runs the engine's work on this executor, which the engine never shuts down. */
    public Builder executor(Executor executor) {
      this.executor = Require.present("executor", "the executor", executor);
      return this;
    }

    /**
     * A new engine, which its caller closes.
     *
     * @throws IllegalArgumentException if a number is below 1, or the backend or the device is
     *     unknown
     */
    public Engine build() {
      return new Engine(
          new Settings(threads, backend, device, cacheSize, memoryLimit, executor, defaults.dump()),
          false);
    }
  }

  /** Built on first use and not in an initialiser, so that a wrong property stays a plain error. */
  private static final class Default implements Supplier<Evaluator> {
    static final Default INSTANCE = new Default();

    private volatile boolean offered;
    private volatile @Nullable Engine engine;

    void offer() {
      if (!offered) {
        Evaluator.setDefault(this);
        offered = true;
      }
    }

    @Override
    public Evaluator get() {
      Engine built = engine;
      return built != null ? built.evaluator : build();
    }

    private synchronized Evaluator build() {
      Engine built = engine;
      if (built == null) {
        built = new Engine(Settings.fromProperties(), true);
        engine = built;
      }
      return built.evaluator;
    }
  }
}
