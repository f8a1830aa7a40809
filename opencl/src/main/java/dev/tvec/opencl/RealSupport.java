package dev.tvec.opencl;

import dev.tvec.spi.LaneType;
import org.jspecify.annotations.Nullable;

/**
 * What a device says of its reals.
 *
 * @param singles its {@code CL_DEVICE_SINGLE_FP_CONFIG}
 * @param doubles its {@code CL_DEVICE_DOUBLE_FP_CONFIG}
 */
record RealSupport(long singles, long doubles) {
  private static final long SUBNORMALS = 1;
  private static final long INFINITY_AND_NAN = 1 << 1;
  private static final long ROUNDS_TO_NEAREST = 1 << 2;
  private static final long EXACT_DIVISION = 1 << 7;

  /** As {@link Device#obstacle}. A device that has doubles at all must round them correctly. */
  @Nullable String obstacle(LaneType type) {
    long flags = type == LaneType.F32 ? singles : doubles;
    if (!type.isReal()) {
      return null;
    } else if ((flags & (INFINITY_AND_NAN | ROUNDS_TO_NEAREST))
        != (INFINITY_AND_NAN | ROUNDS_TO_NEAREST)) {
      return "the device has no IEEE " + type;
    } else if ((flags & SUBNORMALS) == 0) {
      return "the device flushes " + type + " subnormals to zero";
    }
    return type == LaneType.F32 && (flags & EXACT_DIVISION) == 0
        ? "the device does not round F32 division correctly"
        : null;
  }

  /** The compiler's options. */
  String options() {
    return (singles & EXACT_DIVISION) == 0 ? "-w" : "-w -cl-fp32-correctly-rounded-divide-sqrt";
  }
}
