package dev.tvec.codecache;

import dev.tvec.ir.Dump;
import dev.tvec.spi.Backend;
import dev.tvec.spi.Code;
import dev.tvec.spi.Kernel;
import dev.tvec.vip.Instructions;
import dev.tvec.vip.interpreter.InterpreterBackend;
import java.lang.System.Logger.Level;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The backends that one setting of {@code tvec.backend} allows, and the containment of faults. */
final class Backends {
  private static final String AUTO = "auto";
  private static final String VECTOR = "vector";
  private static final String SCALAR = "scalar";
  private static final Map<String, String> BUILT_IN =
      Map.of(
          InterpreterBackend.NAME,
          "dev.tvec.vip.interpreter.InterpreterBackend",
          SCALAR,
          "dev.tvec.codegen.scalar.ScalarBackend",
          VECTOR,
          "dev.tvec.codegen.vector.WidestVectorBackend",
          "vector128",
          "dev.tvec.codegen.vector.Vector128Backend",
          "vector256",
          "dev.tvec.codegen.vector.Vector256Backend",
          "vector512",
          "dev.tvec.codegen.vector.Vector512Backend");
  private static final Set<String> LOGGED_OBSTACLES = ConcurrentHashMap.newKeySet();

  final String name;
  private final boolean given;
  private final @Nullable Backend named;
  private final Set<String> faulty = ConcurrentHashMap.newKeySet();

  /** Null until needed, which for {@code auto} is after the first call and on another thread. */
  private volatile @Nullable List<Backend> installed;

  /** Chooses among {@code installed}, or else among those that the service loader finds. */
  Backends(String name, @Nullable List<Backend> installed) {
    this.name = name;
    this.installed = installed;
    this.given = installed != null;
    named = name.equals(AUTO) ? null : require(name);
  }

  boolean tiered() {
    return named == null;
  }

  int vectorBits() {
    if (named != null) {
      return named.vectorBits();
    }
    List<Backend> generators = generators();
    return generators.isEmpty() ? 0 : generators.getFirst().vectorBits();
  }

  /** What {@code auto} may promote to, the most promising first. */
  List<Backend> generators() {
    List<Backend> usable = new ArrayList<>();
    for (String wanted : hasOptimisingCompiler() ? List.of(VECTOR, SCALAR) : List.of(SCALAR)) {
      Backend backend = find(wanted);
      if (backend == null) {
        continue;
      }
      Optional<String> obstacle = backend.obstacle();
      if (obstacle.isEmpty()) {
        usable.add(backend);
      } else if (LOGGED_OBSTACLES.add(obstacle.get())) {
        logger().log(Level.WARNING, "tvec runs below its full speed: " + obstacle.get());
      }
    }
    return usable;
  }

  /** The named backend's code, or that of another if it declines. */
  Tier firstToAccept(Kernel kernel, Dump dump) {
    Backend first = Objects.requireNonNull(named);
    Tier tier = generate(first, kernel, dump);
    Backend second = tier != null || name.equals(SCALAR) ? null : find(SCALAR);
    if (second != null) {
      tier = generate(second, kernel, dump);
    }
    return tier == null ? Tier.interpreting(kernel, Map.of()) : tier;
  }

  /** Null if the backend declines or throws. */
  @Nullable Tier generate(Backend backend, Kernel kernel, Dump dump) {
    List<Map.Entry<String, Object>> listings = new ArrayList<>();
    Object event = KernelEvents.beginGenerating();
    Optional<Code> code;
    try {
      code = backend.compile(kernel, (stage, text) -> listings.add(Map.entry(stage, text)));
    } catch (RuntimeException | LinkageError | AssertionError | StackOverflowError e) {
      blame(backend.name(), kernel, e);
      code = Optional.empty();
    }
    KernelEvents.endGenerating(event, kernel, backend.name(), code.isPresent());
    // Written out here, so that a full disk is not taken for the backend's fault.
    for (Map.Entry<String, Object> listing : listings) {
      dump.write(listing.getKey(), kernel.name(), listing.getValue());
    }
    boolean mayBox = backend.name().equals(VECTOR) && Instructions.hasLanes(kernel.body());
    return code.isEmpty() ? null : new Tier(backend.name(), code.get(), mayBox);
  }

  /** Logs the first fault of each backend. */
  void blame(String backend, Kernel kernel, Throwable fault) {
    if (faulty.add(backend)) {
      String message =
          "tvec: backend '%s' failed on kernel '%s'. Another backend runs the kernels it fails on.";
      logger().log(Level.WARNING, message.formatted(backend, kernel.name()), fault);
    }
  }

  private Backend require(String wanted) {
    Backend backend = find(wanted);
    if (backend == null) {
      Set<String> names = new TreeSet<>(given ? Set.of() : BUILT_IN.keySet());
      names.add(AUTO);
      for (Backend other : installed()) {
        names.add(other.name());
      }
      throw new IllegalArgumentException(
          "tvec.backend: no backend is called '" + wanted + "'; use one of " + names);
    }
    Optional<String> obstacle = backend.obstacle();
    if (obstacle.isPresent()) {
      throw new IllegalArgumentException(
          "tvec.backend: '" + wanted + "' cannot run: " + obstacle.get());
    }
    return backend;
  }

  /**
   * A built-in backend by the name of its class, which survives a fat jar that has lost a list of
   * services, and spares a search of the class path. Named modules always have their lists, and
   * hide those classes.
   */
  private static @Nullable Backend builtIn(String wanted) {
    String name = BUILT_IN.get(wanted);
    try {
      return name == null || Backends.class.getModule().isNamed()
          ? null
          : Class.forName(name).asSubclass(Backend.class).getConstructor().newInstance();
    } catch (ReflectiveOperationException _) {
      // The program was packaged without the generators.
      return null;
    }
  }

  private @Nullable Backend find(String wanted) {
    Backend own = given ? null : builtIn(wanted);
    if (own != null) {
      return own;
    }
    for (Backend backend : installed()) {
      if (backend.name().equals(wanted)) {
        return backend;
      }
    }
    return null;
  }

  private List<Backend> installed() {
    List<Backend> found = installed;
    if (found == null) {
      found = new ArrayList<>();
      for (Backend backend : ServiceLoader.load(Backend.class, Backend.class.getClassLoader())) {
        found.add(backend);
      }
      installed = found;
    }
    return found;
  }

  /** Only a shortcut: where it errs, vector code stays boxed and so is never promoted. */
  private static boolean hasOptimisingCompiler() {
    String mode = System.getProperty("java.vm.info", "");
    return !mode.contains("interpreted mode") && !mode.contains("emulated-client");
  }

  private static System.Logger logger() {
    return System.getLogger("dev.tvec");
  }
}
