package dev.tvec.llo.nest;

import dev.tvec.llo.address.Access;
import dev.tvec.llo.address.Cell;
import dev.tvec.llo.address.Grid;
import dev.tvec.llo.address.Polyline;
import dev.tvec.llo.call.Address;
import dev.tvec.llo.call.Argument;
import dev.tvec.llo.call.Argument.Source;
import dev.tvec.llo.call.Step;
import dev.tvec.mm.ElementType;
import dev.tvec.spi.Kernel;
import dev.tvec.spi.LaneType;
import dev.tvec.vip.Launcher;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * The loops of one call over a cell, and how each operand is addressed in them. It holds numbers of
 * parameters and small constants, never lengths, and notes all of them in the call's key.
 */
public final class Nest {
  /** Where a task keeps its constant arrays. */
  public interface Tables {
    /** The number that the task has for these values. */
    int table(int[] values);
  }

  /**
   * The shape of a nest.
   *
   * @param outer the axes of the plain loops, outermost first
   * @param lanes the axis of the lanes, or {@link Grid#NO_AXIS}
   * @param count the extent of the lanes if it is a constant, or else 0
   * @param copies how many rows of the last outer axis share each loop over lanes
   * @param folded an axis whose loop the sink writes itself, or {@link Grid#NO_AXIS}
   * @param foldedCount its extent if that is a constant, or else 0
   * @param sample the most lanes in a sample call
   * @param sampleRows the most rows of the last outer loop there, beyond the first
   */
  public record Loops(
      int[] outer,
      int lanes,
      int count,
      int copies,
      int folded,
      int foldedCount,
      int sample,
      int sampleRows) {
    public Loops(int[] outer, int lanes, int count) {
      this(
          outer,
          lanes,
          count,
          1,
          Grid.NO_AXIS,
          0,
          Math.max(SHORTEST_SAMPLE, SAMPLE >> Math.max(0, outer.length - 1)),
          count > 1 ? SHORT_ROWS_SAMPLE : 1);
    }

    public Loops jammed(int rows) {
      return new Loops(outer, lanes, count, rows, folded, foldedCount, sample, sampleRows);
    }

    public Loops folding(int axis, int constant) {
      return new Loops(outer, lanes, count, copies, axis, constant, sample / 4, sampleRows);
    }

    public Loops sampling(int most) {
      return new Loops(outer, lanes, count, copies, folded, foldedCount, most, sampleRows);
    }

    public Loops sampleRows(int most) {
      return new Loops(outer, lanes, count, copies, folded, foldedCount, sample, most);
    }
  }

  /**
   * The address of one operand in one of the rows that share a loop.
   *
   * @param offset the scalar with the address of the box's corner
   * @param distance a constant to add
   * @param strides for each axis, a scalar, or {@link #ZERO} or {@link #UNIT}
   * @param corrections for each axis, where its row of the table starts, or {@link #ZERO}
   */
  record Tap(
      int buffer, LaneType type, int offset, int distance, int[] strides, int[] corrections) {
    boolean isSameAs(Tap other) {
      return buffer == other.buffer
          && offset == other.offset
          && distance == other.distance
          && Arrays.equals(strides, other.strides)
          && Arrays.equals(corrections, other.corrections);
    }
  }

  private record Stride(int axis, LaneType type, long value, int scalar) {}

  private record Offset(Address address, LaneType type, int scalar) {}

  static final int ZERO = -1;
  static final int UNIT = -2;

  /** The offset of an address that is 0 at every position, borders apart. */
  static final int NOWHERE = -1;

  /** In place of a row's number among those that share a loop. */
  private static final int ALONE = -1;

  private static final int SAMPLE = 1024;
  private static final int SHORTEST_SAMPLE = 80;
  private static final int SHORT_ROWS_SAMPLE = 64;

  /** The positions of a folded axis in a sample call: enough for two groups of each total. */
  private static final int FOLDED_SAMPLE = 40;

