package dev.tvec.frontend.slope;

import dev.tvec.frontend.derive.Aggregates;
import dev.tvec.frontend.derive.Algebra;
import dev.tvec.frontend.derive.Slabs;
import dev.tvec.frontend.derive.Slices;
import dev.tvec.frontend.derive.Views;
import dev.tvec.frontend.trace.Graphs;
import dev.tvec.ir.Dims;
import dev.tvec.ir.Form;
import dev.tvec.ir.Node;
import dev.tvec.ir.Operation;
import dev.tvec.ir.Operator;
import dev.tvec.ir.Scope;
import dev.tvec.ir.Site;
import java.util.Objects;

/** What a collective combines, among values of that shape. */
record Groups(Aggregates.Over over, Dims dims) {
  static Groups of(Form collective, Scope scope) {
    boolean dense = scope instanceof Scope.All || scope instanceof Scope.Axis;
    return new Groups(
        new Aggregates.Over(scope, dense ? null : collective.operands().getLast()),
        collective.operand(0).dims());
  }

  /** The offsets or the keys. */
  Node operand() {
    return Objects.requireNonNull(over.operand());
  }

  /** From a value for each group to one for each element. */
  Node spread(Node each) {
    return switch (over.scope()) {
      case Scope.All _ -> Graphs.broadcast(each, dims);
      case Scope.Axis along -> Graphs.broadcast(Views.expand(each, along.axis()), dims);
      case Scope.Segments _ ->
          Node.of(new Operation.Distribute(dims.length()), each.type(), each, operand());
      case Scope.Keys _ -> Algebra.lookUp(each, operand());
      case Scope.KeyedRows _ -> Slabs.take("addReduce", each, 0, operand(), Site.ofCaller());
    };
  }

  /** The running sums from the end of each group. */
  Node sumsFromEnd(Node values, boolean exclusive) {
    int axis = over.scope() instanceof Scope.Axis along ? along.axis() : 0;
    Node turned = over.operand() == null ? null : Slices.reverse(operand(), 0);
    if (turned != null && over.scope() instanceof Scope.Segments) {
      turned = Algebra.sub(Graphs.number(dims.length()), turned);
    }
    return Slices.reverse(
        Aggregates.scan(
            Operator.ADD,
            Slices.reverse(values, axis),
            new Aggregates.Over(over.scope(), turned),
            exclusive),
        axis);
  }
}
