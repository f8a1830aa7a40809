package dev.tvec.ir;

import dev.tvec.mm.ElementType;
import dev.tvec.mm.Storage;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a node computes from its operands. Every node is dense; nesting is an operand of the
 * collectives that respect it. Axes, bounds and element counts arrive checked: only the agreement
 * of operands' shapes is checked here, by {@link Shapes}.
 */
public sealed interface Operation {
  /** Elements in memory, row-major; {@code owned} if no user can change them. */
  record Stored(Storage storage, Dims dims, boolean owned) implements Operation {}

  /** One element, of rank 0. */
  record Constant(long bits) implements Operation {}

  /** 0 to {@code length - 1}, as {@code I32} or {@code I64}. */
  record Index(long length) implements Operation {}

  /** Operands: seed, draw number and round, each a rank-0 {@code I64}. */
  record Random(Distribution distribution, Dims dims) implements Operation {}

  /** A value whose early evaluation failed; whoever asks for it gets the exception. */
  record Failed(RuntimeException exception, Dims dims) implements Operation {}

  /** Its operand. A node becomes this when it turns out to equal another. */
  record Copy() implements Operation {}

  /** An element-wise operator. Its operands broadcast. */
  record Apply(Operator operator, Accuracy accuracy) implements Operation {}

  /**
   * Operands: an integer value, and a boolean of its shape. The value, and a fault that quotes it
   * at the lowest position where the boolean is true.
   */
  record Check(Fault fault) implements Operation {}

  /**
   * Operands: a flat source, and {@code I32} or {@code I64} indices of any shape. A bad index is
   * the fault, or gives zero if there is none. Offsets as a third operand promise that an index
   * matters only if it lies in the same segment as its own position.
   *
   * @param runs whether a run of consecutive indices is either valid or not wanted at all, so that
   *     it may be loaded in one piece
   * @param distinct whether it is known that no index repeats
   */
  record Gather(@Nullable Fault fault, boolean runs, boolean distinct) implements Operation {
    public Gather(@Nullable Fault fault) {
      this(fault, false, false);
    }
  }

  /**
   * Operands: a flat vector with at least one element for each segment, and valid {@code I64}
   * offsets. For each of {@code total} positions, the element of its segment.
   */
  record Distribute(long total) implements Operation {}

  /**
   * Operands: a flat vector, and valid {@code I64} offsets. {@code out[i] = in[i + offset]} within
   * each segment. Beyond its ends are zeros, or the elements at the ends if it {@code clamps}.
   */
  record SegmentShift(int offset, boolean clamps) implements Operation {
    /** Kernels add an offset to positions in 32 bits. */
    public static final int FARTHEST = 1 << 20;
  }

  /** Its one operand's elements at other positions: index arithmetic, never a copy. */
  sealed interface View extends Operation {}

  record Reshape(Dims dims) implements View {}

  record Broadcast(Dims dims) implements View {}

  /** Axis {@code i} of the result is axis {@code axes[i]} of the operand. */
  record Transpose(List<Integer> axes) implements View {}

  /** {@code out[i] = in[from + i * step]} along one axis; the step may be negative. */
  record Slice(int axis, long from, long count, long step) implements View {}

  /** {@code out[i] = in[i + offset]}, with one offset of any size for each axis. */
  record Shift(Edge edge, List<Long> offsets) implements View {}

  /** Its operand with more positions at both ends of an axis, which is not empty. */
  record Pad(Edge edge, int axis, long before, long after) implements View {}

  /**
   * {@code out[i, w] = in[i * step + w]}, with {@code i} on that axis and {@code w} on a new last
   * one.
   */
  record Windows(int axis, long count, long width, long step) implements View {}

  /** What a {@link Shift} or a {@link Pad} finds outside its operand. */
  enum Edge {
    ZERO,
    CLAMP,
    WRAP,
    MIRROR
  }

  /** Its operands, one after another. */
  record Concat(int axis) implements Operation {}

  /** Operands: a base, and a part with exactly the shape of that slice of it. */
  record Replace(Slice slice) implements Operation {}

  /**
   * A reduction or scan. Operands: {@code combiner.width()} values of one shape; as many rank-0
   * identities; the combiner's captured values; and, where the scope has one, its operand. It is a
   * tuple if it is wider than 1.
   */
  sealed interface Collective extends Operation {
    CombinerCode combiner();

    Scope scope();

