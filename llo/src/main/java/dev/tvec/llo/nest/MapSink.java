package dev.tvec.llo.nest;

/** Nothing but the body, at each position. */
public record MapSink(Body body, boolean visits) implements Sink {
  @Override
  public String write(NestWriter nest) {
    body.prepare(nest);
    if (visits) {
      nest.rows(new Visit(nest, body, true));
    }
    return body.label().isEmpty() ? "fill" : "map ".concat(body.label());
  }

  /** A row, or a position in it. Two lambdas would be two milliseconds of a first call. */
  private record Visit(NestWriter nest, Body body, boolean row) implements Runnable {
    @Override
    public void run() {
      if (row) {
        nest.row(new Visit(nest, body, false));
      } else {
        body.write(nest);
      }
    }
  }
}
