package dev.tvec.ir;

import dev.tvec.ir.Detail.Flag;
import dev.tvec.ir.Operation.Apply;
import dev.tvec.ir.Operation.Broadcast;
import dev.tvec.ir.Operation.Check;
import dev.tvec.ir.Operation.Collective;
import dev.tvec.ir.Operation.Concat;
import dev.tvec.ir.Operation.Constant;
import dev.tvec.ir.Operation.Copy;
import dev.tvec.ir.Operation.Counter;
import dev.tvec.ir.Operation.Distribute;
import dev.tvec.ir.Operation.Edge;
import dev.tvec.ir.Operation.Failed;
import dev.tvec.ir.Operation.Gather;
import dev.tvec.ir.Operation.Index;
import dev.tvec.ir.Operation.Loop;
import dev.tvec.ir.Operation.MatMul;
import dev.tvec.ir.Operation.Pack;
import dev.tvec.ir.Operation.Pad;
import dev.tvec.ir.Operation.Parameter;
import dev.tvec.ir.Operation.Pending;
import dev.tvec.ir.Operation.Random;
import dev.tvec.ir.Operation.Reduce;
import dev.tvec.ir.Operation.Replace;
import dev.tvec.ir.Operation.Reshape;
import dev.tvec.ir.Operation.Result;
import dev.tvec.ir.Operation.Scan;
import dev.tvec.ir.Operation.Scatter;
import dev.tvec.ir.Operation.SegmentShift;
import dev.tvec.ir.Operation.Shift;
import dev.tvec.ir.Operation.Slice;
import dev.tvec.ir.Operation.Sort;
import dev.tvec.ir.Operation.State;
import dev.tvec.ir.Operation.Stored;
import dev.tvec.ir.Operation.Transpose;
import dev.tvec.ir.Operation.Tuple;
import dev.tvec.ir.Operation.View;
import dev.tvec.ir.Operation.Windows;
import dev.tvec.mm.ElementType;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A settled graph, split in two keys. Its <i>structure</i> is all that a plan depends on. Its
 * <i>geometry</i> is the lengths, bounds and offsets that bind the plan to a run. Scalar values and
 * memory are in neither.
 *
 * <p>Every evaluation makes one, so the commonest operations are tested first, with no switch to
 * link.
 */
public final class Outline {
  private static final long HUGE_LENGTH = Math.min(1L << 28, Runtime.getRuntime().maxMemory() / 32);

  /**
   * Most terms take one word of a key. These are for a few shapes and an operator of a reduction.
   */
  private static final int SPARE_WORDS = 4;

  private static final Kind[] KINDS = Kind.values();
  private static final Flag[] FLAGS = Flag.values();
  private static final int[] NO_NUMBERS = {};

  /**
   * A shape's number, two slots and a detail of so many bits fit in one word with the rest of a
   * term.
   */
  private static final int SHORT_BITS = 12;

  /** The bit above those five fields, which marks such a word. */
  private static final long SHORT_TERM = 1L << 5 * SHORT_BITS;

  // The bits that each of these has in a word of the key.
  private static final int KIND_BITS = bitsFor(KINDS, 5);
  private static final int TYPE_BITS = bitsFor(ElementType.values(), 3);
  private static final int ACCURACY_BITS = bitsFor(Accuracy.values(), 2);

  private final Walk walk;
  private final int[] roots;
  private final BitSet spent;
  private final Key structure;
  private final Key geometry;

  /** For each slot, its shape's number. */
  private final int[] numbers;

  /** Filled in only for a graph that is to be compiled. */
  private final Term @Nullable [] terms;

  private @Nullable Map<Dims, Integer> shapes;
  private @Nullable Dims latest;
  private int latestNumber;
  private @Nullable List<Trace> loops;
  private int detail;

  /**
   * Outlines a walk whose forms are all settled.
   *
   * @param roots the slots of the results
   * @param spent the slots of the inputs whose memory a result had best take over
   */
  public Outline(Walk walk, int[] roots, BitSet spent) {
    this(walk, roots, spent, null);
  }

