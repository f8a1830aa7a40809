package dev.tvec.frontend.slope;

import dev.tvec.frontend.derive.Aggregates;
import dev.tvec.frontend.derive.Algebra;
import dev.tvec.frontend.derive.Slices;
import dev.tvec.frontend.derive.Views;
import dev.tvec.ir.AwaitsValues;
import dev.tvec.ir.Fault;
import dev.tvec.ir.Form;
import dev.tvec.ir.Node;
import dev.tvec.ir.Nodes;
import dev.tvec.ir.Operation;
import dev.tvec.ir.Operator;
import dev.tvec.ir.Scope;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;

/**
 * The transpose of each linear primitive: it passes a node's weight on to its operands.
 *
 * @param linear tells the operands that depend on a tangent
 */
record Transposes(Node node, Predicate<Node> linear, Weights into) {
  void pass(Node weight) {
    Form form = node.form();
    Node first = form.operand(0);
    switch (form.operation()) {
      case Operation.Apply apply -> elementWise(apply.operator(), weight);
      case Operation.Slice slice -> into.addToSlice(first, slice, weight);
      case Operation.View view -> into.add(first, ViewTransposes.of(view, weight, first.dims()));
      case Operation.Concat concat -> {
        long from = 0;
        for (Node part : form.operands()) {
          long to = from + part.dims().get(concat.axis());
          add(part, Slices.slice(weight, concat.axis(), from, to, 1));
          from = to;
        }
      }
      case Operation.Replace replace -> {
        add(first, Node.of(replace, node.type(), weight, Algebra.zerosLike(form.operand(1))));
        add(form.operand(1), Nodes.view(replace.slice(), weight));
      }
      case Operation.Gather gather -> gather(gather, weight);
      case Operation.Scatter scatter -> scatter(scatter, weight);
      case Operation.Pack _, AwaitsValues.UncountedPack _ -> {
        Node keep = form.operand(1);
        Node places =
            Aggregates.scan(
                Operator.ADD,
                Nodes.convert(keep, Algebra.positionType(keep.dims().length())),
                Aggregates.Over.axis(0),
                true);
        add(first, onlyWhere(keep, Algebra.lookUp(weight, places)));
      }
      case Operation.Distribute _ -> {
        Node sums =
            Aggregates.reduce(
                Operator.ADD, weight, new Aggregates.Over(new Scope.Segments(), form.operand(1)));
        add(
            first,
            Slices.pad(
                sums, 0, 0, first.dims().length() - sums.dims().length(), Operation.Edge.ZERO));
      }
      case Operation.SegmentShift shift ->
          add(
              first,
              shift.clamps()
                  ? ViewTransposes.sumAt(
                      Node.of(
                          shift,
                          Views.flatPositions(first).type(),
                          Views.flatPositions(first),
                          form.operand(1)),
                      weight,
                      first.dims())
                  : Node.of(
                      new Operation.SegmentShift(-shift.offset(), false),
                      node.type(),
                      weight,
                      form.operand(1)));
      case Operation.Reduce reduce -> add(first, Groups.of(form, reduce.scope()).spread(weight));
      case Operation.Scan scan ->
          add(first, Groups.of(form, scan.scope()).sumsFromEnd(weight, scan.exclusive()));
      case Operation.MatMul product -> product(product, weight);
      default -> throw new AssertionError(form.operation() + " is not linear");
    }
  }

  private void add(Node operand, Node weight) {
    if (linear.test(operand)) {
      into.add(operand, weight);
    }
  }

  private static Node onlyWhere(Node condition, Node weight) {
    return Algebra.select(condition, weight, Algebra.number(weight.type(), 0));
  }

  private void elementWise(Operator operator, Node weight) {
    List<Node> operands = node.form().operands();
    for (int i = 0; i < operands.size(); i++) {
      Node operand = operands.get(i);
      if (linear.test(operand)) {
        Node share =
            switch (operator) {
              case ADD -> weight;
              case SUB -> i == 0 ? weight : Algebra.neg(weight);
              case NEG -> Algebra.neg(weight);
              case CONVERT -> Nodes.convert(weight, operand.type());
              case SCALE -> Nodes.apply(operator, weight, operands.get(1 - i));
              case SELECT ->
                  onlyWhere(
                      i == 1 ? operands.getFirst() : Nodes.apply(Operator.NOT, operands.getFirst()),
                      weight);
              default -> throw new AssertionError(operator + " is not linear");
            };
        into.add(operand, ViewTransposes.sumTo(share, operand.dims()));
      }
    }
  }

  private void gather(Operation.Gather gather, Node weight) {
    Node source = node.form().operand(0);
    Node index = node.form().operand(1);
    long length = source.dims().length();
    Fault fault = gather.fault();
    if (fault != null) {
      // The weights need not depend on the gather itself, and a bad index must not pass in silence.
      Fault again =
          new Fault(
              fault.kind(),
              fault.operator(),
              fault.noun(),
              fault.complaint() + " for length " + length,
              fault.site());
      index = Algebra.checked(index, Algebra.outside(index, length), again);
    }
    if (gather.distinct() || index.dims().length() == 1) {
      into.addAt(source, index, weight);
    } else {
      add(source, ViewTransposes.sumAt(index, weight, source.dims()));
    }
  }

  private void scatter(Operation.Scatter scatter, Node weight) {
    Node values = node.form().operand(0);
    Node index = node.form().operand(1);
    add(
        node.form().operand(2),
        Node.of(scatter, node.type(), Algebra.zerosLike(values), index, weight));
    Node read =
        Node.of(new Operation.Gather(null, false, scatter.distinct()), node.type(), weight, index);
    if (!scatter.distinct() && index.dims().length() > 1) {
      Node own = Views.flatPositions(index);
      Node winners =
          Node.of(
              scatter,
              own.type(),
              own,
              index,
              Views.spreadLike(Algebra.number(own.type(), -1), weight));
      read = onlyWhere(Nodes.apply(Operator.EQ, Algebra.lookUp(winners, index), own), read);
    }
    add(values, read);
  }

  private void product(Operation.MatMul product, Node weight) {
    Node left = node.form().operand(0);
    Node right = node.form().operand(1);
    int batch = product.batch();
    int rows = left.dims().rank() - batch - product.inner();
    int columns = right.dims().rank() - batch - product.inner();
    if (linear.test(left)) {
      into.add(
          left,
          Node.of(
              new Operation.MatMul(batch, columns),
              node.type(),
              weight,
              turned(right, batch, product.inner())));
    } else {
      into.add(
          right,
          Node.of(
              new Operation.MatMul(batch, rows), node.type(), turned(left, batch, rows), weight));
    }
  }

  /** Exchanges the {@code count} axes after the batch with the rest. */
  private static Node turned(Node matrices, int batch, int count) {
    int[] axes = new int[matrices.dims().rank()];
    Arrays.setAll(
        axes, axis -> axis < batch ? axis : batch + (axis - batch + count) % (axes.length - batch));
    return Views.transpose(matrices, axes);
  }
}
