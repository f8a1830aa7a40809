package dev.tvec.frontend.slope;

import dev.tvec.frontend.trace.Graphs;
import dev.tvec.frontend.trace.Template;
import dev.tvec.frontend.trace.Tracing;
import dev.tvec.ir.Node;
import dev.tvec.ir.Operation;
import dev.tvec.ir.Trace;
import dev.tvec.ir.Walk;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A function's graph, built on stand-ins for its active arguments, so that they differ from all
 * else that has their values.
 */
final class Sweep {
  final List<Node> arguments = new ArrayList<>();
  final List<Node> values;

  /** Its active nodes, each after its operands. A loop stands for all that is inside it. */
  final List<Node> steps = new ArrayList<>();

  private final Set<Node> active = new HashSet<>();

  private Sweep(
      Tracing tracing, UnaryOperator<List<Node>> function, List<Node> at, BitSet varying) {
    for (Node argument : at) {
      boolean varies = varying.get(arguments.size()) && argument.type().isReal();
      arguments.add(varies ? tracing.parameter(argument, argument.dims()) : argument);
      if (varies) {
        active.add(arguments.getLast());
      }
    }
    values = function.apply(arguments);
    Walk walk = Graphs.body(tracing, tracing.parameters(), values);
    Set<Trace> loops = new HashSet<>();
    for (int i = 0; i < walk.size(); i++) {
      if (walk.form(i).operation() instanceof Operation.Loop loop) {
        loops.add(loop.trace());
      }
    }
    for (Node node : walk.nodes()) {
      if (passesChanges(node) && !Collections.disjoint(active, node.form().operands())) {
        active.add(node);
        if (Collections.disjoint(loops, node.traces())) {
          steps.add(node);
        }
      }
    }
  }

  private static boolean passesChanges(Node node) {
    return !(node.form().operation() instanceof Operation.Apply apply
            && Partials.isFlat(apply.operator()))
        && Lists.resultsOf(node).stream().anyMatch(result -> result.type().isReal());
  }

  boolean isActive(Node node) {
    return active.contains(node);
  }

  /** What {@code work} makes of a sweep, on the arguments themselves. */
  static List<@Nullable Node> over(
      UnaryOperator<List<Node>> function,
      List<Node> at,
      BitSet varying,
      Function<Sweep, List<@Nullable Node>> work) {
    Node round = Tracing.round();
    Tracing tracing = new Tracing("a derivative", Tracing.Purpose.DERIVATIVE);
    List<@Nullable Node> made = new ArrayList<>();
    Template template =
        tracing.record(
            () -> {
              made.addAll(work.apply(new Sweep(tracing, function, at, varying)));
              return Lists.present(made);
            });
    BitSet given = Lists.reals(at);
    given.and(varying);
    return Lists.placed(
        template.apply(Graphs.join(round, Lists.picked(at, given))),
        Lists.places(made),
        made.size());
  }

  /** Which results are active. */
  static BitSet activeResults(UnaryOperator<List<Node>> function, List<Node> at, BitSet varying) {
    BitSet results = new BitSet();
    over(
        function,
        at,
        varying,
        sweep -> {
          for (int i = 0; i < sweep.values.size(); i++) {
            results.set(i, sweep.isActive(sweep.values.get(i)));
          }
          return Lists.nulls(0);
        });
    return results;
  }

  /**
   * The same for a function that is repeated, whose results are its first arguments: which
   * arguments are active in some round.
   */
  static BitSet activeInTime(UnaryOperator<List<Node>> step, List<Node> at, BitSet varying) {
    BitSet active = (BitSet) varying.clone();
    for (int before = -1;
        before < active.cardinality();
        active.or(activeResults(step, at, active))) {
      before = active.cardinality();
    }
    return active;
  }
}
