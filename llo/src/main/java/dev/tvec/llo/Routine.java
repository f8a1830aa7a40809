package dev.tvec.llo;

import dev.tvec.spi.Kernel;
import java.util.List;

/**
 * A piece's kernel, and what to pass it. It runs over a tile of rows, each of {@code count}
 * positions.
 *
 * @param buffers the place of each array argument
 */
public record Routine(Kernel kernel, List<Integer> buffers, List<Argument> scalars) {
  /** What a scalar argument is. */
  public enum Source {
    ROWS,
    COUNT,
    /** How many rounds of a loop to run. */
    ROUNDS,
    /** The round of the loop at depth {@code index}. */
    COUNTER,
    /** Where the tile starts in stream {@code index}. */
    OFFSET,
    ROW_STRIDE,
    /** The constant in slot {@code index}. */
    CONSTANT
  }

  public record Argument(Source source, int index) {}
}
