package dev.tvec.frontend.trace;

import dev.tvec.ir.Dims;
import dev.tvec.ir.Node;
import dev.tvec.ir.Shapes;
import dev.tvec.mm.Storage;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The tracing of a prepared call. The memory that it wraps becomes parameters, and what it copies
 * out, results.
 */
public final class Preparation {
  private static final String NAME = "prepare";

  /** Before each run, {@code first} takes the number of the first of {@code count} new draws. */
  public record Drawing(Draws draws, long count, Storage first) {}

  /**
   * What was traced.
   *
   * @param parameters what the template takes
   * @param sources their elements
   * @param destinations where each of its results goes
   */
  public record Traced(
      Template template,
      List<Node> parameters,
      List<Storage> sources,
      List<Storage> destinations,
      List<Drawing> drawings) {}

  private final Tracing tracing = new Tracing(NAME, Tracing.Purpose.PREPARE);
  private final Map<Node, Storage> sources = new HashMap<>();
  private final List<Node> results = new ArrayList<>();
  private final List<Storage> destinations = new ArrayList<>();

  private Preparation() {
    tracing.preparation = this;
  }

  public static Traced trace(Runnable call) {
    if (Tracing.innermost() != null) {
      throw new IllegalStateException(
          NAME + ": a call cannot be prepared inside a traced function");
    }
    return new Preparation().record(call);
  }

  /** The one in progress on this thread, if any. */
  public static @Nullable Preparation current() {
    return Tracing.preparing();
  }

  /** Refuses a wish for a value while a call is being prepared. */
  public static void requireNone(String operator) {
    if (current() != null) {
      throw new IllegalStateException(
          operator
              + ": nothing has a value inside "
              + NAME
              + "; copy results out to an array or a segment, and read them after a run");
    }
  }

  private Traced record(Runnable call) {
    Template template =
        tracing.record(
            () -> {
              call.run();
              return results;
            });
    List<Storage> all = new ArrayList<>();
    for (Node parameter : tracing.parameters()) {
      all.add(sources.computeIfAbsent(parameter, number -> Storage.allocate(number.type(), 1)));
    }
    List<Drawing> drawings =
        tracing.reservations().stream()
            .map(
                each ->
                    new Drawing(
                        each.draws(),
                        each.count(),
                        all.get(tracing.parameters().indexOf(each.first()))))
            .toList();
    return new Traced(template, tracing.parameters(), all, destinations, drawings);
  }

  /** A flat vector that has the elements of {@code memory} as they are in each run. */
  public Node wrap(Storage memory) {
    for (Map.Entry<Node, Storage> known : sources.entrySet()) {
      if (known.getValue().sameMemory(memory)) {
        return known.getKey();
      }
    }
    Node parameter = Graphs.parameter(tracing, memory.type(), Dims.of(memory.length()));
    tracing.parameters().add(parameter);
    sources.put(parameter, memory);
    return parameter;
  }

  public void copyOut(Node node, Storage into) {
    if (!tracing.equals(Tracing.innermost())) {
      throw new IllegalStateException(
          "copyOut: inside " + NAME + ", call it outside any other traced function");
    }
    into.requireWritable();
    if (node.dims().isKnown()) {
      Shapes.requireFills(node.dims(), into);
    }
    results.add(node);
    destinations.add(into);
  }
}
