package dev.tvec.ir;

/**
 * One tracing of a user's function. Its identity ties parameters to what binds them, and every node
 * knows the traces that it still depends on.
 */
public class Trace {
  private final String name;

  /** {@code name} is the API method that traces, for messages. */
  public Trace(String name) {
    this.name = name;
  }

  /** If the node counts this trace's rounds, how many there are; otherwise 0. */
  public long roundsOf(Node node) {
    return 0;
  }

  /** Whether what depends on it is about to be differentiated. */
  public boolean isDifferentiated() {
    return false;
  }

  public String name() {
    return name;
  }
}