  private Outline(Walk walk, int[] roots, BitSet spent, Term @Nullable [] terms) {
    this.terms = terms;
    this.walk = walk;
    this.roots = roots;
    this.spent = spent;
    Precedent precedent = walk.precedent;
    if (precedent != null && terms == null && isJustOfLastNode()) {
      this.structure = precedent.structure;
      this.geometry = precedent.geometry;
      this.numbers = NO_NUMBERS;
      return;
    }
    this.geometry = new Key(2);
    this.structure = new Key(walk.size() + roots.length + SPARE_WORDS);
    this.numbers = new int[walk.size()];
    for (int slot = 0; slot < walk.size(); slot++) {
      describe(slot);
    }
    for (int root : roots) {
      structure.add(~root);
    }
  }

  /** Refuses an enum that has outgrown its bits, since different graphs would then share a plan. */
  static int bitsFor(Enum<?>[] values, int bits) {
    if (values.length > 1 << bits) {
      throw new AssertionError(
          values[0].getDeclaringClass() + " needs more than " + bits + " bits in a key");
    }
    return bits;
  }

  public Walk walk() {
    return walk;
  }

  boolean isJustOfLastNode() {
    return roots.length == 1 && roots[0] == walk.size() - 1 && spent.isEmpty();
  }

  /** All that a plan knows of a constant. */
  static Flag flagOf(Constant constant, ElementType type) {
    return constant.bits() == type.bitsOf(1) ? Flag.IS_ONE : Flag.NONE;
  }

  public Key structure() {
    return structure;
  }

  public Key geometry() {
    return geometry;
  }

  /**
   * The graph to compile. It goes through the walk again, so that a hit need not keep its terms.
   */
  public Graph graph() {
    List<Integer> results = new ArrayList<>();
    for (int root : roots) {
      results.add(root);
    }
    return new Graph(
        Objects.requireNonNull(new Outline(walk, roots, spent, new Term[walk.size()]).terms),
        results);
  }

  private Term termAt(int slot, Kind kind) {
    Form form = walk.form(slot);
    List<Integer> operands = new ArrayList<>();
    for (int i = 0; i < form.arity(); i++) {
      operands.add(walk.operand(slot, i));
    }
    Dims dims = form.dims();
    return new Term(
        slot,
        kind,
        walk.node(slot).type(),
        new Term.Shape(numbers[slot], dims.rank(), dims.units(), isHuge(dims)),
        detailOf(kind, form.operation(), detail),
        operands);
  }

  /** {@code code} is the number that stands for the detail in the key. */
  private static Detail detailOf(Kind kind, Operation operation, int code) {
    return switch (kind) {
      case APPLY -> new Detail.Applies((Apply) operation);
      case REDUCE, SCAN -> new Detail.Collects((Collective) operation);
      case RANDOM -> new Detail.Drawn(((Random) operation).distribution());
      case COUNTER, STATE, LOOP -> new Detail.InLoop(code);
      case ORDER -> new Detail.Asks(((Operation.Order) operation).question());
      case MATMUL -> new Detail.Multiplies((MatMul) operation);
      case RESULT -> new Detail.Component(code);
      case INPUT, CONSTANT, GATHER, RESHAPE, SLICE, SHIFT, SEGMENT_SHIFT, SORT, WINDOWS, SCATTER ->
          FLAGS[code];
      case INDEX, COPY, CHECK, DISTRIBUTE, BROADCAST, TRANSPOSE, CONCAT, REPLACE, PACK, TUPLE ->
          Flag.NONE;
    };
  }

  /** Whether storing so many elements is the last resort. */
  public static boolean isHuge(Dims dims) {
    return dims.length() >= HUGE_LENGTH;
  }

