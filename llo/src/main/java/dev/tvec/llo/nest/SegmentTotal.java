package dev.tvec.llo.nest;

import dev.tvec.ir.Operator;
import dev.tvec.mm.ElementType;
import dev.tvec.spi.Value;
import dev.tvec.vip.KernelBuilder;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * The reduction of a short segment. A real sum deals its elements to {@link #WAYS} totals, and adds
 * the first to the third, the second to the fourth, and then those two. Scalar code and lanes can
 * both follow that order cheaply. Anything else is combined in sequence.
 */
final class SegmentTotal implements SegmentLink {
  static final int WAYS = 4;

  final Folder folder;
  private final int results;

  /**
   * {@code results} is its first operand. After the results, lanes have scratch for their totals.
   */
  SegmentTotal(Folder folder, int results) {
    this.folder = folder;
    this.results = results;
  }

  /** Whether lanes give the same bits, and are likely to gain. */
  static boolean suitsLanes(Fold fold) {
    boolean suits = fold.isBuiltIn();
    for (int i = 0; suits && i < fold.parts().size(); i++) {
      ElementType type = fold.parts().get(i).types().getFirst();
      suits =
          type.bytes() >= Integer.BYTES
              && !(type.isReal() && fold.parts().get(i).operator() == Operator.MUL);
    }
    return suits;
  }

  private boolean isDealt(int component) {
    return folder.fold.isBuiltIn()
        && folder.fold.parts().get(component).operator() == Operator.ADD
        && folder.fold.parts().get(component).types().getFirst().isReal();
  }

  /** The totals that are next in turn, and then the other totals of each sum. */
  @Override
  public List<Value> start(NestWriter nest, Segment segment) {
    List<Value> variables = folder.identity();
    for (int i = 0; i < folder.width; i++) {
      variables.addAll(Collections.nCopies(isDealt(i) ? WAYS - 1 : 0, variables.get(i)));
    }
    return variables;
  }

  /** A sum's totals move up by one place. Their last combination is the same from any start. */
  @Override
  public List<Value> next(
      NestWriter nest, Segment segment, List<Value> variables, List<Value> element) {
    List<Value> next = folder.combine(variables.subList(0, folder.width), element);
    for (int i = 0; i < folder.width; i++) {
      if (isDealt(i)) {
        List<Value> waiting = variables.subList(next.size(), next.size() + WAYS - 1);
        next.addAll(waiting.subList(1, WAYS - 1));
        next.add(next.set(i, waiting.getFirst()));
      }
    }
    return next;
  }

  @Override
  public void finish(NestWriter nest, Segment segment, List<Value> variables) {
    KernelBuilder builder = nest.builder();
    List<Value> totals = new ArrayList<>(variables.subList(0, folder.width));
    for (int i = 0, at = folder.width; i < folder.width; i++) {
      if (isDealt(i)) {
        totals.set(
            i,
            builder.add(
                builder.add(totals.get(i), variables.get(at + 1)),
                builder.add(variables.get(at), variables.get(at + 2))));
        at += WAYS - 1;
      }
    }
    folder.span(results).store(totals);
  }

  /** Inside the lanes: leaves each lane's totals in scratch. */
  void leave(List<Value> totals) {
    folder.span(results + folder.width).store(totals);
  }

  /** After the lanes: combines what they left. */
  void gather() {
    Span lanes = folder.span(results + folder.width);
    folder
        .span(results)
        .store(
            folder.combine(
                folder.combine(lanes.load(), lanes.at(2).load()),
                folder.combine(lanes.at(1).load(), lanes.at(3).load())));
  }
}