  /** Distances become part of the kernel, which pays only where it would run out of registers. */
  private static final int FEWEST_FOLLOWERS = 4;

  /**
   * The rows that are read from memory side by side. Prefetchers follow only so many streams, and
   * only if each has a load of its own, not a round of a loop.
   */
  public static final int ROWS_TOGETHER = 8;

  /** The longest distance, stride or count that is written into a kernel. */
  public static final int LONGEST_CONSTANT = 32;

  final CallSignature signature;
  final Loops loops;

  /**
   * For each operand, one for each row that shares a loop; then, if their edges need it, one for
   * any row.
   */
  final Tap[][] taps;

  /** For each axis, the scalars of its extent and of how far the box reaches into its borders. */
  final int[] extents;

  final int[] heads;
  final int[] tails;

  /** The widths of the borders. Rows that share a loop meet the far one sooner. */
  final int[] head;

  final int[] tail;
  int table = -1;

  private final Cell cell;
  private final int forms;
  private final int widest;
  private final List<int[]> rows = new ArrayList<>();
  private int tableLength;
  private final List<Stride> strides = new ArrayList<>();
  private final List<Offset> offsets = new ArrayList<>();

  public Nest(
      CallSignature signature, Cell cell, Loops loops, List<Operand> operands, Tables tables) {
    this.signature = signature;
    this.cell = cell;
    this.loops = loops;
    int rank = cell.lengths().length;
    this.extents = new int[rank];
    this.heads = new int[rank];
    this.tails = new int[rank];
    this.head = cell.head();
    this.tail = cell.tail().clone();
    this.forms =
        loops.copies() > 1 && cell.hasBorder(loops.lanes()) ? loops.copies() + 1 : loops.copies();
    this.widest = widestStride(operands, loops.lanes());
    this.taps = new Tap[operands.size()][forms];
    declareAxes();
    declareTaps(operands);
    if (tableLength > 0) {
      int[] all = new int[tableLength];
      int at = 0;
      for (int[] row : rows) {
        System.arraycopy(row, 0, all, at, row.length);
        at += row.length;
      }
      table = signature.buffer(tables.table(all), ElementType.I32);
    }
  }

  /**
   * The longest stride along an axis of an operand in memory, among those that may be constants.
   */
  public static int widestStride(List<Operand> operands, int axis) {
    long widest = 1;
    for (Operand operand : operands) {
      if (operand.buffer() != Address.NONE && operand.stride(axis) <= LONGEST_CONSTANT) {
        widest = Math.max(widest, operand.stride(axis));
      }
    }
    return (int) widest;
  }

  int jammedAxis() {
    return loops.copies() > 1 ? rowAxis() : Grid.NO_AXIS;
  }

  private int rowAxis() {
    return loops.outer().length > 0 ? loops.outer()[loops.outer().length - 1] : Grid.NO_AXIS;
  }

  private void declareAxes() {
    signature.note(extents.length);
    signature.note(loops.outer().length);
    signature.note(loops.lanes());
    signature.note(loops.count());
    signature.note(loops.copies());
    signature.note(loops.folded());
    signature.note(loops.foldedCount());
    Arrays.fill(extents, -1);
    for (int axis : loops.outer()) {
      int copies = axis == jammedAxis() ? loops.copies() : 1;
      declareAxis(axis, copies, copies + (axis == rowAxis() ? loops.sampleRows() : 1));
    }
    if (loops.folded() != Grid.NO_AXIS) {
      declareAxis(loops.folded(), 1, FOLDED_SAMPLE);
    }
    if (loops.lanes() != Grid.NO_AXIS) {
      declareAxis(
          loops.lanes(),
          1,
          widest > 1
              ? Math.min(loops.sample(), Kernel.SAMPLE_LENGTH / 2 / widest)
              : loops.sample());
    }
  }

