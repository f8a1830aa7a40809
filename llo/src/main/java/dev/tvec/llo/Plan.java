package dev.tvec.llo;

import dev.tvec.hlo.Fusion;
import dev.tvec.hlo.Stage;
import dev.tvec.ir.Dump;
import java.util.ArrayList;
import java.util.List;

/** All that follows from a graph's structure. It holds no lengths and nothing of a user's. */
public record Plan(Fusion fusion, List<Phase> phases) {
  /** The low-level pipeline. */
  public static Plan lower(Fusion fusion, Dump dump) {
    List<Phase> phases = new ArrayList<>();
    for (Stage stage : fusion.stages()) {
      phases.add(new Phase(fusion, stage));
    }
    Plan plan = new Plan(fusion, phases);
    if (dump.wants("llo")) {
      dump.write("llo", "the plan", PlanPrinter.text(plan));
    }
    return plan;
  }
}
