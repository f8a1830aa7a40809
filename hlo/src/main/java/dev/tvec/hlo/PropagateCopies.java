package dev.tvec.hlo;

import dev.tvec.ir.Graph;
import dev.tvec.ir.Kind;
import dev.tvec.ir.Pass;
import dev.tvec.ir.Term;

/** Looks through copies and through components of tuples. Every other pass needs this first. */
final class PropagateCopies implements Pass, Graph.Rule {
  @Override
  public Graph apply(Graph graph) {
    return graph.rewrite(this);
  }

  @Override
  public Term rewrite(Term term, Graph earlier) {
    if (term.kind() == Kind.COPY) {
      return earlier.operand(term, 0);
    }
    if (term.kind() == Kind.RESULT && earlier.operand(term, 0).kind() == Kind.TUPLE) {
      return earlier.operand(earlier.operand(term, 0), term.component());
    }
    return term;
  }
}
