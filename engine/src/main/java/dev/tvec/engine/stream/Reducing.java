package dev.tvec.engine.stream;

import dev.tvec.engine.resolve.Values;
import dev.tvec.ir.CombinerCode;
import dev.tvec.ir.Form;
import dev.tvec.ir.Node;
import dev.tvec.ir.Nodes;
import dev.tvec.ir.Operation.Broadcast;
import dev.tvec.ir.Operation.Copy;
import dev.tvec.ir.Operation.Reduce;
import dev.tvec.ir.Operation.Tuple;
import dev.tvec.ir.Operator;
import dev.tvec.ir.Scope;
import dev.tvec.mm.Storage;
import java.util.ArrayList;
import java.util.List;

/**
 * A reduction of a stream. The engine combines its blocks as a binary counter carries, and folds
 * what remains from the right. A piece is a power of two of blocks, so doing the same with the
 * pieces gives the bits of a reduction in memory.
 */
final class Reducing implements Drain {
  private final Values values;
  private final Node node;
  private final Form form;
  private final Reduce reduce;
  private final int width;
  private final List<List<Node>> partials = new ArrayList<>();
  private long taken;

  Reducing(Values values, Node node, Reduce reduce) {
    this.values = values;
    this.node = node;
    this.form = node.form();
    this.reduce = reduce;
    this.width = reduce.combiner().width();
  }

  private boolean isKeyed() {
    return reduce.scope() instanceof Scope.Keys;
  }

  /** Whether cutting it into pieces leaves its bits alone. */
  boolean isExact() {
    if (!isKeyed()) {
      return reduce.scope() instanceof Scope.All || reduce.scope() instanceof Scope.Axis;
    }
    for (CombinerCode.Step step : reduce.combiner().steps()) {
      Operator operator = step.apply().operator();
      if (step.type().isReal()
          && operator != Operator.MIN
          && operator != Operator.MAX
          && operator != Operator.SELECT) {
        return false;
      }
    }
    return true;
  }

  @Override
  public List<Node> operands() {
    List<Node> operands = new ArrayList<>(form.operands().subList(0, width));
    if (isKeyed()) {
      operands.add(form.operands().getLast());
    }
    return operands;
  }

  @Override
  public List<Node> outputs(List<Node> pieces) {
    List<Node> operands = new ArrayList<>(form.operands());
    for (int i = 0; i < pieces.size(); i++) {
      operands.set(i < width ? i : operands.size() - 1, pieces.get(i));
    }
    // A short axis is summed in another order, but the short end of a long one is not.
    boolean endsAxis = taken > 0 && reduce.scope() instanceof Scope.Axis;
    return Nodes.collective(
        endsAxis ? new Reduce(reduce.combiner(), new Scope.All()) : reduce, operands);
  }

  @Override
  public void accept(List<Storage> outputs, int count) {
    List<Node> partial = new ArrayList<>();
    for (Storage output : outputs) {
      partial.add(Nodes.stored(Keeping.copyOf(output), form.dims(), true));
    }
    for (int carries = Long.numberOfTrailingZeros(++taken); carries > 0; carries--) {
      partial = combine(partials.removeLast(), partial);
    }
    partials.add(partial);
  }

  @Override
  public void finish() {
    List<Node> total = partials.removeLast();
    while (!partials.isEmpty()) {
      total = combine(partials.removeLast(), total);
    }
    node.become(width == 1 ? new Copy() : new Tuple(), total.toArray(new Node[0]));
  }

  private List<Node> combine(List<Node> left, List<Node> right) {
    CombinerCode combiner = reduce.combiner();
    List<Node> numbered = new ArrayList<>(left);
    numbered.addAll(right);
    numbered.addAll(form.operands().subList(2 * width, 2 * width + combiner.captured().size()));
    for (CombinerCode.Step step : combiner.steps()) {
      Node[] operands = step.operands().stream().map(numbered::get).toArray(Node[]::new);
      numbered.add(Node.of(step.apply(), step.type(), operands));
    }
    List<Node> results = new ArrayList<>();
    for (int result : combiner.results()) {
      results.add(Nodes.view(new Broadcast(form.dims()), numbered.get(result)));
    }
    values.evaluate(results);
    return results;
  }
}
