package dev.tvec.differential;

import dev.tvec.TVec;
import dev.tvec.TVecs;
import dev.tvec.differential.Memory.Region;
import dev.tvec.differential.Script.Request;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletionException;

/** Runs a program with tvec, and compares all that it asks for with the naive evaluator. */
final class Playback {
  private final Script program;
  private final Memory memory;
  private final Map<Line, Object> built = new HashMap<>();

  private Playback(Script program, Memory memory) {
    this.program = program;
    this.memory = memory;
  }

  /** What went wrong, if anything. */
  static Optional<Throwable> of(Script program, Configuration configuration) {
    try (Memory memory = new Memory()) {
      Playback run = new Playback(program, memory);
      configuration.engine().run(() -> program.requests().forEach(run::serve));
      return Optional.empty();
    } catch (RuntimeException | AssertionError | LinkageError failure) {
      return Optional.of(failure);
    }
  }

  private Object build(Line term) {
    if (!built.containsKey(term)) {
      built.put(
          term,
          program.isFrozen(term)
              ? term.value.toVector()
              : term.builder.build(memory, term.operands.stream().map(this::build).toArray()));
    }
    return built.get(term);
  }

  private void serve(Request request) {
    List<Line> terms = request.terms();
    // Outside the try: building never throws a fault.
    TVec<?>[] vectors = terms.stream().map(this::build).toArray(TVec<?>[]::new);
    Optional<String> complaint =
        terms.stream()
            .filter(term -> !program.isFrozen(term))
            .flatMap(term -> term.value.complaint.stream())
            .findFirst();
    try {
      if (ask(request, terms.getFirst(), vectors)) {
        require(complaint.isEmpty(), "no fault was thrown for " + complaint.orElse(""));
      }
    } catch (RuntimeException thrown) {
      Throwable fault = thrown instanceof CompletionException ? thrown.getCause() : thrown;
      // The engine's own slips have these classes too, but name no caller.
      if (terms.stream().noneMatch(term -> term.value.faults.contains(fault.getClass()))
          || !String.valueOf(fault.getMessage()).contains("Api.java")) {
        throw thrown;
      }
      if (terms.size() == 1
          && terms.getFirst().operands.stream()
              .allMatch(operand -> operand.value.faults.isEmpty())) {
        require(
            fault.getMessage().contains(complaint.orElse("")),
            "expected " + complaint.orElse("") + " in " + fault);
      }
    }
  }

  /** Returns whether it asked for values. */
  private boolean ask(Request request, Line term, TVec<?>[] vectors) {
    TVec<?> vector = vectors[0];
    switch (request.ask()) {
      case DIMS -> {
        checkShape(term, vector);
        return false;
      }
      case EXPLAIN -> {
        require(!vector.explain().isBlank(), "nothing was explained");
        return false;
      }
      case INTO_MEMORY -> {
        Memory.Kind kind = Memory.Kind.values()[request.variant() % 4];
        Region region =
            memory.allocate(
                kind,
                term.type(),
                Expected.of(term.type(), term.shape(), _ -> term.type().of(55)).elements);
        copyInto(term, vector, region);
        require(region.marginsAreIntact(), "copyOut wrote outside its destination");
      }
      case INTO_INPUT -> {
        List<Region> fitting =
            memory.wrapped.stream()
                .map(Map.Entry::getKey)
                .filter(
                    region ->
                        region.type() == term.type() && region.length() == term.shape().count())
                .toList();
        if (!fitting.isEmpty()) {
          copyInto(
              term,
              vector,
              fitting
                  .get(request.variant() % fitting.size())
                  .skewed(request.variant() / 10 % 5 - 2));
          return true;
        }
      }
      case COPY_OUT -> {}
      case EVAL -> vector.eval();
      case EVAL_ASYNC -> {
        // Confined memory stays with its thread.
        require(
            vector.equals(memory.isConfined() ? vector.eval() : vector.evalAsync().join()),
            "another vector came back");
      }
      case EVAL_ALL -> TVecs.evalAll(vectors);
      case EVAL_AND_RELEASE -> {
        TVecs.evalAll(vectors);
        memory.wrapped.forEach(entry -> entry.getKey().scribble());
        memory.wrapped.clear();
      }
    }
    for (int i = 0; i < vectors.length && request.ask() != Script.Ask.INTO_MEMORY; i++) {
      check(request.terms().get(i), vectors[i]);
    }
    memory.wrapped.forEach(
        entry ->
            require(
                Arrays.equals(entry.getKey().read(), entry.getValue()), "an input was changed"));
    return true;
  }

  private static void copyInto(Line term, TVec<?> vector, Region region) {
    Api.call(vector, "copyOut", region.memory());
    compare(term, region.read());
  }

  private static void check(Line term, TVec<?> vector) {
    if (term.shape().rank() == 0) {
      Object item = Api.call(vector, "item");
      require(
          item.equals(term.type().box(term.value.elements[0])),
          term + " is " + item + ", not " + term.value);
    } else {
      compare(term, term.type().fromArray(Api.call(vector, "copyOut")));
    }
    checkShape(term, vector);
  }

  private static void checkShape(Line term, TVec<?> vector) {
    Shape shape = term.shape();
    require(
        Arrays.equals(vector.dims(), Shape.longs(shape.dims)),
        term + " has the shape " + Arrays.toString(vector.dims()));
    require(
        shape.isDense()
            || Arrays.equals(vector.nesting().lengths().copyOut(), Shape.longs(shape.lengths())),
        term + " has other segments");
  }

  private static void compare(Line term, long[] actual) {
    long[] expected = term.value.elements;
    require(actual.length == expected.length, term + " has " + actual.length + " elements");
    int at = Arrays.mismatch(actual, expected);
    if (at >= 0) {
      throw new AssertionError(
          "%s[%d] is %s, not %s"
              .formatted(term, at, term.type().box(actual[at]), term.type().box(expected[at])));
    }
  }

  private static void require(boolean condition, String complaint) {
    if (!condition) {
      throw new AssertionError(complaint);
    }
  }
}
