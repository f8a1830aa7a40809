package dev.tvec.differential;

import dev.tvec.I32;
import dev.tvec.Nesting;
import dev.tvec.TVec;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.IntToLongFunction;

/** What the naive evaluator makes of a vector, a nesting (only a shape) or a record of vectors. */
final class Expected {
  /** Stands where a fault happened, so that a result which needs it and does not throw differs. */
  static final int POISON = 77;

  final Type type;
  final Shape shape;
  final long[] elements;
  List<Expected> components = List.of();

  /** Where the contract leaves the bits open: how far each element may be from the one here. */
  double[] slack = {};

  /** The tolerance set by {@code withUlps}; infinite if there is none. */
  double ulps = Double.POSITIVE_INFINITY;

  /** The exceptions that asking for it may throw. */
  final Set<Class<?>> faults = new HashSet<>();

  /** Set if its own operator faults: it must then throw, with this in the message. */
  Optional<String> complaint = Optional.empty();

  private boolean fromShapeAlone;
  private boolean isNesting;

  Expected(Type type, Shape shape, long[] elements) {
    this.type = type;
    this.shape = shape;
    this.elements = elements;
  }

  static Expected of(Type type, Shape shape, IntToLongFunction element) {
    long[] elements = new long[shape.count()];
    Arrays.setAll(elements, element);
    return new Expected(type, shape, elements);
  }

  static Expected nesting(Shape shape) {
    Expected nesting = new Expected(Type.BOOLEAN, shape, new long[0]).fromShapeAlone();
    nesting.isNesting = true;
    return nesting;
  }

  /** Says that it takes no tolerance from its operands. */
  Expected fromShapeAlone() {
    fromShapeAlone = true;
    return this;
  }

  static Expected record(List<Expected> components) {
    Expected record = nesting(Shape.SCALAR);
    record.components = components;
    components.forEach(record::inherit);
    return record;
  }

  Expected inherit(Expected operand) {
    faults.addAll(operand.faults);
    ulps = fromShapeAlone ? ulps : Math.min(ulps, operand.ulps);
    return this;
  }

  /** Records a fault, and gives the element that stands for it. */
  long fault(Class<?> exception, String message) {
    faults.add(exception);
    complaint = complaint.or(() -> Optional.of(message));
    return type.of(POISON);
  }

  Expected reshaped(Shape other) {
    return new Expected(type, other, elements);
  }

  /** The elements at these positions, and zero at negative ones. */
  Expected at(Shape other, int[] positions) {
    return of(type, other, i -> positions[i] < 0 ? 0 : elements[positions[i]]);
  }

  long[] spreadOver(Shape wider) {
    return shape.equals(wider) ? elements : at(wider, shape.spreadOver(wider)).elements;
  }

  int[] ints() {
    return Shape.table(elements.length, i -> (int) elements[i]);
  }

  /** The same as a nesting of one level, or as a vector. */
  Object toOperand() {
    return !isNesting
        ? toVector()
        : shape.isKeyed()
            ? Nesting.byKey(I32.of(shape.keys), shape.keyCount)
            : Nesting.ofOffsets(I32.of(shape.levels.getFirst()));
  }

  /** The same as a vector that is already evaluated. */
  TVec<?> toVector() {
    Object vector = Api.call(type.vector, "of", type.toArray(elements));
    if (!shape.isDense()) {
      vector = nested(vector);
    } else if (!shape.isFlat()) {
      vector = Api.call(vector, "reshape", (Object) Shape.longs(shape.dims));
    }
    return (TVec<?>)
        (type.isReal() && Double.isFinite(ulps) ? Api.call(vector, "withUlps", ulps) : vector);
  }

  private Object nested(Object flat) {
    if (shape.isKeyed()) {
      return Api.call(flat, "applyNesting", Nesting.byKey(I32.of(shape.keys), shape.keyCount));
    }
    Object vector = flat;
    for (int[] offsets : shape.levels) {
      String method = vector.equals(flat) ? "applyNesting" : "nest";
      vector = Api.call(vector, method, Nesting.ofOffsets(I32.of(offsets)));
    }
    return vector;
  }

  @Override
  public String toString() {
    StringJoiner text = new StringJoiner(", ");
    Arrays.stream(elements).limit(12).forEach(element -> text.add(type.box(element).toString()));
    return text + (elements.length > 12 ? ", ... " + elements.length + " in all" : "");
  }
}
