package dev.tvec.llo;

import dev.tvec.hlo.Fusion;
import dev.tvec.ir.Dims;
import dev.tvec.ir.Operation;
import dev.tvec.llo.call.Address;
import dev.tvec.llo.call.Argument;
import dev.tvec.llo.call.Box;
import dev.tvec.llo.call.Step;
import dev.tvec.llo.call.Task;
import dev.tvec.llo.call.Task.Memory;
import dev.tvec.mm.ElementType;
import dev.tvec.mm.Storage;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;

/**
 * Runs dense calls on one thread. Unlike the engine's pool, it gives scratch exactly the length
 * that was asked for, and fills it with NaN, so that an overrun or a stale read shows.
 */
final class CallRunner {
  private final Lowerings lowering;
  private final Storage[] shared;
  private Storage[] locals;
  private long[] origins;

  CallRunner(Lowerings lowering) {
    this.lowering = lowering;
    this.shared = new Storage[lowering.calls.types().size()];
  }

  /** Returns the array of the first result. */
  Object run() {
    Fusion fusion = lowering.plan.fusion();
    List<Fusion.Buffer> buffers = fusion.buffers();
    for (int i = 0; i < shared.length; i++) {
      shared[i] =
          i < buffers.size() && buffers.get(i).isInput()
              ? ((Operation.Stored) operationAt(buffers.get(i).term().slot())).storage()
              : fresh(lowering.calls.types().get(i), lowering.calls.lengths().get(i));
    }
    for (Task task : lowering.tasks()) {
      Task.Blocks blocks = (Task.Blocks) task;
      locals = Arrays.stream(blocks.memory()).map(this::storageOf).toArray(Storage[]::new);
      origins = new long[locals.length];
      take(blocks.blocks(), blocks.grid());
    }
    return shared[fusion.results().getFirst()].array();
  }

  private Operation operationAt(int slot) {
    return lowering.walk.form(slot).operation();
  }

  private Storage storageOf(Memory memory) {
    if (memory.table() != null) {
      return Storage.ofArray(ElementType.I32, memory.table());
    }
    return memory.shared() == Memory.OWN
        ? fresh(memory.type(), memory.length())
        : shared[memory.shared()];
  }

  private static Storage fresh(ElementType type, long length) {
    Storage storage = Storage.allocate(type, length);
    if (storage.array() instanceof double[] reals) {
      Arrays.fill(reals, Double.NaN);
    }
    return storage;
  }

  private void take(Step step, Box box) {
    Box part = new Box(Dims.MAXIMUM_RANK);
    switch (step) {
      case Step.Tiles tiles -> {
        for (long index = 0; index < tiles.tiling().count(box); index++) {
          tiles.tiling().tile(box, index, part);
          enter(tiles.windows(), tiles.body(), part);
        }
      }
      case Step.Link link -> {
        System.arraycopy(link.lengths(), 0, part.high, 0, link.lengths().length);
        for (int axis = 0; axis < link.reaches().length; axis++) {
          Step.Reach reach = link.reaches()[axis];
          part.low[axis] = reach.low(box.low[axis]);
          part.high[axis] = reach.high(box.high[axis], link.lengths()[axis]);
        }
        enter(link.windows(), new Step[0], part);
        long length = link.lengths()[0];
        for (long from = part.low[0], to = part.high[0]; from < to; from += part.extent(0)) {
          long laps = from - Math.floorMod(from, length);
          part.low[0] = from - laps;
          part.high[0] = Math.min(to - laps, length);
          long[] before = origins.clone();
          for (Address window : link.used()) {
            origins[window.window()] -= laps * window.strides()[0];
          }
          enter(new Address[0], link.body(), part);
          System.arraycopy(before, 0, origins, 0, before.length);
        }
      }
      case Step.InTurn turn -> enter(new Address[0], turn.body(), box);
      case Step.Call call -> within(call.cell(), box, inside -> call(call, inside));
      case Step.Transfer it -> within(it.cell(), box, inside -> transfer(it, inside, 0));
      default -> throw new AssertionError("only the engine runs " + step);
    }
  }

  private void enter(Address[] windows, Step[] body, Box box) {
    for (Address window : windows) {
      origins[window.window()] = window.at(box.low);
    }
    for (Step step : body) {
      take(step, box);
    }
  }

  private static void within(Box cell, Box box, Consumer<Box> action) {
    Box part = new Box(Dims.MAXIMUM_RANK);
    if (cell == null || part.intersect(box, cell)) {
      action.accept(cell == null ? box : part);
    }
  }

  /** Moves the box's corner to each position in turn. */
  private void transfer(Step.Transfer step, Box box, int depth) {
    if (depth < step.axes().length) {
      int axis = step.axes()[depth];
      long first = box.low[axis];
      for (; box.low[axis] < box.high[axis]; box.low[axis]++) {
        transfer(step, box, depth + 1);
      }
      box.low[axis] = first;
      return;
    }
    Storage near = locals[step.near()];
    long here = addressOf(step.here(), box);
    long there = addressOf(step.there(), box);
    switch (step.far()) {
      case Step.Far.Read(int buffer) -> near.set(here, locals[buffer].get(there));
      case Step.Far.Write(int buffer) -> locals[buffer].set(there, near.get(here));
      default -> throw new AssertionError("only the engine runs " + step);
    }
  }

  private long addressOf(Address address, Box box) {
    return address.at(box.low) - (address.window() == Address.NONE ? 0 : origins[address.window()]);
  }

  private void call(Step.Call call, Box box) {
    Object[] buffers = Arrays.stream(call.buffers()).mapToObj(i -> locals[i].array()).toArray();
    long[] scalars =
        Arrays.stream(call.scalars())
            .mapToLong(each -> each.narrow() ? (int) valueOf(each, box) : valueOf(each, box))
            .toArray();
    call.kernel().run(buffers, scalars, 0);
  }

  private long valueOf(Argument argument, Box box) {
    int index = argument.index();
    return switch (argument.source()) {
      case FIXED -> argument.value();
      case CONSTANT -> ((Operation.Constant) operationAt(index)).bits();
      case ELEMENT -> locals[index].get(0);
      case ADDRESS -> addressOf(argument.address(), box);
      case HIGH -> box.high[index];
      case LOW -> box.low[index];
      case EXTENT -> box.extent(index);
      case HEAD -> Math.max(0, argument.value() - box.low[index]);
      case TAIL -> Math.max(0, box.high[index] - argument.value());
      default -> throw new AssertionError("only the engine knows " + argument);
    };
  }
}
