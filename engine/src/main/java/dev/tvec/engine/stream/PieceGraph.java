package dev.tvec.engine.stream;

import static dev.tvec.engine.run.Program.BLOCK;

import dev.tvec.frontend.derive.Views;
import dev.tvec.frontend.trace.ElementWise;
import dev.tvec.frontend.trace.Graphs;
import dev.tvec.ir.AwaitsShapes.IndexAlong;
import dev.tvec.ir.Dims;
import dev.tvec.ir.Form;
import dev.tvec.ir.Node;
import dev.tvec.ir.Nodes;
import dev.tvec.ir.Operation.Concat;
import dev.tvec.ir.Operation.Gather;
import dev.tvec.ir.Operation.Index;
import dev.tvec.ir.Operation.Result;
import dev.tvec.ir.Operation.Scan;
import dev.tvec.ir.Operation.Slice;
import dev.tvec.ir.Operation.Tuple;
import dev.tvec.ir.Operator;
import dev.tvec.ir.Scope;
import dev.tvec.ir.Trace;
import dev.tvec.ir.Walk;
import dev.tvec.mm.ElementType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The graph that a {@link Piecework} runs on one piece. */
final class PieceGraph {

  /** A length that no vector in memory has, so that nothing agrees with a piece by chance. */
  private static final long PROBE = (1L << 48) + 1;

  private final Trace trace = new Trace("stream");
  private final Dims dims;
  private final Map<Node, Node> pieces = new HashMap<>();

  /** The piece's position in the stream, the inputs, and what each scan has reached. */
  final List<Node> parameters = new ArrayList<>();

  /** What each scan starts from, and what it has reached after this piece. */
  final List<Node> starts = new ArrayList<>();

  final List<Node> carried = new ArrayList<>();

  private PieceGraph(List<Node> inputs, long count) {
    dims = Dims.of(count);
    parameter(ElementType.I64, Dims.SCALAR);
    for (Node input : inputs) {
      pieces.put(input, parameter(input.type(), dims));
    }
  }

  static PieceGraph of(List<Node> inputs, Walk work, int count) {
    PieceGraph graph = new PieceGraph(inputs, count);
    for (int i = 0; i < work.size(); i++) {
      graph.pieces.put(work.node(i), graph.build(work.node(i).type(), work.form(i)));
    }
    return graph;
  }

  /** Expands every operator, and refuses one in which an element needs any but its own position. */
  static PieceGraph probe(List<Node> inputs, Walk work) {
    PieceGraph graph = new PieceGraph(inputs, PROBE);
    for (int i = 0; i < work.size(); i++) {
      Form form = work.form(i);
      Node piece;
      try {
        piece = graph.build(work.node(i).type(), form);
      } catch (IllegalArgumentException mismatch) {
        throw Refusals.notByPieces(form);
      }
      boolean allowed =
          form.operation() instanceof Scan scan
              ? scan.scope() instanceof Scope.Axis
              : form.operation() instanceof Result
                  || form.operation() instanceof IndexAlong
                  || graph.isElementWise(piece);
      if (!allowed) {
        throw Refusals.notByPieces(form);
      }
      graph.pieces.put(work.node(i), piece);
    }
    return graph;
  }

  private boolean isElementWise(Node piece) {
    Set<Node> judged = new HashSet<>(pieces.values());
    Walk added =
        Walk.of(
            List.of(piece),
            node ->
                !judged.contains(node)
                    && (node.traces().contains(trace) || node.dims().equals(dims)));
    for (int i = 0; i < added.size(); i++) {
      Form form = added.form(i);
      boolean local =
          form.operation() instanceof Gather
              ? !form.operand(0).dims().equals(dims)
              : form.operation() instanceof Tuple || ElementWise.keepsPositions(form);
      if (!local || !form.dims().equals(dims)) {
        return false;
      }
    }
    return piece.dims().equals(dims);
  }

  Node piece(Node streamed) {
    return pieces.getOrDefault(streamed, streamed);
  }

  private Node parameter(ElementType type, Dims shape) {
    parameters.add(Graphs.parameter(trace, type, shape));
    return parameters.getLast();
  }

  private Node build(ElementType type, Form form) {
    Node[] operands = form.operands().stream().map(this::piece).toArray(Node[]::new);
    if (form.operation() instanceof IndexAlong) {
      Node within = Node.of(new Index(dims.length()), ElementType.I64);
      return Nodes.convert(Nodes.apply(Operator.ADD, within, parameters.getFirst()), type);
    } else if (form.operation() instanceof Scan scan) {
      return scan(scan, operands);
    }
    return Graphs.rebuild(form.operation(), type, operands);
  }

  /**
   * The engine carries from each block to the next, so a block of identities that ends in the carry
   * goes before the piece.
   */
  private Node scan(Scan scan, Node[] operands) {
    int width = scan.combiner().width();
    for (int i = 0; i < width; i++) {
      Node identity = operands[width + i];
      starts.add(identity);
      Node carry = Views.reshaped(parameter(identity.type(), Dims.SCALAR), Dims.of(1));
      operands[i] =
          concat(concat(Graphs.broadcast(identity, Dims.of(BLOCK - 1)), carry), operands[i]);
    }
    List<Node> inclusive =
        Nodes.collective(new Scan(scan.combiner(), scan.scope(), false), List.of(operands));
    Node[] results = new Node[width];
    for (int i = 0; i < width; i++) {
      long count = dims.length();
      carried.add(Nodes.view(new Slice(0, BLOCK + count - 1, 1, 1), inclusive.get(i)));
      results[i] =
          Nodes.view(
              new Slice(0, scan.exclusive() ? BLOCK - 1 : BLOCK, count, 1), inclusive.get(i));
    }
    return width == 1 ? results[0] : Node.of(new Tuple(), results[0].type(), results);
  }

  private static Node concat(Node first, Node second) {
    return Node.of(new Concat(0), first.type(), first, second);
  }
}
