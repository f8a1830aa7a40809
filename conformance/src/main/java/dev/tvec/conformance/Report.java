package dev.tvec.conformance;

import java.util.List;

/**
 * What the suite found. Each kernel is in exactly one list.
 *
 * @param passed the names of the kernels that gave the interpreter's bits in every call
 * @param declined the names of those that the backend declined, as it may
 * @param failures for each of the others, its name and the first thing that went wrong
 */
public record Report(List<String> passed, List<String> declined, List<String> failures) {
  /** {@return whether nothing failed, and the backend accepted at least one kernel} */
  public boolean conforms() {
    return failures.isEmpty() && !passed.isEmpty();
  }

  /** {@return the three counts, and then each failure on a line of its own} */
  @Override
  public String toString() {
    String counts =
        "%d passed, %d declined, %d failed"
            .formatted(passed.size(), declined.size(), failures.size());
    return failures.isEmpty() ? counts : counts + "\n" + String.join("\n", failures);
  }
}
