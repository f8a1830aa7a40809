package dev.tvec.engine.run;

import static java.util.Objects.requireNonNull;

import dev.tvec.llo.call.Address;
import dev.tvec.llo.call.Argument;
import dev.tvec.llo.call.Box;
import dev.tvec.llo.call.Step;
import dev.tvec.llo.call.Task.Memory;
import dev.tvec.mm.ElementType;
import dev.tvec.mm.Storage;
import dev.tvec.spi.Instruction.Check;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** One thread's buffers for a task, and the arguments of its calls. */
final class Frame implements AutoCloseable {
  private static final Object[] NO_BUFFERS = {};
  private static final long[] NO_NUMBERS = {};

  private final Run run;
  private final Memory[] memory;
  private final @Nullable Storage[] storages;
  private final @Nullable Object[] arrays;

  /** The address of each window's first element. */
  private final long[] origins;

  private Object[] buffers = NO_BUFFERS;
  private long[] scalars = NO_NUMBERS;

  /** What the checks of a call have found. Between calls, nothing. */
  private long[] report = NO_NUMBERS;

  /** For each loop that is running, its round. */
  private long[] counters = NO_NUMBERS;

  private long rounds = 1;

  Frame(Run run, Memory[] memory) {
    this.run = run;
    this.memory = memory;
    this.storages = new Storage[memory.length];
    this.arrays = new Object[memory.length];
    this.origins = new long[memory.length];
  }

  /** Scratch is taken when it is first wanted, so that a failure to get it loses none. */
  Storage storage(int local) {
    Storage storage = storages[local];
    if (storage == null) {
      Memory wanted = memory[local];
      int[] table = wanted.table();
      storage =
          wanted.shared() != Memory.OWN
              ? run.memory.storage(wanted.shared())
              : table != null
                  ? Storage.ofArray(ElementType.I32, table)
                  : run.resources.pool().take(wanted.type(), wanted.length(), wanted.exact());
      storages[local] = storage;
    }
    return storage;
  }

  Object array(int local) {
    Object array = arrays[local];
    if (array == null) {
      array = requireNonNull(storage(local).array());
      arrays[local] = array;
    }
    return array;
  }

  void forgetShared() {
    for (int local = 0; local < memory.length; local++) {
      if (memory[local].shared() != Memory.OWN) {
        storages[local] = null;
        arrays[local] = null;
      }
    }
  }

  /** Exchanges two pieces of scratch. */
  void swap(int one, int other) {
    Storage storage = storage(one);
    Object array = array(one);
    storages[one] = storage(other);
    arrays[one] = array(other);
    storages[other] = storage;
    arrays[other] = array;
  }

  void enter(Address[] windows, Box box) {
    for (Address window : windows) {
      origins[window.window()] = window.at(box.low);
    }
  }

  /** Makes each window large enough for the box. What they hold may be lost. */
  void reserve(Address[] windows, Box box) {
    for (Address window : windows) {
      int local = window.window();
      long length = window.at(box.high) - window.at(box.low);
      Storage old = storage(local);
      if (old.length() < length) {
        storages[local] = run.resources.pool().take(old.type(), length + length / 4);
        arrays[local] = storage(local).array();
        run.resources.pool().give(old);
      }
    }
  }

  /** Moves the starts of windows along the first axis. */
  void move(Address[] windows, long rows) {
    for (Address window : windows) {
      origins[window.window()] += rows * window.strides()[0];
    }
  }

  long address(Address address, Box box) {
    return address.at(box.low) - (address.window() == Address.NONE ? 0 : origins[address.window()]);
  }

  /**
   * The next calls are to run {@code count} rounds of the loop at {@code depth}, from {@code
   * first}.
   */
  void setRounds(int depth, long first, long count) {
    counters = depth < counters.length ? counters : Arrays.copyOf(counters, depth + 1);
    counters[depth] = first;
    rounds = count;
  }

  long valueOf(Argument argument, Box box) {
    int index = argument.index();
    return switch (argument.source()) {
      case FIXED -> argument.value();
      case CONSTANT -> run.constants[index];
      case ELEMENT -> storage(index).get(0);
      case ADDRESS -> address(requireNonNull(argument.address()), box);
      case LOW -> box.low[index];
      case HIGH -> box.high[index];
      case EXTENT -> box.extent(index);
      case HEAD -> Math.max(0, argument.value() - box.low[index]);
      case TAIL -> Math.max(0, box.high[index] - argument.value());
      case COUNTER -> counters[index];
      case ROUNDS -> rounds;
    };
  }

  /**
   * Runs a kernel, and returns whether it found a fault. {@code link} is its stage's place in a
   * chain.
   */
  boolean call(Step.Call call, Box box, int link) {
    int[] checks = call.checks();
    if (report.length < checks.length * Check.WORDS) {
      report = new long[checks.length * Check.WORDS];
      Arrays.fill(report, Long.MAX_VALUE);
    }
    int[] locals = call.buffers();
    Argument[] arguments = call.scalars();
    Object[] buffers = buffers(locals.length);
    long[] scalars = scalars(arguments.length);
    for (int i = 0; i < locals.length; i++) {
      buffers[i] = locals[i] == Step.Call.REPORT ? report : array(locals[i]);
    }
    long work = rounds;
    for (int i = 0; i < arguments.length; i++) {
      long value = valueOf(arguments[i], box);
      // An address that a border corrects, or an index that wraps, may lie outside 32 bits.
      scalars[i] = arguments[i].narrow() ? (int) value : value;
      work *= arguments[i].source() == Argument.Source.EXTENT ? value : 1;
    }
    TapeRecorder recorder = run.recorder;
    if (recorder != null) {
      recorder.add(call, this, scalars, work, link);
    }
    call.kernel().run(buffers, scalars, work);
    Mistake found = checks.length == 0 ? null : Mistake.take(report, call, link);
    if (found != null) {
      run.report(found);
    }
    return found != null;
  }

  Memory memory(int local) {
    return memory[local];
  }

  /** The array for a kernel's buffers, to fill and pass at once. */
  Object[] buffers(int count) {
    return buffers = buffers.length < count ? new Object[count] : buffers;
  }

  long[] scalars(int count) {
    return scalars = scalars.length < count ? new long[count] : scalars;
  }

  @Override
  public void close() {
    for (int local = 0; local < memory.length; local++) {
      Storage storage = storages[local];
      if (storage != null
          && memory[local].shared() == Memory.OWN
          && memory[local].table() == null) {
        run.resources.pool().give(storage);
      }
    }
  }
}
