package dev.tvec.llo.body;

import static java.util.Objects.requireNonNull;

import dev.tvec.ir.Accuracy;
import dev.tvec.ir.Operator;
import dev.tvec.ir.Term;
import dev.tvec.mm.ElementType;
import dev.tvec.spi.LaneType;
import dev.tvec.spi.Value;
import dev.tvec.vip.KernelBuilder;
import dev.tvec.vip.math.Expansions;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One value of a stage: a term, as one path reaches it. */
final class Item {
  enum Form {
    CONSTANT,
    COUNTER,
    LOAD,
    APPLY,
    /** Operands: whether a shift stays inside, and the value if it does. */
    EDGE,
    /** A bad index gives zero. */
    GATHER,
    /** Operands: a value, and whether it is bad. */
    CHECK,
    /** The check of a gather. Its operand is the index. */
    BOUNDS,
    DRAW,
    STATE,
    /** Operands: the most rounds, the initial values, the next values, and perhaps a condition. */
    LOOP,
    STORE
  }

  /** Work that is the same in every position is repeated in each kernel, up to this much. */
  private static final int MOST_UNIFORM_WORK = 48;

  /** Each is an array and an offset in every kernel that uses it. */
  private static final int MOST_UNIFORM_LOADS = 8;

  /** A gather clamps its index, and the Vector API checks it again. */
  private static final int GATHER_SIZE = 10;

  /** The branch that reports a fault is long, though it never runs. */
  private static final int CHECK_SIZE = 6;

  final Form form;
  final Term term;
  final ElementType type;
  final List<Item> operands;
  final @Nullable Stream stream;

  /** The instructions that it takes if it is uniform; else -1. */
  private final int uniformWork;

  private final int uniformLoads;

  /** A gather's source buffer, or how many loops enclose a counter or a loop. */
  int number;

  /** A loop's variables and body. */
  final List<Item> states = new ArrayList<>();

  final List<Item> body = new ArrayList<>();

  /** The kernel that computes it, and where its values are for other steps. */
  @Nullable Piece piece;

  @Nullable Place place;

  Item(Form form, Term term, ElementType type, List<Item> operands, @Nullable Stream stream) {
    this.form = form;
    this.term = term;
    this.type = type;
    this.operands = operands;
    this.stream = stream;
    int work =
        switch (form) {
          case CONSTANT, COUNTER, APPLY, EDGE -> size();
          case LOAD -> stream().path().isUniform() ? 1 : -1;
          case GATHER, CHECK, BOUNDS, DRAW, STATE, LOOP, STORE -> -1;
        };
    int loads = form == Form.LOAD ? 1 : 0;
    for (Item operand : operands) {
      loads += operand.uniformLoads;
      work = work < 0 || operand.uniformWork < 0 ? -1 : work + operand.uniformWork;
    }
    this.uniformWork = work > MOST_UNIFORM_WORK || loads > MOST_UNIFORM_LOADS ? -1 : work;
    this.uniformLoads = isUniform() ? loads : 0;
  }

  Stream stream() {
    return requireNonNull(stream);
  }

  /** Whether each kernel that uses it computes it for itself, outside its loop over positions. */
  boolean isUniform() {
    return uniformWork >= 0;
  }

  boolean isArithmetic() {
    return form == Form.APPLY || form == Form.EDGE;
  }

  LaneType laneType() {
    return KernelBuilder.laneType(type);
  }

  /** Writes its operator in VIP. */
  Value apply(KernelBuilder builder, List<Value> values) {
    return Expansions.emit(
        builder, term.apply().operator(), term.apply().accuracy(), laneType(), values);
  }

  /** Roughly how many vector instructions it becomes. */
  int size() {
    if (form != Form.APPLY) {
      return form == Form.GATHER
          ? GATHER_SIZE
          : form == Form.CHECK || form == Form.BOUNDS ? CHECK_SIZE : 1;
    }
    int cost = term.apply().operator().cost();
    if (!term.apply().operator().has(Operator.Trait.APPROXIMATES)) {
      return cost > 6 ? cost : (cost + 2) / 3;
    }
    boolean longer = type == ElementType.F64 || term.apply().accuracy() == Accuracy.TIGHT;
    return longer ? 2 * cost : cost;
  }
}
