package dev.tvec;

import dev.tvec.ir.Node;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * A vector, or a record of vectors and such records, taken apart so that it can be put together
 * again from other vectors.
 *
 * @param <T> the class of the whole
 */
final class Bundle<T> {
  /** The classes of the records and vectors, each before its components. */
  final List<Class<?>> classes = new ArrayList<>();

  final List<TVec<?>> vectors = new ArrayList<>();

  Bundle(String operator, String what, T value) {
    add(operator, what, Require.present(operator, what, value));
    if (vectors.isEmpty()) {
      throw new IllegalArgumentException(operator + ": " + what + " holds no vector");
    }
  }

  private void add(String operator, String what, Object value) {
    classes.add(value.getClass());
    if (value instanceof TVec<?> vector) {
      vectors.add(vector);
    } else if (value instanceof Record) {
      Records records = Records.of(value.getClass());
      for (int i = 0; i < records.size(); i++) {
        Object component = records.read(value, i);
        String name =
            component instanceof TVec<?>
                ? what
                : "the component " + records.accessor(i).getName() + " of " + what;
        add(operator, name, Require.present(operator, name, component));
      }
    } else {
      throw new IllegalArgumentException(
          operator
              + ": "
              + what
              + " must be a vector or a record of vectors, not "
              + value.getClass().getSimpleName()
              + "; capture anything else, or make it a rank-0 vector");
    }
  }

  /** Takes apart a value that must have the classes of this one. */
  Bundle<T> alike(String operator, String what, T value) {
    Bundle<T> other = new Bundle<>(operator, what, value);
    if (!other.classes.equals(classes)) {
      throw new IllegalArgumentException(
          operator + ": " + what + " must be made of " + this + ", not of " + other);
    }
    return other;
  }

  /** A value of the same classes, made of {@code others}. */
  @SuppressWarnings("unchecked")
  T with(List<TVec<?>> others) {
    return (T) assemble(classes.iterator(), others.iterator());
  }

  private static Object assemble(Iterator<Class<?>> classes, Iterator<TVec<?>> vectors) {
    Class<?> type = classes.next();
    if (TVec.class.isAssignableFrom(type)) {
      return vectors.next();
    }
    Records records = Records.of(type);
    Object[] components = new Object[records.size()];
    for (int i = 0; i < components.length; i++) {
      components[i] = assemble(classes, vectors);
    }
    return records.make(components);
  }

  /** Each vector's elements, without its nesting. */
  List<Node> elements() {
    List<Node> elements = new ArrayList<>(vectors.size());
    for (TVec<?> vector : vectors) {
      elements.add(vector.node);
    }
    return elements;
  }

  /** Other elements under each vector's tolerance, all with one nesting. */
  T withElements(List<Node> elements, @Nullable Nesting nesting) {
    List<TVec<?>> others = new ArrayList<>();
    for (TVec<?> vector : vectors) {
      others.add(vector.make(elements.get(others.size()), nesting, vector.tolerance));
    }
    return with(others);
  }

  /** Other elements under each vector's own nesting and tolerance. */
  T withElements(List<Node> elements) {
    List<TVec<?>> others = new ArrayList<>();
    for (TVec<?> vector : vectors) {
      others.add(vector.with(elements.get(others.size())));
    }
    return with(others);
  }

  /** The elements, then the offsets and keys of the nestings; once, if several share them. */
  List<Node> nodes() {
    List<Node> nodes = elements();
    for (TVec<?> vector : vectors) {
      if (vector.nesting != null) {
        for (Node level : vector.nesting.nodes()) {
          if (nodes.lastIndexOf(level) < vectors.size()) {
            nodes.add(level);
          }
        }
      }
    }
    return nodes;
  }

  /** For each vector, where its own {@link TVec#nodes} are in {@link #nodes}. */
  List<List<Integer>> places() {
    List<Node> nodes = nodes();
    List<List<Integer>> places = new ArrayList<>();
    for (TVec<?> vector : vectors) {
      List<Integer> own = new ArrayList<>(List.of(places.size()));
      if (vector.nesting != null) {
        for (Node level : vector.nesting.nodes()) {
          own.add(nodes.lastIndexOf(level));
        }
      }
      places.add(own);
    }
    return places;
  }

  /** These vectors on stand-ins for {@link #nodes}, found at {@code places}. */
  List<TVec<?>> onNodes(List<Node> standIns, List<List<Integer>> places) {
    List<TVec<?>> others = new ArrayList<>();
    for (TVec<?> vector : vectors) {
      List<Node> own = new ArrayList<>();
      for (int place : places.get(others.size())) {
        own.add(standIns.get(place));
      }
      others.add(vector.withNodes(own));
    }
    return others;
  }

  @Override
  public String toString() {
    StringJoiner text = new StringJoiner(" ");
    for (Class<?> type : classes) {
      text.add(type.getSimpleName());
    }
    return text.toString();
  }
}
