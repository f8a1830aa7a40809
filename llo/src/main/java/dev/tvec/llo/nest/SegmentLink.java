package dev.tvec.llo.nest;

import dev.tvec.spi.Value;
import java.util.List;

/** What one stage of a {@link SegmentLoop} does with its body's values, an element at a time. */
interface SegmentLink {
  /** Its variables at the start of a segment. */
  default List<Value> start(NestWriter nest, Segment segment) {
    return List.of();
  }

  List<Value> next(NestWriter nest, Segment segment, List<Value> variables, List<Value> element);

  default void finish(NestWriter nest, Segment segment, List<Value> variables) {}
}
