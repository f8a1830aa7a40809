package dev.tvec.llo.schedule;

import dev.tvec.hlo.Fusion;
import dev.tvec.hlo.Stage;
import dev.tvec.ir.Detail;
import dev.tvec.ir.Dims;
import dev.tvec.ir.Interrupts;
import dev.tvec.ir.Kind;
import dev.tvec.ir.Operation;
import dev.tvec.ir.Scope;
import dev.tvec.ir.Term;
import dev.tvec.ir.Walk;
import dev.tvec.llo.Phase;
import dev.tvec.llo.address.Access;
import dev.tvec.llo.address.Grid;
import dev.tvec.llo.body.Region;
import dev.tvec.llo.body.Stream;
import dev.tvec.llo.body.Stream.Role;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A phase with the lengths of one geometry. It holds nothing of a user's. */
public final class Bound {
  /** What a loop's unknown number of rounds is taken to multiply the work by. */
  public static final int ROUNDS = 64;

  /**
   * A gather from more elements than this waits for memory, about as long as {@link #MISS}
   * instructions take.
   */
  private static final long CACHED = 1 << 17;

  private static final int MISS = 32;

  /**
   * A product with this many elements on its left or in its result goes by blocks of rows, where
   * others can join it.
   */
  private static final long TALL_PRODUCT = 1 << 22;

  /** Each such block packs the right operand again, which this many rows repay. */
  static final int PRODUCT_ROWS = 192;

  public final Fusion fusion;
  public final Phase phase;
  public final Dims domain;
  public final List<Stream> streams;

  /** It has no accesses if the domain is empty. */
  public final Grid grid;

  /** The scope of its collectives, with this geometry's count of keys; null if it has none. */
  public final @Nullable Scope scope;

  /** Present if it multiplies matrices. */
  public final @Nullable Factors factors;

  /** Their inner length, or else 0. */
  private final long inner;

  /** That of the buffer beneath the left one. */
  private final long leftLength;

  /** Its operation, if it answers questions of order. */
  final Operation.@Nullable Order order;

  /** Roughly the instructions for each position. */
  final long cost;

  /** All that it reads or writes. */
  public final Set<Integer> buffers = new LinkedHashSet<>();

  /** By slot. */
  private final Map<Integer, Operation.SegmentShift> shifts = new HashMap<>();

  Bound(Fusion fusion, Phase phase, Walk walk) {
    Interrupts.poll();
    this.fusion = fusion;
    this.phase = phase;
    this.domain = walk.form(phase.stage().domain().slot()).dims();
    this.streams = phase.region().streams();
    this.scope =
        !consumers().isEmpty()
                && walk.form(consumers().getFirst().slot()).operation()
                    instanceof Operation.Collective collective
            ? collective.scope()
            : null;
    Access[] accesses = new Access[isEmpty() ? 0 : streams.size()];
    for (int s = 0; s < accesses.length; s++) {
      accesses[s] = Coordinates.of(streams.get(s), domain, walk);
    }
    this.grid =
        new Grid(
            isEmpty() ? Dims.SCALAR : domain,
            accesses,
            scope instanceof Scope.Axis along
                ? along.axis()
                : scope instanceof Scope.KeyedRows
                    ? 0
                    : kind() == Kind.MATMUL ? domain.rank() - 1 : Grid.NO_AXIS);
    this.factors = kind() == Kind.MATMUL ? Factors.of(fusion, consumers().getFirst(), walk) : null;
    this.inner = factors == null ? 0 : factors.inner();
    this.leftLength =
        factors == null
            ? 0
            : walk.form(fusion.viewsOf(consumers().getFirst(), 0).getLast().slot()).dims().length();
    this.order =
        kind() == Kind.ORDER
            ? (Operation.Order) walk.form(consumers().getFirst().slot()).operation()
            : null;
    long misses = 0;
    for (Term term : phase.stage().fused()) {
      boolean jumps = term.kind() == Kind.GATHER && !term.has(Detail.Flag.RUNS);
      misses += jumps && walk.form(term.operand(0)).dims().length() > CACHED ? MISS : 0;
    }
    this.cost =
        (phase.region().work() + 2L * consumers().size() + misses + inner / 2)
            * (loops() ? ROUNDS : 1);
    buffers.addAll(phase.written());
    buffers.addAll(phase.readWhole());
    for (Stream stream : streams) {
      if (stream.role() == Role.INPUT) {
        buffers.add(stream.buffer());
      } else if (stream.role() == Role.SEGMENTED
          && walk.form(stream.term().slot()).operation() instanceof Operation.SegmentShift shift) {
        shifts.put(stream.term().slot(), shift);
      }
    }
  }

