package dev.tvec.llo.schedule;

import dev.tvec.hlo.Stage;
import dev.tvec.ir.Kind;
import dev.tvec.ir.Scope;
import dev.tvec.llo.address.Access;
import dev.tvec.llo.body.Stream;
import dev.tvec.llo.body.Stream.Role;
import dev.tvec.llo.nest.Fold;
import dev.tvec.llo.nest.RowScan;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A group whose blocks are ranges of its stages' first axes. Where a stage reads neighbouring rows,
 * those before it compute that halo twice.
 *
 * <p>A chain grows from its last stage to its first, so each new stage knows which rows are wanted.
 */
final class RowChain implements Group {
  /** A window of this many elements stays in the first- or second-level cache. */
  static final long WINDOW = 1 << 14;

  /** One this large leaves the second-level cache, and then a longer chain gains nothing. */
  private static final long LARGE_WINDOW = 1 << 17;

  /** Even this beats a full-size temporary, so a few wide rows are allowed it. */
  private static final long LARGEST_WINDOW = 1 << 20;

  private static final int FEW_ROWS = 4;

  /** A block is this many times longer than the rows that it recomputes. */
  static final int ROWS_PER_HALO = 6;

  /**
   * The totals of a longer reduction, one for each block, would be a large temporary themselves.
   */
  private static final long LONGEST_TOTAL = 1L << 32;

  /**
   * A stage in a chain. The block of units {@code [a, b)} has its rows from {@code a * scale -
   * before} below {@code b * scale + after}.
   *
   * @param flat whether each position counts as a row, whatever its grid
   * @param cyclic whether its rows go on past each end with those of the other, for a shift that
   *     wraps
   */
  record Member(
      Bound bound, boolean flat, long rows, long scale, long before, long after, boolean cyclic) {
    Member times(long factor) {
      return new Member(bound, flat, rows, scale * factor, before, after, cyclic);
    }
  }

  /**
   * What the members ask of a block.
   *
   * @param widest the most elements that one unit takes of a buffer
   * @param fewest the fewest units that keep the halos cheap
   * @param thickest the most rows of a halo
   * @param carries whether a block must be exactly one unit, which passes a carry to the next
   */
  private record Limits(long widest, long fewest, long thickest, boolean carries) {}

  /** The last stage first. */
  final List<Member> members = new ArrayList<>();

  private final Set<Integer> written = new HashSet<>();
  private double work;

  private final long[] lengths;
  private final int threads;

  /** For each buffer, the numbers of the members that stream it. */
  private final Map<Integer, List<Integer>> readers = new HashMap<>();

  private final Set<Integer> readWhole = new HashSet<>();
  private Limits limits = new Limits(1, 1, 0, false);

  /** {@code lengths} has those of all buffers. */
  RowChain(Bound last, long[] lengths, int threads) {
    this.lengths = lengths;
    this.threads = threads;
    Member member =
        new Member(
            last,
            false,
            last.grid.lengths[0],
            carries(last) || isTotal(last) ? RowScan.LEAF : 1,
            0,
            0,
            false);
    limits = with(limits, member, member);
    add(member);
  }

  /** Whether a block of it needs what the block before it reached. */
  static boolean carries(Bound bound) {
    return bound.kind() == Kind.SCAN
        && !bound.isEmpty()
        && bound.isDense()
        && bound.grid.lengths.length == 1
        && bound.scansAlongRows();
  }

  /** Whether it reduces a flat vector, and so has its result only after the last block. */
  static boolean isTotal(Bound bound) {
    long length = bound.domain.length();
    return bound.kind() == Kind.REDUCE
        && bound.isDense()
        && bound.grid.lengths.length == 1
        && length >= Scope.Axis.SHORTEST_SPLIT
        && length <= LONGEST_TOTAL;
  }

  /** Whether a range of its first axis gives that range of its results. */
  private static boolean splits(Bound bound) {
    long[] grid = bound.grid.lengths;
    int axis = bound.grid.pinned;
    boolean byRows =
        bound.isDense()
            && axis > 0
            && (bound.kind() == Kind.SCAN
                || grid[axis] <= LowerReduce.MOST_CHAINED_LEAVES * Fold.LEAF);
    return grid[0] > 1
        && (bound.consumers().isEmpty() || byRows || carries(bound) || bound.isTallProduct());
  }

  /** Whether what it writes grows row by row, so that a window can hold it. */
  private boolean writesRows(Bound bound) {
    boolean whole = splits(bound);
    for (Stage.Output output : bound.phase.stage().outputs()) {
      whole = whole && bound.writesRowsOf(output, lengths[output.buffer()]);
    }
    return whole;
  }