  private void describe(int slot) {
    Form form = walk.form(slot);
    Node node = walk.node(slot);
    int shape = shapeOf(slot, form);
    detail = 0;
    Kind kind = classify(node, form);
    detail = spent.get(slot) ? Flag.SPENT.ordinal() : detail;
    numbers[slot] = shape;
    if (terms != null) {
      terms[slot] = termAt(slot, kind);
    }
    int arity = form.arity();
    long head =
        kind.ordinal()
            | node.type().ordinal() << KIND_BITS
            | (long) arity << (KIND_BITS + TYPE_BITS);
    if (arity <= 2 && (head | slot | shape | detail) >>> SHORT_BITS == 0) {
      long rest = (long) shape << SHORT_BITS | detail;
      rest = rest << SHORT_BITS | (arity > 0 ? walk.operand(slot, 0) : 0);
      rest = rest << SHORT_BITS | (arity > 1 ? walk.operand(slot, 1) : 0);
      structure.add(SHORT_TERM | rest << SHORT_BITS | head);
    } else {
      structure.add(head);
      structure.add((long) shape << 32 | Integer.toUnsignedLong(detail));
      for (int i = 0; i < arity; i++) {
        structure.add(walk.operand(slot, i));
      }
    }
    if (kind == Kind.REDUCE || kind == Kind.SCAN) {
      describe(((Collective) form.operation()).combiner());
    }
  }

  private void describe(CombinerCode combiner) {
    if (combiner.isShared()) {
      structure.add(~combiner.operator().ordinal());
      return;
    }
    structure.add(combiner.width() | (long) combiner.captured().size() << 32);
    structure.add(2L * combiner.steps().size() + (combiner.commutes() ? 1 : 0));
    for (CombinerCode.Step step : combiner.steps()) {
      structure.add(codeOf(step.apply()) << TYPE_BITS | step.type().ordinal());
      for (int operand : step.operands()) {
        structure.add(operand);
      }
    }
    for (int result : combiner.results()) {
      structure.add(result);
    }
  }

  @SuppressWarnings("ReferenceEquality") // Only a short cut: most nodes share an operand's dims.
  private int shapeOf(int slot, Form form) {
    int first = form.arity() == 0 ? -1 : walk.operand(slot, 0);
    return first >= 0 && walk.form(first).dims() == form.dims()
        ? numbers[first]
        : numberOf(form.dims());
  }

  /** Numbers shapes as they first appear: rank 0 is always 0. */
  private int numberOf(Dims dims) {
    if (dims.rank() == 0) {
      return 0;
    }
    if (dims.equals(latest)) {
      return latestNumber;
    }
    Integer known = null;
    if (latest != null) {
      if (shapes == null) {
        shapes = new HashMap<>();
        shapes.put(latest, 1);
      }
      known = shapes.putIfAbsent(dims, shapes.size() + 1);
    }
    latest = dims;
    latestNumber = known != null ? known : shapes == null ? 1 : shapes.size();
    if (known == null) {
      // The top bits tell this word from a term's.
      structure.add(1L << 62 | dims.rank() | dims.units() << 4 | (isHuge(dims) ? 1 << 12 : 0));
      for (int axis = 0; axis < dims.rank(); axis++) {
        geometry.add(dims.get(axis));
      }
    }
    return latestNumber;
  }

  private static int codeOf(Apply apply) {
    return apply.operator().ordinal() << ACCURACY_BITS | apply.accuracy().ordinal();
  }

  private Kind classify(Node node, Form form) {
    Operation operation = form.operation();
    if (operation instanceof Apply apply) {
      return with(codeOf(apply), Kind.APPLY);
    } else if (operation instanceof Constant constant) {
      return with(flagOf(constant, node.type()).ordinal(), Kind.CONSTANT);
    } else if (operation instanceof Stored) {
      return Kind.INPUT;
    }
    return classifyAny(form);
  }

