package dev.tvec.llo.schedule;

import dev.tvec.llo.address.Access;
import dev.tvec.llo.call.Box;
import dev.tvec.llo.call.Step;
import dev.tvec.llo.call.Task;
import dev.tvec.llo.call.Task.Memory;
import dev.tvec.llo.nest.Nest;
import dev.tvec.llo.nest.Operand;
import dev.tvec.mm.ElementType;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The buffers of one task, numbered as its steps know them. */
final class Workspace implements Nest.Tables {
  final Temporaries plan;
  private final List<Memory> memory = new ArrayList<>();
  private final Map<Integer, Integer> locals = new HashMap<>();
  private final BitSet windows = new BitSet();
  private final BitSet cycles = new BitSet();
  private final BitSet free = new BitSet();
  private int turns;

  Workspace(Temporaries plan) {
    this.plan = plan;
  }

  /** The task's number for a buffer of the plan. */
  int local(int buffer) {
    Integer known = locals.get(buffer);
    if (known == null) {
      known =
          add(
              new Memory(
                  plan.standIns.getOrDefault(buffer, buffer),
                  plan.type(buffer),
                  plan.length(buffer),
                  false,
                  null));
      locals.put(buffer, known);
    }
    return known;
  }

  Operand operand(int buffer, Access access) {
    Access unwrapped = cycles.get(buffer) ? access.unwrapped(plan.length(buffer)) : null;
    return new Operand(
        local(buffer),
        windows.get(buffer),
        plan.type(buffer),
        unwrapped == null ? access : unwrapped);
  }

  /**
   * Lets scratch of this length stand for a buffer of the plan, and returns its number. A {@code
   * cyclic} window repeats the buffer past its ends.
   */
  int window(int buffer, long length, boolean cyclic) {
    cycles.set(buffer, cyclic);
    windows.set(buffer);
    locals.put(buffer, scratch(plan.type(buffer), length));
    return local(buffer);
  }

  /** The same, in scratch that no other step has used. */
  int lastingWindow(int buffer, long length) {
    windows.set(buffer);
    locals.put(buffer, exclusive(plan.type(buffer), length));
    return local(buffer);
  }

  /** An array for each thread, which may be one that has been released. */
  int scratch(ElementType type, long length) {
    for (int local = free.nextSetBit(0); local >= 0; local = free.nextSetBit(local + 1)) {
      Memory old = memory.get(local);
      if (old.type() == type) {
        free.clear(local);
        memory.set(
            local, new Memory(Memory.OWN, type, Math.max(length, old.length()), false, null));
        return local;
      }
    }
    return exclusive(type, length);
  }

  /** An array for each thread that no step has used. */
  int exclusive(ElementType type, long length) {
    return add(new Memory(Memory.OWN, type, length, false, null));
  }

  /** The same, with no element to spare. */
  int exact(ElementType type, long length) {
    return add(new Memory(Memory.OWN, type, length, true, null));
  }

  boolean isWindow(int buffer) {
    return windows.get(buffer);
  }

  /** No later step needs what this scratch holds. */
  void release(int local) {
    free.set(local);
  }

  @Override
  public int table(int[] values) {
    return add(new Memory(Memory.OWN, ElementType.I32, values.length, false, values));
  }

  private int add(Memory one) {
    memory.add(one);
    return memory.size() - 1;
  }

  /** Whether a kernel can take it. */
  boolean isArray(int local) {
    int shared = memory.get(local).shared();
    return shared == Memory.OWN || !plan.placement.segments().get(shared);
  }

  /** The number for another place where blocks take turns. */
  int turn() {
    return turns++;
  }

  Task task(long[] lengths, Step.Tiles blocks, double work) {
    return new Task.Blocks(
        new Box(new long[lengths.length], lengths),
        blocks,
        memory.toArray(new Memory[0]),
        turns,
        Sharing.isWorthSharing(work));
  }
}
