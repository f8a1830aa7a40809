package dev.tvec.ir;

import java.util.List;
import java.util.Optional;

/** A rewrite of a graph that keeps every bit of its results. */
public interface Pass {
  Graph apply(Graph graph);

  /**
   * The driver: runs, times and dumps each pass. With the property {@code tvec.verify} it also
   * verifies each result, and names the pass that broke the graph.
   */
  static Graph runAll(List<Pass> passes, Graph start, Dump dump) {
    boolean verifies = Boolean.getBoolean("tvec.verify");
    Graph graph = start;
    dump.write("ir", "as built", graph);
    if (verifies) {
      verify(graph, "building");
    }
    for (Pass pass : passes) {
      Interrupts.poll();
      long began = System.nanoTime();
      graph = pass.apply(graph);
      long micros = (System.nanoTime() - began) / 1000;
      if (dump.wants("hlo")) {
        dump.write("hlo", "after " + nameOf(pass) + ", " + micros + " microseconds", graph);
      }
      if (verifies) {
        verify(graph, nameOf(pass));
      }
    }
    return graph;
  }

  private static String nameOf(Pass pass) {
    return pass.getClass().getSimpleName();
  }

  private static void verify(Graph graph, String culprit) {
    Optional<Term> malformed = GraphVerifier.firstMalformed(graph);
    if (malformed.isPresent()) {
      throw new AssertionError(culprit + " left a malformed " + malformed.get() + " in\n" + graph);
    }
  }
}
