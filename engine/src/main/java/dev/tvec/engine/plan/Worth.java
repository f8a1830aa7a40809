package dev.tvec.engine.plan;

import dev.tvec.ir.Fault;
import dev.tvec.ir.Form;
import dev.tvec.ir.Node;
import dev.tvec.ir.Operation;
import dev.tvec.ir.Operation.Apply;
import dev.tvec.ir.Operation.Collective;
import dev.tvec.ir.Operation.Copy;
import dev.tvec.ir.Operation.Distribute;
import dev.tvec.ir.Operation.Loop;
import dev.tvec.ir.Operation.Pending;
import dev.tvec.ir.Operation.SegmentShift;
import dev.tvec.ir.Operation.Tuple;
import dev.tvec.ir.Operation.View;
import dev.tvec.ir.Walk;
import java.util.List;

/** Judges which nodes would repay the memory that storing them takes. */
public final class Worth {
  /** The reach of a node that a call of the user's has computed. */
  static final int SEEN = 2;

  /** A graph this light is cheap enough to repeat, if its value would take far more memory. */
  private static final int LIGHT = 64;

  /** More views than an expression is likely to pile up without a loop. */
  private static final int MOST_VIEWS = 16;

  /** An operator that costs no more additions than this is as fast as a load of its value. */
  private static final int TRIVIAL_COST = 2;

  /** In additions. A gather or a collective counts as half of it. */
  private static final int DEAR = 48;

  /** A value that takes this many times the memory that it is made from is mostly repetition. */
  private static final int INFLATION = 4;

  /** Inputs count as at least this large, so that no value which fits the cache seems inflated. */
  private static final long LEAST_INPUT_BYTES = 1 << 16;

  private Worth() {}

  /** Whether the slot is computed, and no call of the user's has done so yet. */
  static boolean isNew(Walk walk, int slot) {
    return walk.form(slot).arity() > 0 && walk.node(slot).reach() < SEEN;
  }

  /** Whether it is one value, outside any trace, that storing would spare some work. */
  public static boolean isStorable(Node node, Form form) {
    return !isShallowView(form) && node.traces().isEmpty() && !isTuple(form);
  }

  /** A view costs nothing to repeat, unless a loop has piled it on many others. */
  private static boolean isShallowView(Form form) {
    int depth = 0;
    for (Form each = form; isView(each) && depth <= MOST_VIEWS; each = each.operand(0).form()) {
      depth++;
    }
    return depth > 0 && depth <= MOST_VIEWS;
  }

  private static boolean isView(Form form) {
    return form.operation() instanceof View || form.operation() instanceof Copy;
  }

  public static boolean isTuple(Form form) {
    Operation operation = form.operation();
    return operation instanceof Loop
        || operation instanceof Tuple
        || (operation instanceof Collective collective && collective.combiner().width() > 1)
        || (operation instanceof Pending pending && pending.results().size() > 1);
  }

  /** Not a generator, nor one cheap operator, nor a light graph that a broadcast has blown up. */
  static boolean isWorthKeeping(Node node, Form form) {
    Operation operation = form.operation();
    if (form.arity() == 0
        || operation instanceof Operation.Random
        || operation instanceof Distribute
        || operation instanceof SegmentShift) {
      return false;
    }
    if (operation instanceof Operation.Check check) {
      // Every use stores a nesting's offsets anyway, however little they are made from. Keys or
      // indices
      // in memory are checked as fast as a copy of them would be loaded.
      if (check.fault().kind() == Fault.Kind.ARGUMENT) {
        return true;
      } else if (form.operand(0).form().arity() == 0) {
        return false;
      }
    }
    boolean trivial = operation instanceof Apply apply && apply.operator().cost() <= TRIVIAL_COST;
    for (int i = 0; trivial && i < form.arity(); i++) {
      trivial = form.operand(i).form().arity() == 0;
    }
    return !trivial && !(isInflated(node) && node.footprint().weight() < LIGHT);
  }

  /** Whether computing it takes several times as long as storing it in new memory would. */
  static boolean isDear(Node node) {
    long length = node.dims().length();
    if (length * node.type().bytes() < LEAST_INPUT_BYTES
        || !isStorable(node, node.form())
        || isInflated(node)) {
      return false;
    }
    Walk walk = Walk.of(List.of(node), each -> each.dims().length() >= length);
    int cost = 0;
    for (int slot = 0; slot < walk.size() && cost < DEAR; slot++) {
      Operation operation = walk.form(slot).operation();
      cost +=
          operation instanceof Apply apply
              ? apply.operator().cost()
              : operation instanceof Operation.Gather || operation instanceof Collective
                  ? DEAR / 2
                  : 0;
    }
    return cost >= DEAR;
  }

  public static boolean isInflated(Node node) {
    return bytesOf(node) > INFLATION * Math.max(node.footprint().bytes(), LEAST_INPUT_BYTES);
  }

  public static long bytesOf(Node node) {
    return node.dims().length() * node.type().bytes();
  }
}
