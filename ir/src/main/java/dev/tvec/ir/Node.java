package dev.tvec.ir;

import dev.tvec.mm.ElementType;
import dev.tvec.mm.Storage;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;

/**
 * A value in the deferred graph. The value never changes, but its {@link Form} does: an evaluated
 * node becomes its elements and lets go of its operands.
 */
public final class Node {
  static final Node[] NO_OPERANDS = {};

  private final ElementType type;
  private final List<Trace> traces;

  // The JVM's identity hash costs a runtime call the first time, and most nodes are hashed once.
  private final int hash = ThreadLocalRandom.current().nextInt();

  private Form form;
  private Footprint footprint;
  private int reach;
  private int debut;

  private Node(Operation operation, ElementType type, Node[] operands) {
    this.type = type;
    this.form = new Form(operation, operands);
    this.traces = tracesOf(operation, operands);
    this.footprint = Footprint.of(form, type, null);
  }

  /**
   * A node, which takes over the array of operands. A tuple has the type of its first component.
   * {@link Nodes} has the usual ways to call this.
   *
   * @throws IllegalArgumentException if the operands' shapes do not agree
   */
  public static Node of(Operation operation, ElementType type, Node... operands) {
    return new Node(operation, type, operands);
  }

  public ElementType type() {
    return type;
  }

  /** Read it once for a consistent view: another thread may evaluate this node at any time. */
  public Form form() {
    return form;
  }

  public Dims dims() {
    return form.dims();
  }

  /** The traces whose parameters it depends on. It has a value only if there are none. */
  public List<Trace> traces() {
    return traces;
  }

  public Footprint footprint() {
    return footprint;
  }

  /** Estimates the footprint again, after operands have been evaluated. */
  public void reweigh() {
    footprint = Footprint.of(form, type, footprint);
  }

  /** Starts the estimate afresh, where evaluating early has not made the graph smaller. */
  public void forgetFootprint() {
    footprint = footprint.forgotten();
  }

  /** A measure of how often evaluations have computed this node without keeping it. */
  public int reach() {
    return reach;
  }

  public void setReach(int reach) {
    this.reach = reach;
  }

  /** Where it stood in the first evaluation that computed it; 0 before that. */
  public int debut() {
    return debut;
  }

  public void setDebut(int debut) {
    this.debut = debut;
  }

  /** Replaces the form with an equal one. */
  public synchronized void become(Operation operation, Node... operands) {
    form = new Form(operation, operands);
    reweigh();
  }

  /** The same, unless another thread has replaced {@code seen}: it may have evaluated this node. */
  public synchronized void becomeIfStill(Form seen, Operation operation, Node... operands) {
    if (form == seen) {
      become(operation, operands);
    }
  }

  /** Becomes its evaluated elements, which nobody may change afterwards. */
  public void becomeStored(Storage storage) {
    become(new Operation.Stored(storage, dims(), true), NO_OPERANDS);
  }

  private static List<Trace> tracesOf(Operation operation, Node[] operands) {
    List<Trace> all = List.of();
    for (Node operand : operands) {
      if (all.isEmpty()) {
        all = operand.traces;
      } else if (!operand.traces.isEmpty()) {
        for (Trace trace : operand.traces) {
          all = with(all, trace);
        }
      }
    }
    if (operation instanceof Operation.Parameter parameter) {
      return with(all, parameter.trace());
    } else if (operation instanceof Operation.Counter counter) {
      return with(all, counter.trace());
    } else if (operation instanceof Operation.State state) {
      return with(all, state.trace());
    } else if (operation instanceof Operation.Loop loop) {
      List<Trace> outer = new ArrayList<>(all);
      outer.remove(loop.trace());
      return List.copyOf(outer);
    }
    return all;
  }

  private static List<Trace> with(List<Trace> traces, Trace trace) {
    if (traces.contains(trace)) {
      return traces;
    }
    List<Trace> more = new ArrayList<>(traces);
    more.add(trace);
    return List.copyOf(more);
  }

  @Override
  public boolean equals(Object other) {
    return this == other;
  }

  @Override
  public int hashCode() {
    return hash;
  }
}
