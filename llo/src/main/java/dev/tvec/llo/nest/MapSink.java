package dev.tvec.llo.nest;

/** Nothing but the body, at each position. */
public record MapSink(Body body, boolean visits) implements Sink {
  @Override
  public String write(NestWriter nest) {
    body.prepare(nest);
    if (visits) {
      nest.rows(() -> nest.row(() -> body.write(nest)));
    }
    return body.label().isEmpty() ? "fill" : "map ".concat(body.label());
  }
}
