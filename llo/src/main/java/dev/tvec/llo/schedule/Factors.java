package dev.tvec.llo.schedule;

import dev.tvec.hlo.Fusion;
import dev.tvec.ir.Dims;
import dev.tvec.ir.Form;
import dev.tvec.ir.Operation;
import dev.tvec.ir.Term;
import dev.tvec.ir.Walk;
import dev.tvec.llo.address.Grid;
import dev.tvec.llo.product.Layout;
import java.util.Arrays;
import java.util.List;

/** Where a product finds its operands, with the lengths of one run. */
public record Factors(Layout left, Layout right) {
  static Factors of(Fusion fusion, Term term, Walk walk) {
    Operation.MatMul product = (Operation.MatMul) walk.form(term.slot()).operation();
    List<Term> left = fusion.viewsOf(term, 0);
    return new Factors(
        layoutOf(left, walk, product.batch(), left.getFirst().shape().rank() - product.inner()),
        layoutOf(
            fusion.viewsOf(term, 1), walk, product.batch(), product.batch() + product.inner()));
  }

  long inner() {
    return left.columns().count();
  }

  private static Layout layoutOf(List<Term> views, Walk walk, int firstRow, int firstColumn) {
    Dims dims = walk.form(views.getLast().slot()).dims();
    long[] strides = Grid.rowMajor(dims.toArray(), Grid.NO_AXIS);
    long offset = 0;
    for (Term view : views.subList(0, views.size() - 1).reversed()) {
      Form form = walk.form(view.slot());
      if (form.operation() instanceof Operation.Slice slice) {
        offset += slice.from() * strides[slice.axis()];
      }
      strides = stridesOf((Operation.View) form.operation(), form.dims(), dims, strides);
      dims = form.dims();
    }
    return Layout.of(offset, dims.toArray(), strides, firstRow, firstColumn);
  }

  private static long[] stridesOf(Operation.View view, Dims dims, Dims operand, long[] beneath) {
    long[] strides = Arrays.copyOf(beneath, dims.rank());
    switch (view) {
      case Operation.Slice slice -> strides[slice.axis()] *= slice.step();
      case Operation.Transpose transpose ->
          Arrays.setAll(strides, axis -> beneath[transpose.axes().get(axis)]);
      case Operation.Windows windows -> {
        strides[dims.rank() - 1] = beneath[windows.axis()];
        strides[windows.axis()] *= windows.step();
      }
      case Operation.Broadcast _ -> {
        int added = dims.rank() - operand.rank();
        Arrays.setAll(
            strides,
            axis -> axis < added || operand.get(axis - added) == 1 ? 0 : beneath[axis - added]);
      }
      case Operation.Reshape _ -> {
        for (int axis = 0, from = 0; axis < strides.length; axis++) {
          while (dims.get(axis) != 1 && operand.get(from) == 1) {
            from++;
          }
          strides[axis] = dims.get(axis) == 1 ? 0 : beneath[from++];
        }
      }
      case Operation.Shift _, Operation.Pad _ ->
          throw new AssertionError("a border has no strides");
    }
    return strides;
  }
}
