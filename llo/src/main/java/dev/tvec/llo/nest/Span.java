package dev.tvec.llo.nest;

import dev.tvec.spi.Value;
import dev.tvec.vip.KernelBuilder;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * A place in a tuple of arrays, for a sink that addresses single elements or reads what it writes.
 */
record Span(KernelBuilder builder, List<Integer> buffers, List<Value> starts) {
  /** {@code width} operands from {@code first} on, at the nest's current position. */
  static Span of(NestWriter nest, int first, int width, int copy) {
    List<Integer> buffers = new ArrayList<>();
    List<Value> starts = new ArrayList<>();
    for (int operand = first; operand < first + width; operand++) {
      buffers.add(nest.buffer(operand));
      starts.add(nest.address(operand, copy));
    }
    return new Span(nest.builder(), buffers, starts);
  }

  /** The elements at {@code index} of those operands' arrays, wherever the nest is. */
  static Span indexed(NestWriter nest, int first, int width, Value index) {
    return new Span(
        nest.builder(), of(nest, first, width, 0).buffers, Collections.nCopies(width, index));
  }

  Span at(Value distance) {
    List<Value> moved = new ArrayList<>();
    for (Value start : starts) {
      moved.add(builder.add(start, distance));
    }
    return new Span(builder, buffers, moved);
  }

  Span at(int distance) {
    return distance == 0 ? this : at(builder.integer(distance));
  }

  List<Value> load() {
    List<Value> values = new ArrayList<>();
    for (int i = 0; i < buffers.size(); i++) {
      values.add(builder.load(buffers.get(i), starts.get(i)));
    }
    return values;
  }

  /** Each value is cast to the type of its array. */
  void store(List<Value> values) {
    for (int i = 0; i < buffers.size(); i++) {
      builder.store(
          buffers.get(i),
          starts.get(i),
          builder.convert(values.get(i), builder.typeOf(buffers.get(i))));
    }
  }
}
