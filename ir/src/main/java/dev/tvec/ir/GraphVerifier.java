package dev.tvec.ir;

import dev.tvec.mm.ElementType;
import java.util.Optional;

/** Checks the order, arity and types of a graph's terms. */
final class GraphVerifier {
  private GraphVerifier() {}

  /** The first term that is malformed, if any. */
  static Optional<Term> firstMalformed(Graph graph) {
    return graph.terms().stream().filter(term -> !isSound(term, graph)).findFirst();
  }

  private static boolean isSound(Term term, Graph graph) {
    if (term.operands().stream().anyMatch(operand -> operand >= term.slot())) {
      return false;
    }
    int arity = term.arity();
    boolean keepsType = arity > 0 && graph.operand(term, 0).type() == term.type();
    boolean keepsShape = arity > 0 && graph.operand(term, 0).isShapedLike(term);
    return switch (term.kind()) {
      case INPUT, CONSTANT, INDEX, COUNTER -> arity == 0;
      case RANDOM -> arity == 3;
      case COPY, STATE -> arity == 1 && keepsType && keepsShape;
      case RESHAPE, BROADCAST, TRANSPOSE, SLICE, WINDOWS, SHIFT -> arity == 1 && keepsType;
      case APPLY -> isSoundApplication(term, graph);
      case CHECK -> arity == 2 && keepsType && keepsShape && isBoolean(graph.operand(term, 1));
      case GATHER -> (arity == 2 || arity == 3) && keepsType && isIndex(graph.operand(term, 1));
      case DISTRIBUTE, SEGMENT_SHIFT ->
          arity == 2 && keepsType && graph.operand(term, 1).type() == ElementType.I64;
      case CONCAT, REPLACE, MATMUL ->
          (arity == 2 || term.kind() == Kind.CONCAT)
              && keepsType
              && graph.operand(term, 1).type() == term.type();
      case REDUCE, SCAN -> keepsType && arity >= 2 * term.collective().combiner().width();
      case PACK -> arity == 2 && keepsType && isBoolean(graph.operand(term, 1));
      case SCATTER -> arity == 3 && keepsType && isIndex(graph.operand(term, 1));
      case SORT -> keepsShape;
      case ORDER -> term.arity() == 4;
      case LOOP -> arity >= 4 && graph.operand(term, 1).kind() == Kind.COUNTER;
      case TUPLE -> arity > 0;
      case RESULT -> arity == 1;
    };
  }

  private static boolean isSoundApplication(Term term, Graph graph) {
    Operator operator = term.apply().operator();
    if (term.arity() != operator.arity()) {
      return false;
    }
    ElementType type = graph.term(term.operands().getLast()).type();
    for (int i = 0; i < term.arity(); i++) {
      ElementType expected = operator == Operator.SELECT && i == 0 ? ElementType.BOOL : type;
      if (graph.operand(term, i).type() != expected) {
        return false;
      }
    }
    return operator.accepts(type)
        && (operator == Operator.CONVERT || term.type() == operator.resultType(type));
  }

  private static boolean isBoolean(Term term) {
    return term.type() == ElementType.BOOL;
  }

  private static boolean isIndex(Term term) {
    return term.type() == ElementType.I32 || term.type() == ElementType.I64;
  }
}
