package dev.tvec.hlo;

import dev.tvec.ir.Graph;
import dev.tvec.ir.Kind;
import dev.tvec.ir.Term;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;

/** Shows stages to people. */
public final class FusionPrinter {
  private FusionPrinter() {}

  static String text(Fusion fusion) {
    StringBuilder text = new StringBuilder();
    for (int i = 0; i < fusion.stages().size(); i++) {
      Stage stage = fusion.stages().get(i);
      text.append("stage ").append(i).append(" over ").append(stage.domain().shape()).append('\n');
      text.append(describe(fusion, stage).indent(2));
    }
    return text.toString();
  }

  /** What a stage fused, what it stores, and why. */
  public static String describe(Fusion fusion, Stage stage) {
    Map<String, Integer> counts = new LinkedHashMap<>();
    for (Term term : termsOf(stage)) {
      counts.merge(term.label(), 1, Integer::sum);
    }
    StringJoiner operators = new StringJoiner(", ", "fuses ", "\n").setEmptyValue("copies\n");
    counts.forEach((label, count) -> operators.add(count == 1 ? label : count + " " + label));
    StringBuilder text = new StringBuilder(operators.toString());
    List<Integer> stored = new ArrayList<>();
    stage.outputs().forEach(output -> stored.add(output.buffer()));
    stage.consumers().forEach(consumer -> stored.add(fusion.bufferOf(consumer)));
    for (int index : stored) {
      Fusion.Buffer buffer = fusion.buffers().get(index);
      Term term = buffer.term();
      String label = term.kind() == Kind.RESULT ? "loop" : term.label();
      text.append(
          stage.overwrites()
              ? "writes in place\n"
              : "stores %%%d (%s): %s\n".formatted(term.slot(), label, buffer.reason()));
    }
    return text.toString();
  }

  private static List<Term> termsOf(Stage stage) {
    List<Term> terms = new ArrayList<>(stage.fused().reversed());
    terms.removeIf(term -> term.kind() == Kind.CONSTANT);
    terms.addAll(stage.consumers());
    return terms;
  }

  /** A term that several stages compute is drawn in the first. Constants are left out. */
  static String graphviz(Fusion fusion) {
    Graph graph = fusion.graph();
    StringBuilder text = new StringBuilder("digraph tvec {\n  node [shape=box, style=rounded];\n");
    Set<Integer> drawn = new HashSet<>();
    for (int i = 0; i < fusion.stages().size(); i++) {
      text.append("  subgraph cluster_%d {\n    label=\"stage %d\";\n   ".formatted(i, i));
      for (Term term : termsOf(fusion.stages().get(i))) {
        if (drawn.add(term.slot())) {
          text.append(" t").append(term.slot()).append(';');
        }
      }
      text.append("\n  }\n");
    }
    for (Term term : graph.terms()) {
      if (term.kind() == Kind.CONSTANT) {
        continue;
      }
      boolean stored = !term.kind().isView() && fusion.bufferOf(term) != Fusion.NOT_STORED;
      String style = stored ? ", style=\"rounded,filled\"" : "";
      text.append(
          "  t%d [label=\"%%%d %s\"%s];\n"
              .formatted(term.slot(), term.slot(), term.label(), style));
      for (int operand : term.operands()) {
        if (graph.term(operand).kind() != Kind.CONSTANT) {
          text.append("  t%d -> t%d;\n".formatted(operand, term.slot()));
        }
      }
    }
    return text.append("}\n").toString();
  }
}