    /** The same in another scope. */
    default Collective within(Scope other) {
      return this instanceof Scan scan
          ? new Scan(combiner(), other, scan.exclusive())
          : new Reduce(combiner(), other);
    }
  }

  record Reduce(CombinerCode combiner, Scope scope) implements Collective {}

  /** Never with {@link Scope.All}: a flat vector scans along axis 0. */
  record Scan(CombinerCode combiner, Scope scope, boolean exclusive) implements Collective {}

  /** Operands: flat values, and flat booleans of which exactly {@code count} are true. */
  record Pack(long count) implements Operation {}

  /**
   * Operands: values, {@code I32} or {@code I64} indices of their shape, and a flat base. A bad
   * index is skipped, so check them.
   *
   * @param distinct as for a {@link Gather}
   * @param runs whether they are also consecutive along the last axis, and each such run is wholly
   *     valid or not wanted
   */
  record Scatter(boolean distinct, boolean runs) implements Operation {
    public Scatter() {
      this(false, false);
    }
  }

  /**
   * Sorts along the last axis; or, given valid {@code I64} offsets as a second operand, each
   * segment of a flat vector. With {@code positions}, the stable {@code I64} permutation instead.
   */
  record Sort(boolean positions) implements Operation {}

  /**
   * Answers questions about the order of each segment's elements, which is that of {@link Sort}.
   * Operands: flat values; their valid {@code I64} offsets; flat arguments; and their offsets, of
   * as many segments. There is an answer for each argument, or several along a new first axis.
   *
   * @param width that of the windows, if the question has them
   */
  record Order(Question question, long width) implements Operation {}

  /** What an {@link Order} asks. */
  enum Question {
    /**
     * The positions within the segment of its least elements, in order. Only the arguments' number
     * counts.
     */
    LEAST,
    /**
     * The element of that {@code I64} rank, the next or else the same, and the last. One argument
     * for each segment; zeros if it is empty.
     */
    RANKED,
    /**
     * The first two of those in the window that ends at each element, as positions among all the
     * values.
     */
    RANKED_IN_WINDOW,
    /** How many elements are below the argument. */
    LOWER_BOUND,
    /** How many are not above it. */
    UPPER_BOUND;

    /** For each argument. */
    public int answers() {
      return this == RANKED ? 3 : this == RANKED_IN_WINDOW ? 2 : 1;
    }
  }

  /**
   * Matrix products whose indices may each be several axes. The operands' axes are {@code [batch,
   * rows, inner]} and {@code [batch, inner, columns]}, and the result's {@code [batch, rows,
   * columns]}. Only the batch may have none.
   *
   * @param batch the number of those axes, as is {@code inner}
   */
  record MatMul(int batch, int inner) implements Operation {}

  /** An argument of a traced function. It is substituted before anything is evaluated. */
  record Parameter(Trace trace, Dims dims) implements Operation {}

  /** The round of a {@link Loop}, a rank-0 {@code I64} counted from 0. */
  record Counter(Trace trace) implements Operation {}

  /** A variable of a {@link Loop}. Its operand is the initial value, and gives its shape. */
  record State(Trace trace) implements Operation {}

  /**
   * An element-wise loop, always a tuple. Operands: the most rounds (a rank-0 {@code I64}), the
   * {@link Counter}, {@code width} {@link State}s of one shape, their next values and, optionally,
   * a condition; the last two kinds broadcast to that shape. An element may stop once its condition
   * is false, so its next values must then equal its state, and its body must not fault.
   *
   * <p>What depends on the loop's trace may only be: {@link Apply}, {@link Check}, {@link Random},
   * {@link Broadcast}, {@link Copy}, a {@link Gather} from an invariant source, and inner loops
   * with their states and results.
   */
  record Loop(Trace trace, int width) implements Operation {}

  /** Its operands side by side. A {@link Pending} operation of several results becomes this. */
  record Tuple() implements Operation {}

  /** One component of a tuple. */
  record Result(int index) implements Operation {}

  /**
   * Work that the compiler cannot take yet, and that is replaced before a plan is made. With
   * several results it is a tuple. All that it reads of a traced function is among its operands, so
   * that the function can be replayed on other nodes.
   */
  sealed interface Pending extends Operation permits AwaitsShapes, AwaitsValues {
    /** The API method that made it, for messages. */
    String name();

    List<Promise> results();
  }

  /** What is known of a pending result; lengths may be {@link Dims#UNKNOWN}. */
  record Promise(ElementType type, Dims dims) {}
}
