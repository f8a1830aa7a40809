package dev.tvec.frontend.derive;

import dev.tvec.ir.CombinerCode;
import dev.tvec.ir.Dims;
import dev.tvec.ir.Form;
import dev.tvec.ir.Node;
import dev.tvec.ir.Operation;
import dev.tvec.ir.Operator;
import dev.tvec.ir.Trace;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Writes out a reduction along a short axis, such as three colours or eight centres, as
 * element-wise arithmetic on the planes across it. Its producers and consumers then share one
 * kernel with it. The order is the reduction's own, so the bits are too.
 */
final class ShortAxis {
  /** Below {@code Scope.Axis.SHORTEST_SPLIT}, since planes are folded in sequence. */
  private static final int LONGEST = 16;

  private static final int MOST_NODES = 512;

  /** With fewer, building the nodes takes longer than they save. */
  private static final int ELEMENTS_PER_NODE = 256;

  private static final int SMALLEST_PLANE = 1024;
  private static final int MOST_VIEWS = 8;

  private final Dims domain;
  private final int axis;
  private final int length;

  /** The nodes that are repeated for each plane, with the forms that they had when counted. */
  private final Map<Node, Form> repeated = new HashMap<>();

  private final Set<Node> leaves = new HashSet<>();

  /** The leaves that are the same on every plane. */
  private final Map<Node, Node> constant = new HashMap<>();

  private ShortAxis(Dims domain, int axis) {
    this.domain = domain;
    this.axis = axis;
    this.length = (int) domain.get(axis);
  }

  /** The results of a reduction with these operands; null if it had better stay one. */
  static @Nullable List<Node> reduce(CombinerCode combiner, int axis, List<Node> operands) {
    Dims domain = operands.getFirst().dims();
    if (!domain.isKnown()
        || losesItsRule(combiner, operands.getFirst())
        || domain.get(axis) < 2
        || domain.get(axis) > LONGEST
        || domain.length() / domain.get(axis) < SMALLEST_PLANE) {
      return null;
    }
    ShortAxis it = new ShortAxis(domain, axis);
    long nodes = Math.min(MOST_NODES, domain.length() / ELEMENTS_PER_NODE);
    long room = nodes / it.length - combiner.steps().size();
    for (Node value : operands.subList(0, combiner.width())) {
      if (!value.dims().equals(domain) || !it.admits(value, room)) {
        return null;
      }
    }
    return it.fold(combiner, operands);
  }

  /** A chain of maxima would share a slope unequally among ties. */
  private static boolean losesItsRule(CombinerCode combiner, Node values) {
    boolean differentiated = false;
    for (Trace trace : values.traces()) {
      differentiated |= trace.isDifferentiated();
    }
    return differentiated && combiner.isBuiltIn() && combiner.operator() != Operator.ADD;
  }

  private boolean admits(Node node, long room) {
    if (repeated.containsKey(node) || leaves.contains(node)) {
      return true;
    }
    Form form = node.form();
    boolean whole = form.dims().length() > domain.length() / 2;
    boolean opens =
        form.operation() instanceof Operation.Broadcast
            || (form.operation() instanceof Operation.Apply && whole && node.reach() == 0);
    if (!opens || !form.isSettled()) {
      leaves.add(node);
      return room >= 0 && form.dims().isKnown() && (!whole || isFreeToSlice(form));
    }
    repeated.put(node, form);
    boolean admitted = repeated.size() <= room;
    for (int i = 0; admitted && i < form.arity(); i++) {
      admitted = admits(form.operand(i), room);
    }
    return admitted;
  }

  /** Slices of anything computed would have it stored, at full size. */
  private static boolean isFreeToSlice(Form leaf) {
    Form form = leaf;
    for (int i = 0; i < MOST_VIEWS && form.operation() instanceof Operation.View; i++) {
      form = form.operand(0).form();
    }
    return form.arity() == 0 && !(form.operation() instanceof Operation.Random);
  }

  private List<Node> fold(CombinerCode combiner, List<Node> operands) {
    int width = combiner.width();
    List<Node> totals = operands.subList(width, 2 * width);
    for (int position = 0; position < length; position++) {
      Map<Node, Node> plane = new HashMap<>();
      List<Node> values = new ArrayList<>();
      for (Node value : operands.subList(0, width)) {
        values.add(at(value, position, plane));
      }
      totals = combiner.apply(totals, values, operands.subList(2 * width, operands.size()));
    }
    return totals.stream()
        .map(total -> Views.spread("reduce", total, domain.without(axis)))
        .toList();
  }

  /** A node on one plane, in a shape that broadcasts to the plane's. */
  private Node at(Node node, int position, Map<Node, Node> plane) {
    Node known = plane.get(node);
    if (known != null) {
      return known;
    }
    Form form = repeated.get(node);
    if (form == null) {
      known = leafAt(node, position);
    } else if (form.operation() instanceof Operation.Broadcast) {
      known = at(form.operand(0), position, plane);
    } else {
      Node[] operands = new Node[form.arity()];
      for (int i = 0; i < operands.length; i++) {
        operands[i] = at(form.operand(i), position, plane);
      }
      known = Node.of(form.operation(), node.type(), operands);
    }
    plane.put(node, known);
    return known;
  }

  private Node leafAt(Node leaf, int position) {
    Form form = leaf.form();
    Dims dims = form.dims();
    int own = axis - domain.rank() + dims.rank();
    if (own < 0) {
      return leaf;
    }
    if (dims.get(own) == 1) {
      return constant.computeIfAbsent(leaf, _ -> Views.reshaped(leaf, dims.without(own)));
    }
    Form source = form.operation() instanceof Operation.Reshape ? form.operand(0).form() : form;
    if (source.operation() instanceof Operation.Index && dims.length() == length) {
      return Algebra.number(leaf.type(), position);
    }
    return Views.reshaped(Slices.slice(leaf, own, position, position + 1, 1), dims.without(own));
  }
}
