package dev.tvec.differential;

import dev.tvec.TVec;
import java.util.List;

/** The record that generated programs pass to and from traced functions. */
record TwoVectors(TVec<?> first, TVec<?> second) {
  /** One vector as it is, or two as a pair. */
  static Object of(List<Object> vectors) {
    return vectors.size() == 1
        ? vectors.getFirst()
        : new TwoVectors((TVec<?>) vectors.get(0), (TVec<?>) vectors.get(1));
  }

  static List<Object> vectors(Object value) {
    return value instanceof TwoVectors(TVec<?> first, TVec<?> second)
        ? List.of(first, second)
        : List.of(value);
  }
}
