package dev.tvec.hlo;

import dev.tvec.ir.Detail;
import dev.tvec.ir.Graph;
import dev.tvec.ir.Kind;
import dev.tvec.ir.Operation;
import dev.tvec.ir.Operator;
import dev.tvec.ir.Pass;
import dev.tvec.ir.Term;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Common subexpressions. Terms whose values depend on arguments of the run stay apart. */
final class ShareEqualTerms implements Pass, Graph.Rule {
  private final Map<List<Object>, Term> seen = new HashMap<>();

  @Override
  public Graph apply(Graph graph) {
    return graph.rewrite(this);
  }

  @Override
  public Term rewrite(Term term, Graph earlier) {
    if (!isDeterminedByStructure(term)) {
      return term;
    }
    List<Integer> operands = new ArrayList<>(term.operands());
    if (term.kind() == Kind.APPLY
        && term.apply().operator().has(Operator.Trait.COMMUTES)
        && operands.get(0) > operands.get(1)) {
      Collections.swap(operands, 0, 1);
    }
    if (term.detail() instanceof Detail.Collects) {
      // A built-in operator has one identity, whichever constant holds it.
      operands.remove(/* index */ 1);
    }
    List<Object> key =
        List.of(term.kind(), term.type(), term.shape().number(), identityOf(term), operands);
    Term first = seen.putIfAbsent(key, term);
    return first == null ? term : first;
  }

  /** Its detail in plain values, since a record's own hash takes milliseconds to link. */
  private static Object identityOf(Term term) {
    if (term.kind() == Kind.APPLY) {
      return List.of(term.apply().operator(), term.apply().accuracy());
    }
    if (term.detail() instanceof Detail.Collects(Operation.Collective collective)) {
      return List.of(
          collective.combiner().operator(),
          collective.scope().code(),
          collective instanceof Operation.Scan scan && scan.exclusive());
    }
    if (term.detail() instanceof Detail.Multiplies(Operation.MatMul product)) {
      return product.inner();
    }
    return term.kind() == Kind.RANDOM
        ? term.distribution()
        : term.kind() == Kind.RESULT ? term.component() : term.detail();
  }

  private static boolean isDeterminedByStructure(Term term) {
    return switch (term.kind()) {
      case INDEX,
          RANDOM,
          APPLY,
          CHECK,
          GATHER,
          DISTRIBUTE,
          RESHAPE,
          BROADCAST,
          PACK,
          SCATTER,
          SORT,
          MATMUL,
          RESULT ->
          true;
      case REDUCE, SCAN -> term.collective().combiner().isBuiltIn();
      case WINDOWS -> term.has(Detail.Flag.APART);
      case INPUT,
          CONSTANT,
          COPY,
          TRANSPOSE,
          SLICE,
          SHIFT,
          SEGMENT_SHIFT,
          ORDER,
          CONCAT,
          REPLACE,
          COUNTER,
          STATE,
          LOOP,
          TUPLE ->
          false;
    };
  }
}
