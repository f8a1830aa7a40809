package dev.tvec.frontend.slope;

import dev.tvec.frontend.derive.Algebra;
import dev.tvec.ir.AwaitsShapes;
import dev.tvec.ir.AwaitsValues;
import dev.tvec.ir.Key;
import dev.tvec.ir.Node;
import dev.tvec.ir.Operation;
import dev.tvec.ir.Subgraph;
import dev.tvec.ir.Trace;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** All that a subgraph computes, as a key. Tracing the same Java again gives an equal one. */
final class SubgraphKey {
  private final List<Object> parts = new ArrayList<>();
  private final List<Trace> loops = new ArrayList<>();
  private final int hash;

  SubgraphKey(Subgraph subgraph) {
    add(subgraph);
    hash = parts.hashCode();
    loops.clear();
  }

  private void add(@Nullable Subgraph subgraph) {
    if (subgraph == null) {
      return;
    }
    Key numbers = new Key(4 * subgraph.size());
    numbers.add(subgraph.parameters());
    numbers.add(subgraph.captures());
    for (Node constant : subgraph.constants()) {
      parts.add(constant.type());
      numbers.add(Objects.requireNonNull(Algebra.constantBits(constant)));
    }
    for (Subgraph.Definition definition : subgraph.definitions()) {
      add(definition.operation());
      numbers.add(~definition.type().ordinal());
      for (int operand : definition.operands()) {
        numbers.add(operand);
      }
    }
    numbers.add(Long.MIN_VALUE);
    for (int result : subgraph.results()) {
      numbers.add(result);
    }
    parts.add(numbers);
  }

  /** An operation is a record, and is equal by its components, but for a trace or a subgraph. */
  private void add(Operation operation) {
    parts.add(
        switch (operation) {
          case Operation.Counter counter -> List.of("counter", numberOf(counter.trace()));
          case Operation.State state -> List.of("state", numberOf(state.trace()));
          case Operation.Loop loop ->
              List.of(loop.trace().name(), numberOf(loop.trace()), loop.width());
          case AwaitsValues.Rounds it ->
              with(it.round(), it.rules(), it.times(), it.conditional(), it.steady(), it.results());
          case AwaitsValues.Recurrence it ->
              with(it.step(), it.outer(), it.length(), it.inner(), it.segmented(), it.results());
          case AwaitsShapes.Mapped it -> with(it.function(), it.results());
          case AwaitsShapes.Recur it -> with(it.step(), it.scope(), it.states(), it.results());
          case AwaitsShapes.Ruled it -> with(it.function(), it.rules(), it.results());
          case AwaitsShapes.Repeat it -> {
            add(it.condition());
            yield with(it.body(), it.name(), it.times(), it.asked(), it.results());
          }
          default -> operation;
        });
  }

  private List<Object> with(Subgraph subgraph, Object... others) {
    add(subgraph);
    return List.of(others);
  }

  private int numberOf(Trace loop) {
    if (!loops.contains(loop)) {
      loops.add(loop);
    }
    return loops.indexOf(loop);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return this == other
        || (other instanceof SubgraphKey structure
            && hash == structure.hash
            && parts.equals(structure.parts));
  }

  @Override
  public int hashCode() {
    return hash;
  }
}
