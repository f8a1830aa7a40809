package dev.tvec.ir;

import dev.tvec.mm.ElementType;
import java.util.List;
import java.util.Locale;

/**
 * What the compiler sees of a node: its structure, with no lengths, values or memory. A run finds
 * those on the node in the same slot of its {@link Walk}.
 *
 * @param operands their slots, all below this one
 */
public record Term(
    int slot, Kind kind, ElementType type, Shape shape, Detail detail, List<Integer> operands) {

  /**
   * A shape up to its lengths.
   *
   * @param number the same for exactly those terms whose dims are equal
   * @param units one bit for each axis of length 1
   * @param huge whether storing so many elements is the last resort
   */
  public record Shape(int number, int rank, int units, boolean huge) {
    /** Whether there is exactly one element. */
    public boolean isSingle() {
      return Integer.bitCount(units) == rank;
    }

    @Override
    public String toString() {
      return rank == 0 ? "[]" : "[shape " + number + ", rank " + rank + "]";
    }
  }

  public int operand(int index) {
    return operands.get(index);
  }

  public int arity() {
    return operands.size();
  }

  public boolean isShapedLike(Term other) {
    return shape.number() == other.shape.number();
  }

  public Operation.Apply apply() {
    return ((Detail.Applies) detail).apply();
  }

  public Operation.Collective collective() {
    return ((Detail.Collects) detail).collective();
  }

  public Distribution distribution() {
    return ((Detail.Drawn) detail).distribution();
  }

  /** The number of the loop that a counter, a state or a loop belongs to. */
  public int loop() {
    return ((Detail.InLoop) detail).number();
  }

  /** Which part of its tuple a result is. */
  public int component() {
    return ((Detail.Component) detail).index();
  }

  public boolean has(Detail.Flag flag) {
    return detail == flag;
  }

  public boolean applies(Operator operator) {
    return kind == Kind.APPLY && apply().operator() == operator;
  }

  /** Whether it reads that operand at positions that depend on data, and not at its own. */
  public boolean isIndexing(int operand) {
    return kind.followsSegments() || (kind == Kind.GATHER && operand != 1);
  }

  /** Whether its last operand is offsets, and each position reads only what its own segment has. */
  public boolean isWithinSegments() {
    return kind.followsSegments() || (kind == Kind.GATHER && arity() == 3);
  }

  public boolean canFault() {
    return kind == Kind.CHECK || has(Detail.Flag.FAULTS);
  }

  /** The number of states of a loop. */
  public int states() {
    return (arity() - 2) / 2;
  }

  public Term withOperands(List<Integer> others) {
    return new Term(slot, kind, type, shape, detail, others);
  }

  /** Its operator, for people. */
  public String label() {
    if (detail instanceof Detail.Applies(Operation.Apply apply)) {
      return apply.accuracy() == Accuracy.STANDARD
          ? apply.operator().label()
          : apply.operator().label() + "." + apply.accuracy();
    }
    if (detail instanceof Detail.Collects(Operation.Collective collective)) {
      return collective.combiner().label() + " " + kind.label() + collective.scope().label();
    }
    if (detail instanceof Detail.Asks(Operation.Question question)) {
      return question.name().toLowerCase(Locale.ROOT).replace('_', ' ');
    }
    return kind == Kind.RESULT ? "result " + component() + " of" : kind.label();
  }

  @Override
  public String toString() {
    StringBuilder text = new StringBuilder();
    text.append('%').append(slot).append(": ").append(type).append(shape);
    text.append(" = ").append(label());
    for (int operand : operands) {
      text.append(" %").append(operand);
    }
    return text.toString();
  }
}