  private void declareAxis(int axis, int least, int greatest) {
    signature.note(axis);
    extents[axis] = signature.extent(axis, least, greatest);
    tail[axis] += cell.hasBorder(axis) ? least - 1 : 0;
    signature.note((long) head[axis] << Integer.SIZE | tail[axis]);
    if (cell.hasBorder(axis)) {
      heads[axis] =
          signature.integer(0, head[axis], new Argument(Source.HEAD, axis, head[axis], null));
      tails[axis] =
          signature.integer(
              0,
              tail[axis],
              new Argument(Source.TAIL, axis, cell.lengths()[axis] - tail[axis], null));
    }
  }

  private void declareTaps(List<Operand> operands) {
    Address[] addresses = new Address[operands.size() * forms];
    int[][] corrections = new int[addresses.length][];
    for (int i = 0; i < addresses.length; i++) {
      Operand operand = operands.get(i / forms);
      Address first = operand.addressIn(cell);
      boolean shares = loops.copies() > 1 && i % forms < loops.copies();
      long ahead = shares ? i % forms * first.strides()[jammedAxis()] : 0;
      addresses[i] =
          new Address(first.window(), first.base() + ahead, first.strides(), first.leaves());
      corrections[i] = corrections(operand.access(), first.strides(), shares ? i % forms : ALONE);
    }
    int[] leaders = leaders(operands, addresses, corrections);
    for (int i = 0; i < addresses.length; i++) {
      Address leader = addresses[leaders[i]];
      taps[i / forms][i % forms] =
          tap(
              operands.get(i / forms),
              leader,
              (int) (addresses[i].base() - leader.base()),
              corrections[i]);
    }
  }

  /** For each address, the one a little before it in the same row, as a stencil's taps are. */
  private int[] leaders(List<Operand> operands, Address[] addresses, int[][] corrections) {
    int[] leaders = new int[addresses.length];
    int followers = 0;
    for (int i = 0; i < leaders.length; i++) {
      leaders[i] = i;
      int buffer = operands.get(i / forms).buffer();
      for (int k = 0;
          k < leaders.length && buffer != Address.NONE && operands.size() > FEWEST_FOLLOWERS;
          k++) {
        if (addresses[k].base() < addresses[leaders[i]].base()
            && addresses[i].base() - addresses[k].base() <= LONGEST_CONSTANT
            && operands.get(k / forms).buffer() == buffer
            && Arrays.equals(addresses[i].strides(), addresses[k].strides())
            && sharesRows(corrections[i], corrections[k])) {
          leaders[i] = k;
        }
      }
      followers += leaders[i] == i ? 0 : 1;
    }
    for (int i = 0; followers < FEWEST_FOLLOWERS && i < leaders.length; i++) {
      leaders[i] = i;
    }
    return leaders;
  }

  private boolean sharesRows(int[] one, int[] other) {
    boolean shares = true;
    for (int axis = 0; axis < one.length; axis++) {
      shares &= axis == loops.lanes() || one[axis] == other[axis];
    }
    return shares;
  }

  private Tap tap(Operand operand, Address leader, int distance, int[] corrections) {
    boolean memory = operand.buffer() != Address.NONE;
    LaneType type = !memory && operand.type() == ElementType.I64 ? LaneType.I64 : LaneType.I32;
    int[] steps = new int[extents.length];
    boolean moves = leader.base() != 0;
    for (int axis = 0; axis < steps.length; axis++) {
      long stride = axis < leader.strides().length ? leader.strides()[axis] : 0;
      moves |= stride != 0;
      steps[axis] =
          extents[axis] < 0 || stride == 0
              ? ZERO
              : stride == 1 && axis == loops.lanes() ? UNIT : stride(axis, type, stride);
      signature.note((long) steps[axis] << Integer.SIZE ^ corrections[axis]);
    }
    int buffer = memory ? signature.buffer(operand.buffer(), operand.type()) : Address.NONE;
    // Only the flags of a shift's edge are known for zero, since that spares a selection.
    int offset =
        !moves && !memory && operand.type() == ElementType.BOOL ? NOWHERE : offset(leader, type);
    signature.note((long) offset << Integer.SIZE | distance);
    return new Tap(buffer, type, offset, distance, steps, corrections);
  }

