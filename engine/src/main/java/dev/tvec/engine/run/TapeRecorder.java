package dev.tvec.engine.run;

import static java.util.Objects.requireNonNull;

import dev.tvec.llo.call.Argument;
import dev.tvec.llo.call.Step;
import dev.tvec.llo.call.Task.Memory;
import dev.tvec.llo.nest.CallSignature;
import dev.tvec.mm.Storage;
import dev.tvec.spi.Instruction.Check;
import dev.tvec.vip.Launcher;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Makes a {@link Tape} of a run while it runs. Temporaries that shared an array there share one on
 * the tape.
 */
final class TapeRecorder {
  /**
   * Larger temporaries would crowd each other out of the caches, and take long enough to hide a
   * run's own cost.
   */
  static final long MOST_BYTES = 1 << 20;

  private static final int MOST_CALLS = 4096;

  /** The plan's numbers for the caller's buffers. */
  private final List<Integer> external = new ArrayList<>();

  private final List<Tape.Call> calls = new ArrayList<>();
  private final IdentityHashMap<Object, Storage> copies = new IdentityHashMap<>();
  private long bytes;
  private int entries;
  private boolean startsTask;
  private volatile boolean spoiled;

  TapeRecorder(Program program) {
    for (int[] buffers : List.of(program.inputs, program.results)) {
      Arrays.stream(buffers).forEach(external::add);
    }
  }

  /** The run does something other than calls that are the same each time. */
  void spoil() {
    spoiled = true;
  }

  void startEntry() {
    entries++;
  }

  void startTask() {
    startsTask = true;
  }

  /** Adds plain Java that takes some of a frame's arrays. */
  void add(Launcher code, int[] locals, Frame frame) {
    add(
        new Step.Call(code, null, locals, new Argument[0], new int[0], -1),
        frame,
        new long[0],
        0,
        0);
  }

  void add(Step.Call step, Frame frame, long[] scalars, long work, int link) {
    spoiled |= calls.size() == MOST_CALLS || bytes > MOST_BYTES;
    if (spoiled) {
      return;
    }
    long[] report = new long[step.checks().length * Check.WORDS];
    Arrays.fill(report, Long.MAX_VALUE);
    Object[] buffers = new Object[step.buffers().length];
    List<Integer> given = new ArrayList<>();
    for (int place = 0; place < buffers.length; place++) {
      int local = step.buffers()[place];
      int number = local == Step.Call.REPORT ? -1 : external.indexOf(frame.memory(local).shared());
      if (number >= 0) {
        given.addAll(List.of(place, number));
      } else {
        buffers[place] =
            local == Step.Call.REPORT ? report : requireNonNull(copyOf(frame, local).array());
      }
    }
    List<Integer> constants = new ArrayList<>();
    List<Tape.Element> elements = new ArrayList<>();
    for (int i = 0; i < step.scalars().length; i++) {
      Argument argument = step.scalars()[i];
      if (argument.source() == Argument.Source.CONSTANT) {
        constants.addAll(List.of(i, argument.index()));
      } else if (argument.source() == Argument.Source.ELEMENT) {
        int number = external.indexOf(frame.memory(argument.index()).shared());
        elements.add(
            new Tape.Element(i, number < 0 ? copyOf(frame, argument.index()) : null, number));
      }
    }
    calls.add(
        new Tape.Call(
            step.kernel(),
            buffers,
            Arrays.copyOf(scalars, step.scalars().length),
            work,
            CallSignature.toArray(given),
            CallSignature.toArray(constants),
            elements.toArray(new Tape.Element[0]),
            report,
            step,
            link,
            startsTask));
    startsTask = false;
  }

  private Storage copyOf(Frame frame, int local) {
    Memory memory = frame.memory(local);
    return memory.table() != null
        ? frame.storage(local)
        : copies.computeIfAbsent(
            frame.array(local),
            array -> {
              Storage copy = Storage.allocate(memory.type(), Array.getLength(array));
              bytes += copy.bytes();
              return copy;
            });
  }

  @Nullable Tape finish() {
    return spoiled || bytes > MOST_BYTES
        ? null
        : new Tape(calls.toArray(new Tape.Call[0]), entries, bytes);
  }
}
