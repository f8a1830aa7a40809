package dev.tvec.llo.product;

import static dev.tvec.llo.nest.Nest.ROWS_TOGETHER;

import dev.tvec.mm.ElementType;
import dev.tvec.spi.Instruction;
import dev.tvec.spi.Kernel;
import dev.tvec.spi.LaneType;
import dev.tvec.spi.Opcode;
import dev.tvec.spi.Value;
import dev.tvec.vip.KernelBuilder;

/**
 * Writes the kernels that copy part of a product's operand to scratch. Their buffers are the
 * scratch and the operand.
 */
public final class PackKernels {
  // Their scalars.
  public static final int TARGET_OFFSET = 0;

  /** Between the rows of the scratch. */
  public static final int TARGET_GAP = 1;

  public static final int SOURCE_OFFSET = 2;

  /** The operand's stride that is not 1. */
  public static final int SOURCE_GAP = 3;

  public static final int ROWS = 4;

  /** The columns if it transposes, and otherwise the panels, each as wide as the scratch's gap. */
  public static final int COUNT = 5;

  public static final int SCALARS = 6;

  private static final int SAMPLE_SIDE = 48;

  private final KernelBuilder builder = new KernelBuilder();
  private final int target;
  private final int source;
  private final Value[] scalars = new Value[SCALARS];

  private PackKernels(ElementType type, int leastGap, int mostRows, int mostCount) {
    target = builder.buffer(KernelBuilder.laneType(type));
    source = builder.buffer(KernelBuilder.laneType(type));
    scalars[TARGET_OFFSET] = builder.parameter(LaneType.I32, 0, SAMPLE_SIDE);
    scalars[TARGET_GAP] = builder.parameter(LaneType.I32, leastGap, SAMPLE_SIDE);
    scalars[SOURCE_OFFSET] = builder.parameter(LaneType.I32, 0, SAMPLE_SIDE);
    scalars[SOURCE_GAP] = builder.parameter(LaneType.I32, 0, SAMPLE_SIDE);
    scalars[ROWS] = builder.parameter(LaneType.I32, 1, mostRows);
    scalars[COUNT] = builder.parameter(LaneType.I32, 1, mostCount);
  }

  /** For an operand whose columns are runs. */
  public static Kernel transposing(ElementType type) {
    PackKernels it = new PackKernels(type, SAMPLE_SIDE, SAMPLE_SIDE, SAMPLE_SIDE);
    Value[] scalars = it.scalars;
    it.builder.add(
        new Instruction.Transpose(
            it.target,
            scalars[TARGET_OFFSET],
            scalars[TARGET_GAP],
            it.source,
            scalars[SOURCE_OFFSET],
            scalars[SOURCE_GAP],
            scalars[ROWS],
            scalars[COUNT]));
    return it.builder.build("pack " + type + " columns");
  }

  /**
   * For an operand whose rows are runs. Each panel has all the rows, and follows the one before it.
   */
  public static Kernel panelling(ElementType type) {
    PackKernels it = new PackKernels(type, 1, 3 * ROWS_TOGETHER, 3);
    it.panels();
    return it.builder.build("pack " + type + " rows");
  }

  private void panels() {
    Value zero = builder.integer(0);
    Value unrolled = builder.integer(ROWS_TOGETHER);
    builder.each(
        zero,
        builder.ceilDivide(scalars[ROWS], unrolled),
        group ->
            builder.each(
                zero,
                scalars[COUNT],
                panel ->
                    builder.lanes(
                        scalars[TARGET_GAP],
                        true,
                        () -> copyRows(builder.multiply(group, unrolled), panel))));
  }

  private void copyRows(Value top, Value panel) {
    Value column = builder.multiply(panel, scalars[TARGET_GAP]);
    Value start = builder.multiply(column, scalars[ROWS]);
    for (int i = 0; i < ROWS_TOGETHER; i++) {
      // Rows past the end repeat the last one.
      Value row = builder.compute(Opcode.MIN, builder.add(top, i), builder.add(scalars[ROWS], -1));
      Value from = builder.add(scalars[SOURCE_OFFSET], builder.multiply(row, scalars[SOURCE_GAP]));
      Value to = builder.add(scalars[TARGET_OFFSET], builder.multiply(row, scalars[TARGET_GAP]));
      builder.store(
          target, builder.add(to, start), builder.load(source, builder.add(from, column)));
    }
  }
}