  /** Operands with one stride share its scalar, and so the product with the coordinate. */
  private int stride(int axis, LaneType type, long stride) {
    for (Stride known : strides) {
      if (known.axis() == axis && known.type() == type && known.value() == stride) {
        return known.scalar();
      }
    }
    int greatest =
        axis == loops.lanes()
            ? 1
            : axis == loops.folded() ? 16 : Math.max(1, 64 / loops.sampleRows());
    // The loop over short rows is the hot one, and C2 hoists range checks only for constant
    // strides.
    int longest =
        axis == loops.lanes()
            ? widest
            : loops.count() > 1 && axis == rowAxis() ? LONGEST_CONSTANT : 1;
    boolean constant = type == LaneType.I32 && stride > 0 && stride <= longest;
    int scalar =
        constant
            ? signature.constant((int) stride)
            : signature.scalar(type, greatest - greatest / 2, greatest, Argument.fixed(stride));
    strides.add(new Stride(axis, type, stride, scalar));
    return scalar;
  }

  private int offset(Address address, LaneType type) {
    for (Offset known : offsets) {
      if (known.type() == type && known.address().isSameAs(address)) {
        return known.scalar();
      }
    }
    offsets.add(new Offset(address, type, signature.scalar(type, 0, 63, Argument.of(address))));
    return offsets.getLast().scalar();
  }

  private int[] corrections(Access access, long[] slopes, int copy) {
    int[] starts = new int[extents.length];
    Arrays.fill(starts, ZERO);
    for (int axis = 0; axis < slopes.length; axis++) {
      if (cell.hasBorder(axis) && access.breaks(axis)) {
        starts[axis] =
            rowOf(access.axes()[axis], axis, slopes[axis], axis == jammedAxis() ? copy : ALONE);
      }
    }
    return starts;
  }

  /**
   * The row that says how far a line strays from its interior: at the head, inside, at the tail.
   */
  private int rowOf(Polyline line, int axis, long slope, int copy) {
    int ahead = Math.max(copy, 0);
    int[] row = new int[head[axis] + 1 + tail[axis]];
    // A group never starts later, so rows that differ only there can share their loads.
    long last = line.length - (copy == ALONE ? 1 : loops.copies());
    long origin = line.at(head[axis]) - slope * head[axis];
    boolean strays = false;
    for (int i = 0; i < row.length; i++) {
      long at = i <= head[axis] ? i : line.length - (row.length - i);
      row[i] = at > last ? 0 : (int) (line.at(at + ahead) - origin - slope * (at + ahead));
      strays |= row[i] != 0;
    }
    int start = 0;
    for (int[] known : rows) {
      if (Arrays.equals(known, row)) {
        return start;
      }
      start += known.length;
    }
    if (strays) {
      rows.add(row);
      tableLength += row.length;
    }
    return strays ? start : ZERO;
  }

  /**
   * How many different addresses the first {@code count} operands have, in all the rows of a loop.
   */
  public int distinctTaps(int count) {
    List<Tap> distinct = new ArrayList<>();
    for (int operand = 0; operand < count; operand++) {
      for (Tap tap : Arrays.copyOf(taps[operand], loops.copies())) {
        boolean known = tap.buffer() == Address.NONE;
        for (int i = 0; i < distinct.size() && !known; i++) {
          known = distinct.get(i).isSameAs(tap);
        }
        if (!known) {
          distinct.add(tap);
        }
      }
    }
    return distinct.size();
  }

  /** Whether its table fits the buffers of a sample call. */
  public boolean fits() {
    return tableLength <= Kernel.SAMPLE_LENGTH;
  }

  /** The call whose kernel {@code sink} writes, unless an equal one has been written before. */
  public Step.Call call(CallSignature.Linker linker, Sink sink) {
    Launcher known = signature.known(linker);
    return signature.call(
        known != null ? known : signature.link(linker, NestWriter.write(this, sink)), cell.box());
  }
}