  boolean carries() {
    return limits.carries();
  }

  @Override
  public List<Bound> stages() {
    List<Bound> stages = new ArrayList<>();
    for (Member member : members) {
      stages.add(member.bound());
    }
    return stages.reversed();
  }

  @Override
  public Bound last() {
    return members.getFirst().bound();
  }

  @Override
  public Set<Integer> written() {
    return written;
  }

  @Override
  public double work() {
    return work;
  }

  /** The last stage has such a buffer only in a component of a record that nothing reads. */
  @Override
  public boolean fitsWindow(int buffer) {
    return !last().phase.written().contains(buffer) || carries(last());
  }

  @Override
  public String describe() {
    return members.size() > 1
        ? "in "
            + Math.ceilDiv(units(), unitsPerBlock())
            + " blocks; what only its own passes read stays in cache"
        : "";
  }

  long units() {
    return Math.ceilDiv(members.getFirst().rows(), members.getFirst().scale());
  }

  long unitsPerBlock() {
    long balanced = units() / Sharing.dearBlocks(work, threads);
    return carries()
        ? 1
        : Math.max(
            limits.fewest(), Long.highestOneBit(Math.min(balanced, WINDOW / limits.widest())));
  }

  /** The fewest units of the last block, so that no other reaches past the end. */
  long shortestBlock() {
    return carries() ? 1 : Math.min(Math.max(LoopOrder.JAM, limits.thickest()), unitsPerBlock());
  }

  /** About the most elements that a block of whole rows takes of one buffer. */
  long windowLength() {
    return unitsPerBlock() * limits.widest();
  }

  private void add(Member member) {
    for (Stream stream : member.bound().streams) {
      if (stream.role() == Role.INPUT) {
        List<Integer> numbers = readers.get(stream.buffer());
        if (numbers == null) {
          numbers = new ArrayList<>();
          readers.put(stream.buffer(), numbers);
        }
        if (numbers.isEmpty() || numbers.getLast() != members.size()) {
          numbers.add(members.size());
        }
      }
    }
    if (member.bound().isTallProduct()) {
      readers
          .computeIfAbsent(member.bound().operandBuffer(0), _ -> new ArrayList<>())
          .add(members.size());
      readWhole.add(member.bound().operandBuffer(1));
    } else {
      readWhole.addAll(member.bound().phase.readWhole());
    }
    written.addAll(member.bound().phase.written());
    work += member.bound().work();
    members.add(member);
  }

  /** A stream of a member that reads a buffer of the stage that is joining. */
  private record Read(Member reader, Access access, long length) {}

  /**
   * Puts a stage first, if the members read only rows near their own, and blocks suit the caches.
   */
  boolean tryToPrepend(Bound bound) {
    List<Read> reads = readsOf(bound);
    if (reads.isEmpty() || !writesRows(bound) || !(splits(last()) || isTotal(last()))) {
      return false;
    }
    // How far one unit goes in the first of the buffers, and how far a step of the stage must.
    Read first = reads.getFirst();
    long advance = first.access().stride(0) * first.reader().scale();
    long rows = bound.grid.lengths[0];
    long step = first.length() / rows * (carries(bound) ? RowScan.LEAF : 1);
    if (advance <= 0 || advance > LARGEST_WINDOW || first.length() / rows > LARGEST_WINDOW) {
      return false;
    }
    boolean flat =
        advance % step != 0 && step > WINDOW && bound.consumers().isEmpty() && !bound.writesParts();
    long factor = flat ? 1 : step / greatestCommonDivisor(step, advance);
    rows = flat ? bound.domain.length() : rows;
    Member member =
        member(bound, flat, rows, advance * factor / (first.length() / rows), reads, factor);
    Member last = members.getFirst().times(factor);
    long units = Math.ceilDiv(last.rows(), last.scale());
    if (member == null
        || (factor > 1 && carries())
        || (carries(bound) && !hasOneLeafPerUnit(member, units))) {
      return false;
    }
    Limits grown = factor == 1 ? limits : new Limits(1, 1, 0, false);
    for (int i = 0; factor > 1 && i < members.size(); i++) {
      grown = with(grown, members.get(i).times(factor), last);
    }
    grown = with(grown, member, last);
    if (!allows(grown, units, work + bound.work())) {
      return false;
    }
    for (int i = 0; factor > 1 && i < members.size(); i++) {
      members.set(i, members.get(i).times(factor));
    }
    limits = grown;
    add(member);
    return true;
  }

