package dev.tvec.ir;

import static java.util.Objects.requireNonNull;

import dev.tvec.mm.ElementType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the compiler sees of a node: its structure, with no lengths, values or memory. A run finds
 * those on the node in the same slot of its {@link Walk}.
 *
 * @param detail what {@link Kind} says it is
 * @param operation present for element-wise operators and collectives
 * @param operands their slots, all below this one
 */
public record Term(
    int slot,
    Kind kind,
    ElementType type,
    Shape shape,
    int detail,
    @Nullable Operation operation,
    List<Integer> operands) {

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
    return (Operation.Apply) requireNonNull(operation);
  }

  public Operation.Collective collective() {
    return (Operation.Collective) requireNonNull(operation);
  }

  public boolean applies(Operator operator) {
    return kind == Kind.APPLY && apply().operator() == operator;
  }

  public boolean canFault() {
    return kind == Kind.CHECK || (kind == Kind.GATHER && detail == 1);
  }

  /** The number of states of a loop. */
  public int states() {
    return (arity() - 2) / 2;
  }

  public Term withOperands(List<Integer> others) {
    return new Term(slot, kind, type, shape, detail, operation, others);
  }

  /** Its operator, for people. */
  public String label() {
    if (operation instanceof Operation.Apply apply) {
      return apply.accuracy() == Accuracy.STANDARD
          ? apply.operator().label()
          : apply.operator().label() + "." + apply.accuracy();
    }
    if (operation instanceof Operation.Collective collective) {
      return collective.combiner().label() + " " + kind.label() + collective.scope().label();
    }
    return kind == Kind.RESULT ? "result " + detail + " of" : kind.label();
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
