package dev.tvec.engine.plan;

import dev.tvec.ir.Footprint;
import dev.tvec.ir.Node;

/**
 * The one policy for storing values that nobody asked for. Java does not say which vectors a
 * program still holds, so the engine stores a value where leaving it lazy has proved dearer. It is
 * dearer in <i>work</i> when a second evaluation computes it again, or its like in the next round
 * of a loop ({@link Keeper}). It is dearer in <i>bytes</i> when its graph holds many times the
 * memory that its elements would take ({@code Pruner}). Either way, the more work a value stands
 * for, the more memory it is allowed.
 */
public final class Retention {
  /** The most nodes in a lazy graph. It bounds their memory, and the time that planning takes. */
  public static final int MOST_WEIGHT = 16_384;

  /** A value may take one of this many parts of the memory limit for each operator beneath it. */
  private static final int PARTS = 64;

  private static final int FEWEST_PARTS = PARTS / 8;

  /** The next such value must fit beside it. */
  private static final int MOST_PARTS = PARTS / 2;

  /**
   * A cut costs a pass, so with room to spare it waits for more arrays than one expression reads.
   */
  private static final int MANY_ARRAYS = 12;

  private static final int FEW_ARRAYS = 4;
  private static final long CROWDING_BYTES = Runtime.getRuntime().maxMemory() / 8 * 3;

  /** Less is no burden to the heap. */
  private static final long FEWEST_BYTES = Math.min(32L << 20, CROWDING_BYTES / 6);

  /** A solver's past iterates are best summed while they are in cache, by one small kernel. */
  private static final long FEWEST_OWNED_BYTES = FEWEST_BYTES / 16;

  private Retention() {}

  /** The most bytes that may be stored along with this node, its own included. */
  public static long allowance(Node node, long memoryLimit) {
    return memoryLimit / PARTS * Math.clamp(node.footprint().weight(), FEWEST_PARTS, MOST_PARTS);
  }

  /** Whether its graph holds enough memory to be worth a cut. */
  public static boolean holdsTooMuch(Node node) {
    Footprint held = node.footprint();
    if (held.arrays() < FEW_ARRAYS) {
      return false;
    }
    int arrays = held.bytes() >= CROWDING_BYTES ? FEW_ARRAYS : MANY_ARRAYS;
    return held.arrays() >= arrays
        && held.bytes() >= (held.owned() ? FEWEST_OWNED_BYTES : FEWEST_BYTES)
        && held.bytes() / arrays >= Worth.bytesOf(node) * 2 / 3;
  }
}
