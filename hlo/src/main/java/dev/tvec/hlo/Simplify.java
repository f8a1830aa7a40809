package dev.tvec.hlo;

import dev.tvec.ir.Detail;
import dev.tvec.ir.Graph;
import dev.tvec.ir.Kind;
import dev.tvec.ir.Operator;
import dev.tvec.ir.Operator.Trait;
import dev.tvec.ir.Pass;
import dev.tvec.ir.Scope;
import dev.tvec.ir.Term;
import java.util.ArrayList;
import java.util.List;

/** Algebra that holds bit for bit, NaN and negative zero included. */
final class Simplify implements Pass, Graph.Rule {
  @Override
  public Graph apply(Graph graph) {
    return graph.rewrite(this);
  }

  @Override
  public Term rewrite(Term term, Graph earlier) {
    if (term.kind() == Kind.APPLY) {
      Term simpler = withoutNeedlessOperator(term, earlier);
      return simpler.isShapedLike(term) ? simpler : term;
    }
    if (term.kind() == Kind.RESHAPE && earlier.operand(term, 0).kind() == Kind.RESHAPE) {
      Term inner = earlier.operand(earlier.operand(term, 0), 0);
      return inner.isShapedLike(term) ? inner : term;
    }
    return term.kind() == Kind.REDUCE ? withoutReshape(term, earlier) : term;
  }

  private static Term withoutNeedlessOperator(Term term, Graph graph) {
    Operator operator = term.apply().operator();
    Term first = graph.operand(term, 0);
    Term last = graph.term(term.operands().getLast());
    if (operator == Operator.HOLD) {
      return first;
    }
    if (operator.has(Trait.UNDOES_ITSELF) && first.applies(operator)) {
      return graph.operand(first, 0);
    }
    if (operator.has(Trait.IDEMPOTENT) && first.applies(operator)) {
      return first;
    }
    if ((operator == Operator.MUL || operator == Operator.DIV) && isOne(last)) {
      return first;
    }
    if (operator == Operator.MUL && isOne(first)) {
      return last;
    }
    return operator == Operator.SELECT && term.operand(1) == term.operand(2) ? last : term;
  }

  private static boolean isOne(Term term) {
    return term.has(Detail.Flag.IS_ONE);
  }

  /** A reduction of all elements follows their order, which a reshape keeps. */
  private static Term withoutReshape(Term reduce, Graph graph) {
    Term operand = graph.operand(reduce, 0);
    if (!(reduce.collective().scope() instanceof Scope.All)
        || reduce.collective().combiner().width() > 1
        || operand.kind() != Kind.RESHAPE) {
      return reduce;
    }
    List<Integer> operands = new ArrayList<>(reduce.operands());
    operands.set(0, operand.operand(0));
    return reduce.withOperands(operands);
  }
}
