package dev.tvec.differential;

import dev.tvec.differential.Script.Ask;
import dev.tvec.differential.Script.Request;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Makes a failing program shorter, one greedy change at a time. */
final class Shrinker {
  private Shrinker() {}

  static Script shrink(Script failing, Predicate<Script> fails) {
    Script best = failing;
    for (int i = 0; i < 4; i++) {
      for (int length : List.of(2, 3, 5, 9, 17, 65, 1025, 4097)) {
        List<Integer> lengths = new ArrayList<>(best.lengths());
        if (length < lengths.set(i, length)) {
          best =
              Optional.of(failing.generator().draw(failing.seed(), lengths, failing.twist()))
                  .filter(fails)
                  .orElse(best);
        }
      }
    }
    for (Optional<Script> next = Optional.of(best);
        next.isPresent();
        next = simpler(best).filter(fails).findFirst()) {
      best = next.get();
    }
    return best;
  }

  /** Each of these has fewer steps or asks for less. */
  private static Stream<Script> simpler(Script program) {
    List<Line> terms = program.terms();
    List<Line> vectors =
        terms.stream()
            .filter(
                term ->
                    term.value.components.isEmpty()
                        && term.value.elements.length == term.shape().count()
                        && !term.text.matches("(?s)(Nesting|TVecs).*|.*nesting\\(\\)"))
            .toList();
    List<List<Request>> fewer = new ArrayList<>();
    for (Line term : vectors) {
      if (term.id < terms.getLast().id) {
        fewer.add(List.of(new Request(Ask.COPY_OUT, List.of(term), 0)));
      }
    }
    List<Request> requests = program.requests();
    for (int i = 0; i < requests.size(); i++) {
      Request request = requests.get(i);
      List<Request> without = new ArrayList<>(requests);
      without.remove(i);
      fewer.add(without);
      for (Line dropped : request.terms()) {
        List<Line> rest = request.terms().stream().filter(term -> !term.equals(dropped)).toList();
        if (!rest.isEmpty()) {
          fewer.add(new ArrayList<>(without));
          fewer.getLast().add(i, new Request(request.ask(), rest, request.variant()));
        }
      }
    }
    Stream<Script> frozen =
        vectors.reversed().stream()
            .filter(term -> !program.isFrozen(term) && !term.operands.isEmpty())
            .map(program::freezing);
    return Stream.concat(fewer.stream().map(program::asking), frozen);
  }
}
