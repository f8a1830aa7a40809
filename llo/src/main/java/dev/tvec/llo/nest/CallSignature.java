package dev.tvec.llo.nest;

import dev.tvec.ir.Key;
import dev.tvec.llo.call.Argument;
import dev.tvec.llo.call.Argument.Source;
import dev.tvec.llo.call.Box;
import dev.tvec.llo.call.Step;
import dev.tvec.mm.ElementType;
import dev.tvec.spi.Kernel;
import dev.tvec.spi.LaneType;
import dev.tvec.spi.Value;
import dev.tvec.vip.KernelBuilder;
import dev.tvec.vip.Launcher;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A call in the making: its arguments, and a key of all else that its kernel depends on. Lengths
 * and addresses are arguments, so one kernel serves them all, and it is written only if the key is
 * new.
 */
public final class CallSignature {
  /** Where calls get their kernels. */
  public record Linker(KnownKernels known, Function<Kernel, Launcher> link) {}

  /** The kinds of kernel, which starts a key. */
  public enum Purpose {
    MAP,
    COPY,
    TRANSPOSE,
    DRAW,
    ROWS,
    COLUMNS,
    PAIRWISE,
    SCAN_LOCAL,
    SCAN_CARRY,
    SCAN_UPDATE,
    COMPRESS,
    PUT,
    SEGMENTS,
    LONG_SEGMENTS,

    SEGMENT_CARRY,
    SEGMENT_UPDATE,
    SEGMENT_FINISH,
    SEGMENT_FILL,
    BINS,
    BINS_MERGE,
    BINS_UPDATE
  }

  /** The least length that a sample call gives a gather's source: its integers are all valid. */
  private static final int SAMPLE_SOURCE = 64;

  private final Key key = new Key(32);
  private final List<Integer> buffers = new ArrayList<>();
  private final List<LaneType> bufferTypes = new ArrayList<>();
  private final List<Kernel.Parameter> parameters = new ArrayList<>();
  private final List<Argument> arguments = new ArrayList<>();
  private final List<Integer> checks = new ArrayList<>();
  private final Map<Integer, Integer> lengths = new HashMap<>();
  private final BitSet constants = new BitSet(0);
  private int loop = -1;
  private int report;

  public CallSignature(Purpose purpose) {
    key.add(purpose.ordinal());
  }

  /** Adds to the key something that the kernel depends on. */
  public void note(long fact) {
    key.add(fact);
  }

  public void note(boolean fact) {
    key.add(fact ? 1 : 0);
  }

  /** The kernel's number for a buffer of the task. Operands in one array share it. */
  public int buffer(int local, ElementType type) {
    int index = buffers.indexOf(local);
    if (index < 0) {
      index = buffers.size();
      buffers.add(local);
      bufferTypes.add(KernelBuilder.laneType(type));
    }
    key.add((long) type.ordinal() << Integer.SIZE | index);
    return index;
  }

  /** Adds a scalar, with its range in sample calls, and returns its number. */
  public int scalar(LaneType type, int least, int greatest, Argument argument) {
    parameters.add(new Kernel.Parameter(type, least, greatest));
    arguments.add(type == LaneType.I32 ? argument.narrowed() : argument);
    key.add(~type.ordinal());
    key.add((long) least << Integer.SIZE | greatest);
    return arguments.size() - 1;
  }

  public int integer(int least, int greatest, Argument argument) {
    return scalar(LaneType.I32, least, greatest, argument);
  }

  /** A scalar that is written into the kernel, which then serves no other value. */
  int constant(int value) {
    note(true);
    constants.set(arguments.size());
    return integer(value, value, Argument.fixed(value));
  }

  /** The box's extent on an axis. */
  public int extent(int axis, int least, int greatest) {
    return integer(least, greatest, Argument.of(Source.EXTENT, axis));
  }

  /** Where the box starts on an axis, as {@code I64}. */
  public int low(int axis) {
    return scalar(LaneType.I64, 0, 0, Argument.of(Source.LOW, axis));
  }

  /** The length of a buffer of the plan that is gathered from. */
  public int length(int buffer, long length) {
    Integer known = lengths.get(buffer);
    if (known == null) {
      known =
          scalar(
              length <= Integer.MAX_VALUE ? LaneType.I32 : LaneType.I64,
              SAMPLE_SOURCE,
              Kernel.SAMPLE_LENGTH,
              Argument.fixed(length));
      lengths.put(buffer, known);
    }
    return known;
  }

  /** Adds a check of the node in {@code slot}, and returns its number. */
  public int check(int slot, int outermostLoop) {
    report = buffer(Step.Call.REPORT, ElementType.I64);
    loop = outermostLoop;
    checks.add(slot);
    return checks.size() - 1;
  }

  int report() {
    return report;
  }

  /** Starts the kernel, and returns its scalars. */
  List<Value> declare(KernelBuilder builder) {
    for (LaneType type : bufferTypes) {
      builder.buffer(type);
    }
    List<Value> values = new ArrayList<>();
    for (Kernel.Parameter parameter : parameters) {
      Value passed = builder.parameter(parameter.type(), parameter.least(), parameter.greatest());
      values.add(constants.get(values.size()) ? builder.integer(parameter.least()) : passed);
    }
    return values;
  }

  /** The kernel that has been linked for this key, if any. */
  public @Nullable Launcher known(Linker linker) {
    return linker.known().find(key);
  }

  public Launcher link(Linker linker, Kernel kernel) {
    return linker.known().keep(key, linker.link().apply(kernel));
  }

  Step.Call call(Launcher kernel, @Nullable Box cell) {
    return new Step.Call(
        kernel, cell, toArray(buffers), arguments.toArray(new Argument[0]), toArray(checks), loop);
  }

  public static int[] toArray(List<Integer> list) {
    int[] array = new int[list.size()];
    for (int i = 0; i < array.length; i++) {
      array[i] = list.get(i);
    }
    return array;
  }
}
