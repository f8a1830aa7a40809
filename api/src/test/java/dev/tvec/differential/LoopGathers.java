package dev.tvec.differential;

import dev.tvec.I32;
import dev.tvec.TVec;
import dev.tvec.TVecs;
import java.util.List;
import java.util.SplittableRandom;

/**
 * Loops in which each element walks along a table and adds up what it finds. In half of them one
 * element, in some round, walks off the end.
 */
final class LoopGathers {
  private enum Form {
    /** Element-wise, so the whole loop may be one kernel. */
    COUNTED,
    /** The body needs other elements, so each round is a pass of its own. */
    ROUND_BY_ROUND,
    /** Each element has its own end. One that has stopped may stand past the table's. */
    UNTIL_EACH_ENDS
  }

  private LoopGathers() {}

  static Line draw(Draw d) {
    Form form = d.oneOf(Form.values());
    Type type = LoopNests.number(d);
    Shape shape = LoopNests.longAmongShort(d, d.between(1, 2));
    int rounds = d.between(1, 6);
    int size = rounds + d.lengths[d.below(d.lengths.length)];
    SplittableRandom random = d.fork();
    int[] starts = Shape.table(shape.count(), _ -> random.nextInt(size - rounds + 1));
    int[] ends =
        Shape.table(
            starts.length,
            i -> starts[i] + (form == Form.UNTIL_EACH_ENDS ? random.nextInt(rounds + 1) : rounds));
    int chosen = random.nextInt(starts.length);
    if (d.chance(50)) {
      starts[chosen] = size - d.below(rounds);
      ends[chosen] = starts[chosen] + rounds;
    } else if (form == Form.UNTIL_EACH_ENDS) {
      starts[chosen] = size - d.below(rounds);
      ends[chosen] = size;
    }
    List<Line> operands =
        List.of(
            LoopNests.data(d, type, Shape.dense(size)),
            Inputs.of(d, new Expected(Type.INT, shape, Shape.longs(starts))),
            Inputs.of(d, new Expected(Type.INT, shape, Shape.longs(ends))),
            Inputs.constant(d, type, 0, shape.dims));
    String text =
        "sum of %s.gather(i) for i from %s to %s /* %s, %d rounds */"
            .formatted(operands.get(0), operands.get(1), operands.get(2), form, rounds);
    return d.term(
        text,
        operands,
        v -> sums(v[0], v[1], v[2]),
        (_, v) ->
            build(form, rounds, v[0], new TwoVectors((I32) v[1], (TVec<?>) v[3]), (I32) v[2]));
  }

  private static Expected sums(Expected table, Expected starts, Expected ends) {
    PlainOperator.Element add = PlainOperator.named("add").element();
    Expected sums = Expected.of(table.type, starts.shape, _ -> 0);
    for (int i = 0; i < sums.elements.length; i++) {
      for (int at = (int) starts.elements[i]; at < ends.elements[i]; at++) {
        sums.elements[i] =
            at < table.elements.length
                ? add.of(table.type, sums.elements[i], table.elements[at])
                : sums.fault(IndexOutOfBoundsException.class, at + " at position " + i + " ");
      }
    }
    return sums;
  }

  private static TVec<?> build(Form form, int rounds, Object table, TwoVectors start, I32 ends) {
    return switch (form) {
      case COUNTED -> TVecs.loop(rounds, start, (_, state) -> step(table, state)).second();
      case ROUND_BY_ROUND ->
          TVecs.loop(
                  rounds,
                  start,
                  (_, state) -> {
                    // No index is negative, so this adds nothing.
                    I32 index = (I32) state.first();
                    I32 same = index.add(index.minReduce().min(0));
                    return step(table, new TwoVectors(same, state.second()));
                  })
              .second();
      case UNTIL_EACH_ENDS ->
          TVecs.loopWhile(
                  start, state -> ((I32) state.first()).lt(ends), state -> step(table, state))
              .second();
    };
  }

  private static TwoVectors step(Object table, TwoVectors state) {
    I32 index = (I32) state.first();
    return new TwoVectors(
        index.add(1), (TVec<?>) Api.call(state.second(), "add", Api.call(table, "gather", index)));
  }
}
