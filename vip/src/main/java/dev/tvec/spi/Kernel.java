package dev.tvec.spi;

import java.util.List;

/**
 * A VIP program. It names no vector length, and gives the same bits at every one. Equal kernels
 * share their compiled code.
 *
 * <p>A kernel can be run without a user's data, to warm or to test it. A call is valid when each
 * buffer is an array of its own with {@link #SAMPLE_LENGTH} elements, the integers in them are from
 * 0 to 63, and each scalar is within its parameter's sample range.
 *
 * @param name a few words for people, such as {@code "reduce add F32"}
 * @param buffers the element type of each array argument
 * @param parameters the scalar arguments
 * @param body the instructions, in order
 */
public record Kernel(
    String name, List<LaneType> buffers, List<Parameter> parameters, List<Instruction> body) {
  /** The length of each buffer in a sample call. */
  public static final int SAMPLE_LENGTH = 4096;

  /** A scalar argument. Sample calls give it a value from {@code least} to {@code greatest}. */
  public record Parameter(LaneType type, int least, int greatest) {}
}
