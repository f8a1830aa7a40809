package dev.tvec.hlo;

import dev.tvec.ir.Dump;
import dev.tvec.ir.Graph;
import dev.tvec.ir.Pass;
import java.util.List;

/** The high-level pipeline. */
public final class Optimizer {
  private Optimizer() {}

  /** Unless it {@code optimizes}, each operator gets a stage of its own, for testing. */
  public static Fusion run(Graph graph, boolean optimizes, Dump dump) {
    List<Pass> passes =
        optimizes
            ? List.of(new PropagateCopies(), new Simplify(), new ShareEqualTerms())
            : List.of(new PropagateCopies());
    Graph simple = Pass.runAll(passes, graph, dump);
    Fusion latest = new Fuse(simple, optimizes, new int[simple.slots()]).run();
    Fusion fusion = optimizes ? AlignReductions.improve(latest) : latest;
    if (dump.wants("hlo")) {
      dump.write("hlo", "after Fuse", FusionPrinter.text(fusion));
    }
    if (dump.wants("dot")) {
      dump.write("dot", "the graph with its stages", FusionPrinter.graphviz(fusion));
    }
    return fusion;
  }
}
