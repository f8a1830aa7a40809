package dev.tvec.llo.body;

import dev.tvec.llo.nest.NestWriter;
import dev.tvec.spi.Value;

/** Where a piece's values come from and go to. By default that is the operands of its nest. */
public interface Wiring {
  Wiring PLAIN = new Wiring() {};

  default Value load(NestWriter nest, Stream stream, int operand, int copy) {
    return nest.load(operand, copy);
  }

  default void store(NestWriter nest, Place target, int operand, int copy, Value value) {
    nest.store(operand, copy, value);
  }

  /** Where the check in that slot fails, if there is a cheaper test than its own, {@code bad}. */
  default Value fails(NestWriter nest, int slot, Value value, Value bad) {
    return bad;
  }
}