  boolean isEmpty() {
    return domain.length() == 0;
  }

  /**
   * Whether it is a matrix product that had better not store its left operand or its result whole.
   */
  boolean isTallProduct() {
    return factors != null
        && factors.left().isPlain()
        && grid.lengths[0] == factors.left().rows().count()
        && grid.lengths[0] * inner == leftLength
        && grid.lengths.length == 2
        && grid.pinned == 1
        && operandBuffer(0) != operandBuffer(1)
        && grid.lengths[0] >= 16 * PRODUCT_ROWS
        && grid.lengths[0] * Math.max(inner, grid.lengths[1]) >= TALL_PRODUCT;
  }

  /** How a product reads its left operand, on a grid of its rows and its inner index. */
  Access leftAccess() {
    return Access.affine(new long[] {grid.lengths[0], inner}, new long[] {inner, 1});
  }

  /** Whether each row of its grid writes just that row of a buffer, and all of it. */
  boolean writesRowsOf(Stage.Output output, long length) {
    if (output.part() == Stage.Output.WHOLE) {
      return true;
    }
    int parts = 0;
    for (Stream stream : streams) {
      if (stream.role() == Role.OUTPUT
          && stream.buffer() == output.buffer()
          && accessOf(stream).stride(0) * grid.lengths[0] == length) {
        parts++;
      }
    }
    return output.within() == null
        && output.whole().kind() == Kind.CONCAT
        && parts == output.whole().arity();
  }

  /** Whether it stores a part of a concatenation or of an update. */
  boolean writesParts() {
    for (Stage.Output output : phase.stage().outputs()) {
      if (output.part() != Stage.Output.WHOLE) {
        return true;
      }
    }
    return false;
  }

  public boolean loops() {
    return phase.region().depth() > 0;
  }

  public Kind kind() {
    return phase.stage().kind();
  }

  public List<Term> consumers() {
    return phase.stage().consumers();
  }

  /** Whether it folds all positions, or along an axis. */
  boolean isDense() {
    return scope instanceof Scope.All || scope instanceof Scope.Axis;
  }

  /** Whether a scan along its axis has the lanes along that axis too, which decides its order. */
  public boolean scansAlongRows() {
    return grid.lengths[grid.pinned] >= Scope.Axis.SHORTEST_SPLIT
        && Grid.rowMajor(grid.lengths, Grid.NO_AXIS)[grid.pinned] < LoopOrder.VECTOR;
  }

  public Access accessOf(Stream stream) {
    return grid.accesses[stream.index()];
  }

  /** The buffer of an operand of the first consumer. */
  public int operandBuffer(int index) {
    return fusion.sourceOf(consumers().getFirst(), index);
  }

  /** The offsets of a segmented consumer, or the keys of its rows. */
  public int offsetsBuffer() {
    return operandBuffer(consumers().getFirst().arity() - 1);
  }

  /** The offsets within whose segments one of its terms reads its source, or -1. */
  public int offsetsOf(Term term) {
    return term.isWithinSegments() ? fusion.sourceOf(term, term.arity() - 1) : -1;
  }

  /** What a stream that follows segments shifts by; null for a distribution. */
  public Operation.@Nullable SegmentShift shiftOf(Stream stream) {
    return shifts.get(stream.term().slot());
  }

  /** The buffer of a component of its consumers' results, or else of an output. */
  public int result(int component) {
    return phase.written().get(component);
  }

  public double work() {
    return (double) domain.length() * cost;
  }

  /** The buffer that it copies, element for element, if it does nothing else; otherwise -1. */
  int copiedBuffer() {
    Region region = phase.region();
    boolean copies =
        streams.size() == 2
            && region.moves().size() == 1
            && !isEmpty()
            && consumers().isEmpty()
            && grid.accesses[0].isIdentity()
            && grid.accesses[1].isIdentity();
    return copies ? region.moves().getFirst().from().buffer() : -1;
  }
}
