package dev.tvec.llo.nest;

import dev.tvec.spi.LaneType;
import dev.tvec.spi.Opcode;
import dev.tvec.spi.Value;
import dev.tvec.vip.KernelBuilder;

/**
 * Where the current lanes are, in a group that may overrun its segment.
 *
 * @param first the group's first position in the box
 * @param at the first lane's place in the group
 */
record LaneGroup(KernelBuilder builder, Value first, int at) {
  /**
   * Whether each lane lies before an {@code I32} position. It compares in the type of what the
   * answer will select, since AVX2 takes several instructions to give a mask another width.
   */
  Value isBefore(Value position, LaneType selected) {
    LaneType type = selected.bytes() < Integer.BYTES ? LaneType.I32 : selected;
    Value places = builder.convert(builder.add(builder.position(), at), type);
    return builder.compute(
        Opcode.LT, places, builder.convert(builder.subtract(position, first), type));
  }
}
