package dev.tvec.engine.resolve;

import dev.tvec.frontend.trace.Graphs;
import dev.tvec.ir.AwaitsValues.Call;
import dev.tvec.ir.Memo;
import dev.tvec.ir.Node;
import dev.tvec.ir.Nodes;
import dev.tvec.ir.Trace;
import dev.tvec.ir.Updates;
import dev.tvec.mm.Storage;
import java.lang.ref.SoftReference;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Runs compiled functions that have loops, and keeps the routines of the latest for their next
 * calls. Thread-safe.
 */
final class LoopingCalls {
  private static final int MOST_KEPT = 16;

  /** It holds the buffers of its last run, so it is kept only softly. */
  private record Planned(Round round, Spares spares) {}

  /**
   * By the identity of a call's memo. A routine is out of here while it runs, since it belongs to
   * one thread.
   */
  private final LinkedHashMap<Memo, SoftReference<Planned>> idle = new LinkedHashMap<>();

  List<Node> run(Values values, Call call, List<Node> inputs, @Nullable Consumer<String> observer) {
    List<Node> elements = inputs.stream().map(Updates::elementsOf).toList();
    Storage[] outputs = new Storage[call.results().size()];
    try {
      values.evaluate(elements.stream().filter(input -> input.form().arity() > 0).toList());
      Planned planned = take(call);
      planned = planned != null ? planned : plan(values, call, inputs);
      if (planned == null) {
        return Calls.replay(call, inputs);
      }
      Storage[] arguments = Calls.arguments(values, elements);
      for (int i = 0; i < arguments.length; i++) {
        arguments[i] =
            arguments[i].fillsArray()
                ? arguments[i]
                : new Spares(values.resources()).copyOf(arguments[i]);
      }
      if (observer != null) {
        observer.accept("a compiled function runs:\n" + planned.round().explain().indent(2));
      }
      try (Round round = planned.round()) {
        round.run(arguments, outputs, true);
      }
      planned.spares().forgetTaken();
      keep(call, planned);
    } catch (IndexOutOfBoundsException | ArithmeticException | IllegalArgumentException _) {
      // The fault belongs only to the results that depend on it.
      return Calls.replay(call, inputs);
    }
    return IntStream.range(0, outputs.length)
        .mapToObj(i -> Nodes.stored(outputs[i], call.results().get(i).dims(), true))
        .toList();
  }

  private static @Nullable Planned plan(Values values, Call call, List<Node> inputs) {
    Invariants.evaluate(values, call.captured());
    List<Node> parameters = Graphs.parametersLike(new Trace(call.name()), inputs);
    Spares spares = new Spares(values.resources());
    Round round =
        Round.plan(Routines::plan, values, spares, parameters, 0, Calls.replay(call, parameters));
    if (round != null && values.resources().offload() == null) {
      round.loosen();
    }
    return round == null ? null : new Planned(round, spares);
  }

  private synchronized @Nullable Planned take(Call call) {
    SoftReference<Planned> kept = idle.remove(call.plan());
    return kept == null ? null : kept.get();
  }

  private synchronized void keep(Call call, Planned planned) {
    idle.putLast(call.plan(), new SoftReference<>(planned));
    if (idle.size() > MOST_KEPT) {
      idle.pollFirstEntry();
    }
  }

  synchronized void clear() {
    idle.clear();
  }
}
