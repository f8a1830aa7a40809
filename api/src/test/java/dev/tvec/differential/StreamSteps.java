package dev.tvec.differential;

import static dev.tvec.differential.Draw.Freedom.SHAPES_FROM_DATA;

import dev.tvec.TVec;
import dev.tvec.differential.Draw.Rule;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.nio.channels.Channels;
import java.util.List;

/** Sends a vector through a channel, and does to the stream what one pass allows. */
final class StreamSteps {
  static final List<Rule> RULES = List.of(new Rule(1, SHAPES_FROM_DATA, StreamSteps::draw));

  private StreamSteps() {}

  private static Line draw(Draw d) {
    // A stream is read when its step is built, where nothing may fault or be traced.
    Draw.require(d.depth == 0 && !d.faulty);
    Line x = d.pick(Shape::isFlat);
    Lambda pass =
        Lambda.draw(
            d,
            List.of(x.value),
            SHAPES_FROM_DATA,
            _ -> false,
            parameters -> List.of(chain(d, parameters.getFirst())));
    return d.term(
        "stream of " + x + ": " + pass,
        List.of(x),
        v -> {
          Expected result = pass.evaluate(v, List.of(v[0])).getFirst();
          return result.reshaped(result.shape);
        },
        (memory, v) -> {
          ByteArrayOutputStream bytes = new ByteArrayOutputStream();
          Api.call(v[0], "copyOut", Channels.newChannel(bytes), new TVec<?>[0]);
          Object stream =
              Api.call(
                  x.type().vector,
                  "stream",
                  Channels.newChannel(new ByteArrayInputStream(bytes.toByteArray())));
          return Api.call(pass.build(memory, v, List.of(stream)).getFirst(), "eval");
        });
  }

  private static Line chain(Draw d, Line stream) {
    Line x = ElementwiseSteps.convert(d, stream, d.type(Type::isNumber));
    for (int steps = d.below(4); steps > 0; steps--) {
      x =
          switch (d.below(4)) {
            case 0 -> ElementwiseSteps.binary(d, x, d.oneOf("add", "mul", "max"), x);
            case 1 -> ElementwiseSteps.withScalar(d, x, d.oneOf("sub", "min"), x.type().of(3));
            case 2 -> PermutationSteps.pack(d, x, ElementwiseSteps.convert(d, x, Type.BOOLEAN));
            default -> inOnePass(CollectiveSteps.scanGroups(d, x));
          };
    }
    return d.chance(50) ? x : inOnePass(CollectiveSteps.reduceGroups(d, x));
  }

  /** What a user's operator captures, its third operand, may be a total of the stream itself. */
  private static Line inOnePass(Line collective) {
    Draw.require(collective.operands.size() < 3);
    return collective;
  }
}
