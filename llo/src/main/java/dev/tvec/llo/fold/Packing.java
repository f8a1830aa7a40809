package dev.tvec.llo.fold;

import dev.tvec.mm.ElementType;
import dev.tvec.spi.Kernel;
import dev.tvec.spi.LaneType;
import dev.tvec.spi.Opcode;
import dev.tvec.spi.Value;
import dev.tvec.vip.KernelBuilder;

/** The local phase of a pack. */
public final class Packing {
  private Packing() {}

  /**
   * Buffers: the values, the booleans, the target, and an {@code I32} that receives how many were
   * kept. Scalars: the offsets of the values and of the booleans, and the count.
   */
  public static Kernel compress(ElementType element) {
    KernelBuilder builder = new KernelBuilder();
    LaneType type = KernelBuilder.laneType(element);
    int source = builder.buffer(type);
    int mask = builder.buffer(LaneType.BOOL);
    int target = builder.buffer(type);
    int kept = builder.buffer(LaneType.I32);
    Value sourceOffset = builder.parameter(LaneType.I32, 0, 63);
    Value maskOffset = builder.parameter(LaneType.I32, 0, 63);
    Value count = builder.parameter(LaneType.I32, 1, 2048);
    Value result = builder.compress(target, source, sourceOffset, mask, maskOffset, count);
    builder.store(kept, builder.integer(0), result);
    return builder.build("compress ".concat(type.name()));
  }

  /**
   * Buffers: {@code I32} keys, and the booleans to set where a key is in a range. Scalars: the
   * offset of the keys, the count, the first key of the range, and its limit.
   */
  public static Kernel keysInRange() {
    KernelBuilder builder = new KernelBuilder();
    int keys = builder.buffer(LaneType.I32);
    int mask = builder.buffer(LaneType.BOOL);
    Value offset = builder.parameter(LaneType.I32, 0, 63);
    Value count = builder.parameter(LaneType.I32, 1, 2048);
    Value first = builder.parameter(LaneType.I32, 0, 16);
    Value limit = builder.parameter(LaneType.I32, 32, 64);
    builder.lanes(
        count,
        true,
        () -> {
          Value key = builder.load(keys, offset);
          Value above = builder.compute(Opcode.GE, key, first);
          Value below = builder.compute(Opcode.LT, key, limit);
          builder.store(mask, builder.integer(0), builder.compute(Opcode.AND, above, below));
        });
    return builder.build("keys in range");
  }
}
