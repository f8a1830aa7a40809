package dev.tvec.ir;

import dev.tvec.mm.ElementType;
import org.jspecify.annotations.Nullable;

/**
 * An estimate of what an unevaluated node keeps alive, made in constant time. Summing over operands
 * would count shared ones again and again, so the largest counts in full and the others only for
 * what they are likely to add.
 *
 * @param weight roughly the nodes beneath it; always more than any operand's
 * @param stored the arrays beneath it
 * @param buffers the results that its evaluation would hold at once, as a sum of many products does
 * @param pinned whether it must not be evaluated early, since it reads confined memory or a stream
 */
public record Footprint(int weight, Held stored, Held buffers, boolean pinned) {
  /**
   * Some arrays.
   *
   * @param newest the serial number of the youngest
   * @param owned whether the youngest is the engine's, so that probably only this graph holds it
   */
  public record Held(long bytes, int count, long newest, boolean owned) {
    static final Held NONE = new Held(0, 0, 0, false);
  }

  /**
   * By weight, those of light graphs that hold nothing. Small calls would make one for each node.
   */
  private static final Footprint[] BARE = new Footprint[64];

  static {
    for (int weight = 0; weight < BARE.length; weight++) {
      BARE[weight] = new Footprint(weight, Held.NONE, Held.NONE, false);
    }
  }

  private static final Footprint LEAF = BARE[1];
  private static final long START = System.nanoTime() - 1;

  /** The most that a lighter operand adds: beyond a few nodes, it is likely to be shared. */
  private static final int SIDE_WEIGHT = 8;

  /** A smaller array takes no more than a few nodes do, so their weight accounts for it. */
  private static final int SMALL_BYTES = 1024;

  public long bytes() {
    return stored.bytes + buffers.bytes;
  }

  public int arrays() {
    return stored.count + buffers.count;
  }

  /** Whether its youngest array is the engine's. */
  public boolean owned() {
    return stored.owned && stored.newest > buffers.newest;
  }

  /** As if it had nothing beneath it. */
  Footprint forgotten() {
    return new Footprint(1, Held.NONE, Held.NONE, pinned);
  }

  /**
   * Later than any that this thread has made. A clock, because a counter would be memory that all
   * threads write.
   */
  private static long serial() {
    return System.nanoTime() - START;
  }

  private static boolean needsBuffer(Operation operation) {
    return !(operation instanceof Operation.Apply)
        && (operation instanceof Operation.MatMul
            || operation instanceof Operation.Collective
            || operation instanceof Operation.Scatter
            || operation instanceof Operation.Sort
            || operation instanceof Operation.Order
            || operation instanceof Operation.Concat
            || operation instanceof Operation.Replace);
  }

  /** {@code earlier} is the node's last estimate, if it has one. */
  @SuppressWarnings("ReferenceEquality") // All that hold nothing are one, which spares a load.
  static Footprint of(Form form, ElementType type, @Nullable Footprint earlier) {
    if (form.operation() instanceof Operation.Stored input) {
      long bytes = input.storage().bytes();
      boolean confined = input.storage().isConfined();
      return bytes < SMALL_BYTES && !confined
          ? LEAF
          : new Footprint(1, new Held(bytes, 1, serial(), input.owned()), Held.NONE, confined);
    }
    if (form.arity() == 0 && form.isSettled()) {
      return LEAF;
    }
    Footprint heaviest = LEAF;
    int sides = 0;
    // The one estimate of each kind among the operands, or null if they have several.
    Held stored = Held.NONE;
    Held buffers = Held.NONE;
    boolean pinned = form.operation() instanceof AwaitsValues.Streamed;
    for (int i = 0; i < form.arity(); i++) {
      Footprint operand = form.operand(i).footprint();
      heaviest = operand.weight > heaviest.weight ? operand : heaviest;
      sides += Math.min(operand.weight, SIDE_WEIGHT);
      stored = only(stored, operand.stored);
      buffers = only(buffers, operand.buffers);
      pinned |= operand.pinned;
    }
    if (form.dims().length() >= SMALL_BYTES && needsBuffer(form.operation())) {
      // The buffers beneath it are free again once it is computed. With a new serial number, it
      // would seem to hold already every one made since.
      buffers =
          new Held(
              form.dims().length() * type.bytes(),
              1,
              earlier == null ? serial() : Math.max(earlier.buffers.newest, 1),
              false);
    } else if (buffers == null) {
      buffers = union(form, heaviest, true);
    }
    int weight = 1 + Math.max(0, heaviest.weight - SIDE_WEIGHT) + sides;
    if (stored == Held.NONE && buffers == Held.NONE && !pinned && weight < BARE.length) {
      return BARE[weight];
    }
    return new Footprint(
        Math.min(weight, 1 << 30),
        stored != null ? stored : union(form, heaviest, false),
        buffers,
        pinned);
  }

  @SuppressWarnings("ReferenceEquality")
  private static @Nullable Held only(@Nullable Held known, Held next) {
    return known == Held.NONE ? next : next == Held.NONE || next == known ? known : null;
  }

  private Held part(boolean ofBuffers) {
    return ofBuffers ? buffers : stored;
  }

  private static Held union(Form form, Footprint heaviestOperand, boolean ofBuffers) {
    Held heaviest = heaviestOperand.part(ofBuffers);
    Held largest = Held.NONE;
    for (int i = 0; i < form.arity(); i++) {
      Held operand = form.operand(i).footprint().part(ofBuffers);
      largest = operand.bytes > largest.bytes ? operand : largest;
    }
    // A loop's accumulator is the heaviest, but may be no larger than the fresh array beside it.
    boolean accumulates =
        heaviest.newest < largest.newest
            && heaviest.bytes + largest.bytes / largest.count > largest.bytes;
    Held all = accumulates ? heaviest : largest;
    for (int i = 0; i < form.arity(); i++) {
      Held operand = form.operand(i).footprint().part(ofBuffers);
      if (operand.newest > all.newest) {
        all =
            new Held(
                all.bytes + operand.bytes / operand.count,
                all.count + 1,
                operand.newest,
                operand.owned);
      }
    }
    return all;
  }
}
