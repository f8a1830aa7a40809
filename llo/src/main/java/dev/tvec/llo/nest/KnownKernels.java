package dev.tvec.llo.nest;

import dev.tvec.ir.Key;
import dev.tvec.vip.Launcher;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The kernels that one stage has needed, so that new lengths seldom write VIP again. Thread-safe.
 */
public final class KnownKernels {
  /** Lengths and offsets can ask for only so many variants, but those add up over a long life. */
  private static final int MOST = 4096;

  private final Map<Key, Launcher> known = new ConcurrentHashMap<>();

  @Nullable Launcher find(Key key) {
    return known.get(key);
  }

  Launcher keep(Key key, Launcher kernel) {
    if (known.size() >= MOST) {
      known.clear();
    }
    known.put(key, kernel);
    return kernel;
  }
}
