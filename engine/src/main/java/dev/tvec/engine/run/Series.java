package dev.tvec.engine.run;

import dev.tvec.mm.Storage;
import org.jspecify.annotations.Nullable;

/**
 * Runs of one plan that follow each other, as a loop's rounds do. They keep their calls, workers
 * and small temporaries, so that one costs little more than its kernels. It belongs to one thread.
 */
public final class Series implements AutoCloseable {
  private final Run run;

  Series(Run run) {
    this.run = run;
  }

  /**
   * Each input and output must be an array of just its length in every run, or in none. No two may
   * overlap, except that a result which {@linkplain Program#inputUnder updates an input} must be
   * that input.
   *
   * @param parameters for each slot, the elements of a parameter there
   */
  public void run(@Nullable Storage[] parameters, Storage[] outputs) {
    run.repeat(parameters, outputs);
  }

  @Override
  public void close() {
    run.close();
  }
}
