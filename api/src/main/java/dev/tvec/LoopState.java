package dev.tvec;

import dev.tvec.frontend.trace.TracedLoops;
import dev.tvec.ir.Node;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/**
 * Carries a user's state through a traced loop, which sees only nodes.
 *
 * @param <S> the class of the state
 */
final class LoopState<S> {
  private final String name;
  private final Bundle<S> initial;

  /** What the body returned, for its tolerances. */
  private Bundle<S> returned;

  private boolean keepsNestings = true;

  LoopState(String name, S initial) {
    this.name = name;
    this.initial = new Bundle<>(name, "the initial state", initial);
    this.returned = this.initial;
  }

  S counted(long times, BiFunction<I64, S, S> body) {
    List<Node> end =
        TracedLoops.counted(
            times,
            initial.elements(),
            (counter, elements) -> {
              List<TVec<?>> state = new ArrayList<>();
              for (TVec<?> vector : initial.vectors) {
                state.add(vector.with(elements.get(state.size())));
              }
              accept(body.apply(new I64(counter, null, null), initial.with(state)));
              return underNestingsOf(state);
            });
    return finish(end, initial.vectors);
  }

  S conditional(Function<S, Bool> condition, UnaryOperator<S> body) {
    List<List<Integer>> places = initial.places();
    List<Node> end =
        TracedLoops.conditional(
            initial.nodes(),
            nodes -> {
              List<TVec<?>> state = initial.onNodes(nodes, places);
              Bool test = condition.apply(initial.with(state));
              keepsNestings = Require.present(name, "the condition's result", test).rank() > 0;
              return test.node;
            },
            nodes -> {
              List<TVec<?>> state = initial.onNodes(nodes, places);
              accept(body.apply(initial.with(state)));
              if (!keepsNestings) {
                return withOwnNestings(places);
              }
              List<Node> next = underNestingsOf(state);
              next.addAll(nodes.subList(next.size(), nodes.size()));
              return next;
            });
    return finish(end, keepsNestings ? initial.vectors : initial.onNodes(end, places));
  }

  private void accept(S next) {
    returned = initial.alike(name, "the body's result", next);
    for (int i = 0; i < initial.vectors.size(); i++) {
      TVec<?> before = initial.vectors.get(i);
      TVec<?> after = returned.vectors.get(i);
      if (!kind(before).equals(kind(after))) {
        throw new IllegalArgumentException(
            name
                + ": a round changes the state's kind of shape from "
                + before
                + " to "
                + after
                + "; restore it with applyNesting or flatten");
      }
    }
  }

  private static List<Integer> kind(TVec<?> vector) {
    return vector.nesting == null ? List.of() : vector.nesting.kind();
  }

  /** The returned elements, which fault unless they have kept those nestings. */
  private List<Node> underNestingsOf(List<TVec<?>> state) {
    List<Node> next = new ArrayList<>();
    for (TVec<?> after : returned.vectors) {
      next.add(new Agreement(name, state.get(next.size()), after).guarded(after.node));
    }
    return next;
  }

  /**
   * The returned nodes. Vectors that began with one nesting are traced with one, and must agree.
   */
  private List<Node> withOwnNestings(List<List<Integer>> places) {
    List<Node> next = returned.elements();
    Map<Integer, TVec<?>> owners = new HashMap<>();
    for (int i = 0; i < places.size(); i++) {
      TVec<?> after = returned.vectors.get(i);
      for (int depth = 1; depth < places.get(i).size(); depth++) {
        int place = places.get(i).get(depth);
        Node level = after.nodes().get(depth);
        TVec<?> owner = owners.putIfAbsent(place, after);
        if (owner == null) {
          next.add(level);
        } else if (!level.equals(next.get(place))) {
          next.set(i, new Agreement(name, owner, after).guarded(next.get(i)));
        }
      }
    }
    return next;
  }

  private S finish(List<Node> elements, List<TVec<?>> nested) {
    List<TVec<?>> end = new ArrayList<>();
    for (TVec<?> after : returned.vectors) {
      int i = end.size();
      end.add(after.make(elements.get(i), nested.get(i).nesting, after.tolerance));
    }
    return initial.with(end);
  }
}