  private Kind classifyAny(Form form) {
    return switch (form.operation()) {
      case View view -> classifyView(view, form.operand(0).dims(), form.dims());
      case Reduce reduce -> with(codeOf(reduce.scope()), Kind.REDUCE);
      case Scan scan -> with(2 * codeOf(scan.scope()) + (scan.exclusive() ? 1 : 0), Kind.SCAN);
      case Parameter _ -> Kind.INPUT;
      case Index _ -> Kind.INDEX;
      case Random random -> with(random.distribution().ordinal(), Kind.RANDOM);
      case Copy _ -> Kind.COPY;
      case Check _ -> Kind.CHECK;
      case Gather gather ->
          flagged(
              gather.fault() != null || gather.runs(),
              gather.runs() ? Flag.RUNS : Flag.FAULTS,
              Kind.GATHER);
      case Distribute _ -> Kind.DISTRIBUTE;
      case SegmentShift shift -> {
        geometry.add(shift.offset());
        yield flagged(!shift.clamps(), Flag.ZEROS_OUTSIDE, Kind.SEGMENT_SHIFT);
      }
      case Concat concat -> {
        geometry.add(concat.axis());
        yield Kind.CONCAT;
      }
      case Replace replace -> {
        measure(replace.slice());
        yield Kind.REPLACE;
      }
      case Pack _ -> Kind.PACK;
      case Scatter scatter -> flagged(scatter.runs(), Flag.RUNS, Kind.SCATTER);
      case Sort sort -> flagged(sort.positions(), Flag.POSITIONS, Kind.SORT);
      case Operation.Order order -> {
        geometry.add(order.width());
        yield with(order.question().ordinal(), Kind.ORDER);
      }
      case MatMul product ->
          with(product.batch() * Dims.MAXIMUM_RANK + product.inner(), Kind.MATMUL);
      case Counter counter -> with(numberOf(counter.trace()), Kind.COUNTER);
      case State state -> with(numberOf(state.trace()), Kind.STATE);
      case Loop loop -> with(numberOf(loop.trace()), Kind.LOOP);
      case Tuple _ -> Kind.TUPLE;
      case Result result -> with(result.index(), Kind.RESULT);
      case Apply _, Constant _, Stored _, Failed _, Pending _ ->
          throw new AssertionError("cannot outline " + form.operation());
    };
  }

  private Kind classifyView(View view, Dims from, Dims to) {
    return switch (view) {
      case Reshape _ ->
          from.equals(to)
              ? Kind.COPY
              : flagged(from.equalsIgnoringUnits(to), Flag.KEEPS_AXES, Kind.RESHAPE);
      case Broadcast _ -> from.equals(to) ? Kind.COPY : Kind.BROADCAST;
      case Transpose transpose -> {
        for (int axis : transpose.axes()) {
          geometry.add(axis);
        }
        yield Kind.TRANSPOSE;
      }
      case Slice slice -> {
        measure(slice);
        int outer = (1 << slice.axis()) - 1;
        yield flagged(
            slice.step() == 1 && (from.units() & outer) == outer, Flag.ONE_RUN, Kind.SLICE);
      }
      case Pad pad -> {
        // Unlike a shift's first word.
        geometry.add(~pad.edge().ordinal());
        geometry.add(pad.axis());
        geometry.add(pad.before());
        yield flagged(pad.edge() == Edge.ZERO, Flag.ZEROS_OUTSIDE, Kind.SHIFT);
      }
      case Windows windows -> {
        geometry.add(windows.axis());
        geometry.add(windows.step());
        yield flagged(
            windows.step() == windows.width() || windows.count() <= 1, Flag.APART, Kind.WINDOWS);
      }
      case Shift shift -> {
        boolean moves = false;
        geometry.add(shift.edge().ordinal());
        for (long offset : shift.offsets()) {
          geometry.add(offset);
          moves |= offset != 0;
        }
        yield moves
            ? flagged(shift.edge() == Edge.ZERO, Flag.ZEROS_OUTSIDE, Kind.SHIFT)
            : Kind.COPY;
      }
    };
  }

  private void measure(Slice slice) {
    geometry.add(slice.axis());
    geometry.add(slice.from());
    geometry.add(slice.step());
  }

  private int codeOf(Scope scope) {
    if (scope instanceof Scope.Keys keys) {
      geometry.add(keys.count());
    } else if (scope instanceof Scope.KeyedRows rows) {
      geometry.add(rows.count());
    }
    return scope.code();
  }

  private int numberOf(Trace loop) {
    if (loops == null) {
      loops = new ArrayList<>();
    }
    if (!loops.contains(loop)) {
      loops.add(loop);
    }
    return loops.indexOf(loop);
  }

  private Kind with(int value, Kind kind) {
    detail = value;
    return kind;
  }

  private Kind flagged(boolean holds, Flag flag, Kind kind) {
    return with((holds ? flag : Flag.NONE).ordinal(), kind);
  }
}
