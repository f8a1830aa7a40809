package dev.tvec.llo.nest;

import dev.tvec.spi.Value;

/** The local phase of a pack. Operands: the values, the flags, what is kept, and its count. */
public record CompressSink() implements Sink {
  @Override
  public String write(NestWriter nest) {
    Value kept =
        nest.builder()
            .compress(
                nest.buffer(2),
                nest.buffer(0),
                nest.address(0, 0),
                nest.buffer(1),
                nest.address(1, 0),
                nest.count());
    nest.storeFirst(3, kept);
    return "compress";
  }
}
