package dev.tvec.llo.grid;

import dev.tvec.llo.product.Layout;
import dev.tvec.llo.schedule.Bound;
import dev.tvec.spi.Opcode;
import dev.tvec.spi.Value;
import dev.tvec.vip.KernelBuilder;
import dev.tvec.vip.math.Formula;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/**
 * A matrix product. An item keeps a tile of the result in registers. The tile's columns lie far
 * apart, so that neighbouring items read and write neighbouring ones.
 */
final class GridProduct {
  private static final int ROWS = 8;
  private static final int COLUMNS = 4;

  private GridProduct() {}

  static void lower(GridStage.Draft stage) {
    Bound bound = stage.bound;
    Layout left = Objects.requireNonNull(bound.factors).left();
    Layout right = bound.factors.right();
    long down = Math.ceilDiv(left.rows().count(), ROWS);
    long across = Math.ceilDiv(right.columns().count(), COLUMNS);
    GridKernel kernel = new GridKernel(stage);
    Formula rows = kernel.number(left.rows().count());
    Formula columns = kernel.number(right.columns().count());
    Formula gap = kernel.number(across);
    Formula[] at = GridKernel.split(kernel.item, kernel.number(down), gap);
    // A tile that overhangs repeats the last row or column, and stores the same value again.
    List<Formula> ownRows =
        IntStream.range(0, ROWS).mapToObj(i -> at[1].mul(ROWS).add(i).min(rows.sub(1))).toList();
    List<Formula> ownColumns =
        IntStream.range(0, COLUMNS)
            .mapToObj(i -> at[2].add(gap.mul(i)).min(columns.sub(1)))
            .toList();
    List<Formula> leftStarts = starts(kernel, left, at[0], left.rows(), ownRows);
    List<Formula> rightStarts = starts(kernel, right, at[0], right.columns(), ownColumns);
    Value zero = kernel.builder.constant(KernelBuilder.laneType(stage.typeOf(bound.result(0))), 0);
    List<Value> sums =
        kernel.repeat(
            kernel.number(left.columns().count()),
            Collections.nCopies(ROWS * COLUMNS, zero),
            (inner, before) -> {
              Formula leftAt = offsets(kernel, left.columns()).apply(inner);
              Formula rightAt = offsets(kernel, right.rows()).apply(inner);
              return IntStream.range(0, before.size())
                  .mapToObj(
                      i ->
                          kernel.builder.compute(
                              Opcode.FMA,
                              kernel.read(
                                  bound.operandBuffer(0), leftStarts.get(i / COLUMNS).add(leftAt)),
                              kernel.read(
                                  bound.operandBuffer(1),
                                  rightStarts.get(i % COLUMNS).add(rightAt)),
                              before.get(i)))
                  .toList();
            });
    for (int i = 0; i < sums.size(); i++) {
      Formula place =
          at[0]
              .mul(rows)
              .add(ownRows.get(i / COLUMNS))
              .mul(columns)
              .add(ownColumns.get(i % COLUMNS));
      kernel.store(List.of(bound.result(0)), place, List.of(sums.get(i)));
    }
    long items = left.batch().count() * down * across;
    // Only about a quarter of the code is in the loop.
    kernel.launch("matmul", items, items * (left.columns().count() / 4.0));
  }

  /** Where those rows or columns of one matrix of the batch start. */
  private static List<Formula> starts(
      GridKernel kernel, Layout layout, Formula matrix, Layout.Axes axes, List<Formula> lines) {
    Formula first =
        kernel.number(layout.offset()).add(offsets(kernel, layout.batch()).apply(matrix));
    return lines.stream().map(offsets(kernel, axes)).map(first::add).toList();
  }

  /** {@link Layout.Axes#offsetOf} in a kernel. */
  private static UnaryOperator<Formula> offsets(GridKernel kernel, Layout.Axes axes) {
    Formula[] lengths =
        Arrays.stream(axes.lengths()).skip(1).mapToObj(kernel::number).toArray(Formula[]::new);
    Formula[] strides =
        Arrays.stream(axes.strides()).mapToObj(kernel::number).toArray(Formula[]::new);
    return index -> {
      Formula[] coordinates = GridKernel.split(index, lengths);
      return IntStream.range(0, strides.length)
          .mapToObj(axis -> coordinates[axis].mul(strides[axis]))
          .reduce(Formula::add)
          .orElseThrow();
    };
  }
}