  /** A block takes its turn to pass a carry just once, so even the last must have no more. */
  private static boolean hasOneLeafPerUnit(Member member, long units) {
    return member.scale() == RowScan.LEAF
        && member.before() + member.after() == 0
        && member.rows() <= units * RowScan.LEAF;
  }

  /**
   * None if a member needs all of one of the stage's buffers, or does not go by its grid's rows.
   */
  private List<Read> readsOf(Bound bound) {
    List<Read> reads = new ArrayList<>();
    for (int buffer : bound.phase.written()) {
      if (readWhole.contains(buffer) || written.contains(buffer)) {
        return List.of();
      }
      for (int number : readers.getOrDefault(buffer, List.of())) {
        Member reader = members.get(number);
        if (reader.flat() || reader.bound().isEmpty()) {
          return List.of();
        }
        if (reader.bound().isTallProduct()) {
          reads.add(new Read(reader, reader.bound().leftAccess(), lengths[buffer]));
        }
        for (Stream stream : reader.bound().streams) {
          if (stream.role() == Role.INPUT && stream.buffer() == buffer) {
            reads.add(new Read(reader, reader.bound().accessOf(stream), lengths[buffer]));
          }
        }
      }
    }
    return reads;
  }

  /** The stage with the halo that its readers need; null if one of them goes at another pace. */
  private static @Nullable Member member(
      Bound bound, boolean flat, long rows, long scale, List<Read> reads, long factor) {
    long before = 0;
    long after = 0;
    boolean cyclic = false;
    boolean mayCycle = !flat && !carries(bound);
    for (Read read : reads) {
      Member reader = read.reader();
      mayCycle &= reader.rows() == rows && reader.scale() * factor == scale;
    }
    for (Read read : reads) {
      Member reader = read.reader();
      // A buffer that fits one window is better computed whole than with its ends twice.
      Access unwrapped =
          mayCycle && (read.length() > WINDOW || reader.cyclic())
              ? read.access().unwrapped(read.length())
              : null;
      Access access = unwrapped == null ? read.access() : unwrapped;
      cyclic |= reader.cyclic() || unwrapped != null;
      long rowLength = read.length() / rows;
      long pace = scale * rowLength / (reader.scale() * factor);
      if (pace * reader.scale() * factor != scale * rowLength) {
        return null;
      }
      before =
          Math.max(before, Math.ceilDiv(reader.before() * pace - access.least(1, pace), rowLength));
      after =
          Math.max(
              after,
              Math.floorDiv((reader.after() - 1) * pace - access.least(-1, pace), rowLength) + 1);
    }
    if (!cyclic) {
      return new Member(bound, flat, rows, scale, before, after, false);
    }
    // The rows past an end are a box of their own, and rows may share a loop in any box.
    return mayCycle
        ? new Member(bound, false, rows, scale, thickened(before), thickened(after), true)
        : null;
  }

  private static long thickened(long halo) {
    return halo == 0 ? 0 : Math.max(halo, LoopOrder.JAM);
  }

  private Limits with(Limits others, Member member, Member last) {
    long widest = others.widest();
    for (int buffer : member.bound().phase.written()) {
      widest =
          Math.max(
              widest, Math.min(lengths[buffer] / member.rows(), LARGEST_WINDOW) * member.scale());
    }
    // The last block also takes the rows that the chain's last stage does not have.
    long left = member.rows() - Math.ceilDiv(last.rows(), last.scale()) * member.scale();
    long halo = member.before() + Math.max(member.after(), left);
    long fewest =
        Math.ceilDiv(
            Math.max(
                ROWS_PER_HALO * halo,
                member.bound().isTallProduct() ? Bound.PRODUCT_ROWS : LoopOrder.JAM),
            member.scale());
    return new Limits(
        widest,
        Math.max(others.fewest(), fewest),
        Math.max(others.thickest(), halo),
        others.carries() || carries(member.bound()));
  }

  private boolean allows(Limits wanted, long units, double allWork) {
    long window = wanted.thickest() <= FEW_ROWS ? LARGEST_WINDOW : LARGE_WINDOW;
    if (wanted.carries()) {
      return wanted.thickest() <= RowScan.LEAF / ROWS_PER_HALO && wanted.widest() <= LARGE_WINDOW;
    }
    long blocks = Math.ceilDiv(Sharing.dearBlocks(allWork, threads), 2);
    return Math.min(wanted.fewest(), units) <= window / wanted.widest()
        && (blocks == 1 || wanted.fewest() <= units / blocks);
  }

  private static long greatestCommonDivisor(long left, long right) {
    return right == 0 ? left : greatestCommonDivisor(right, left % right);
  }
}
