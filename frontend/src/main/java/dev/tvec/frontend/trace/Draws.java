package dev.tvec.frontend.trace;

import dev.tvec.ir.Dims;
import dev.tvec.ir.Distribution;
import dev.tvec.ir.Node;
import dev.tvec.ir.Operation;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** A seed, and the count of the draws made from it. */
public final class Draws {
  private final Node seed;
  private final @Nullable Tracing birthplace = Tracing.innermost();
  private final AtomicLong made = new AtomicLong();

  /** {@code seed} is a rank-0 {@code I64}. */
  public Draws(Node seed) {
    this.seed = seed;
  }

  public Node next(Distribution distribution, Dims dims) {
    Operation draw = new Operation.Random(distribution, dims);
    return Node.of(draw, distribution.type(), seed, take(1), Tracing.round());
  }

  /** The number of the first of {@code count} new draws. */
  Node take(long count) {
    Node replayed = Tracing.reserve(this, birthplace, count);
    return replayed != null ? replayed : Graphs.number(advance(count));
  }

  /** The same outside any trace. */
  public long advance(long count) {
    return made.getAndAdd(count);
  }
}
