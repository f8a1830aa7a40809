package dev.tvec.vip.interpreter;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Stands in for a loop that is new to this JVM, and adds empty calls to each real one. HotSpot then
 * finds the loop's method hot before the loop itself, and compiles it once instead of twice. A
 * first call on much data mostly waits for those compilations.
 */
final class Priming extends Unit {
  /** HotSpot wants a call for every 66 rounds, or it replaces the running loop first. */
  static final int LANES_PER_CALL = 32;

  /** Enough to pass HotSpot's thresholds when its queues are long. */
  private static final int LANES = 1 << 20;

  private static final Map<Class<?>, Priming> ALL = new ConcurrentHashMap<>();

  private final Unit loop;

  /** Threads race on it. A lost update is harmless. */
  private int lanesLeft;

  private Priming(Unit loop, int lanes) {
    this.loop = loop;
    this.lanesLeft = lanes;
  }

  /** The loop itself, once it has been primed. */
  static Unit of(Unit loop) {
    Priming fresh = new Priming(loop, LANES);
    Priming known = ALL.putIfAbsent(loop.getClass(), fresh);
    return known == null ? fresh : known.lanesLeft > 0 ? known : loop;
  }

  /** Notes that something else primes it. */
  static void spare(Unit loop) {
    ALL.put(loop.getClass(), new Priming(loop, 0));
  }

  @Override
  void run(Decoded step, RegisterFile frame) {
    // The real call comes first, since C2 inlines no call that C1 found unlinked.
    loop.run(step, frame);
    if (lanesLeft <= 0) {
      if (step.blend == null) {
        step.unit = loop;
      } else {
        step.blend = loop;
      }
      return;
    }
    int lanes = frame.lanes;
    lanesLeft -= Math.max(lanes, LANES_PER_CALL);
    frame.lanes = 0;
    for (int call = lanes / LANES_PER_CALL; call > 0; call--) {
      loop.run(step, frame);
    }
    frame.lanes = lanes;
  }
}
