package dev.tvec.llo.nest;

import dev.tvec.ir.CombinerCode;
import dev.tvec.ir.Operator;
import dev.tvec.spi.Instruction.Reduce;
import dev.tvec.spi.LaneType;
import dev.tvec.spi.Opcode;
import dev.tvec.spi.Value;
import dev.tvec.vip.KernelBuilder;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;

/**
 * Writes the total of up to {@link Fold#LEAF} adjacent positions, with the lanes running along
 * them.
 */
final class Leaf {
  private Leaf() {}

  /**
   * For each of the leaves that start at {@code firsts}, the total of each row that shares the
   * loop. Unless the fold is built in, there must be one leaf, a body of plain loads, and {@code
   * spare} operands with room for {@link Reduce#WIDTH} elements.
   */
  static List<List<Value>> total(
      NestWriter nest, Folder folder, Body body, List<Value> firsts, Value count, int spare) {
    if (folder.fold.isBuiltIn()) {
      return reduced(nest, folder.fold, body, firsts, count);
    }
    Span in = folder.span(0).at(firsts.getFirst());
    return List.of(
        folder.fold.commutes()
            ? byLanes(nest, folder, in, count, folder.span(spare))
            : inOrder(nest, folder, in, count));
  }

  private static List<List<Value>> reduced(
      NestWriter nest, Fold fold, Body body, List<Value> firsts, Value count) {
    KernelBuilder builder = nest.builder();
    List<List<Value>> totals = new ArrayList<>();
    nest.lanes(
        null,
        count,
        true,
        () -> {
          List<List<Value>> rows = new ArrayList<>();
          for (Value first : firsts) {
            rows.addAll(nest.atLane(first, () -> body.write(nest)));
          }
          for (List<Value> row : rows) {
            List<Value> own = new ArrayList<>();
            for (CombinerCode part : fold.parts()) {
              Value value = row.get(own.size());
              // Narrow integers wrap alike in 32 bits, and flags are 0 and 1.
              boolean narrow = value.type().bytes() < Integer.BYTES;
              own.add(
                  builder.reduce(
                      opcodeOf(part.operator()),
                      narrow ? builder.convert(value, LaneType.I32) : value));
            }
            totals.add(own);
          }
        });
    for (List<Value> row : totals) {
      for (int i = 0; i < row.size(); i++) {
        LaneType type = KernelBuilder.laneType(fold.parts().get(i).types().getFirst());
        row.set(
            i, type == LaneType.BOOL ? nest.is(row.get(i), 1) : builder.convert(row.get(i), type));
      }
    }
    return totals;
  }

  private static Opcode opcodeOf(Operator operator) {
    return operator == Operator.AND
        ? Opcode.MIN
        : operator == Operator.OR ? Opcode.MAX : Opcode.valueOf(operator.name());
  }

  /** Whole vectors, then their lanes, then the tail. */
  private static List<Value> byLanes(
      NestWriter nest, Folder folder, Span in, Value length, Span spare) {
    int lanes = Reduce.WIDTH;
    int chains = folder.chains();
    Value rounds = nest.over(length, lanes * chains);
    Value vectors = nest.over(length, lanes);
    Value width = nest.builder().integer(lanes);
    nest.builder()
        .lanes(
            width,
            true,
            () -> {
              IntFunction<List<Value>> totals =
                  folder.interleave(
                      chains,
                      rounds,
                      (chain, round, total) ->
                          folder.combine(
                              total,
                              in.at(nest.times(round, lanes * chains)).at(chain * lanes).load()));
              spare.store(
                  folder.chain(
                      nest.times(rounds, chains),
                      vectors,
                      folder.tree(0, chains, totals),
                      vector -> in.at(nest.times(vector, lanes)).load()));
            });
    List<Value> total =
        folder.chain(nest.zero(), width, folder.identity(), lane -> spare.at(lane).load());
    return folder.chain(nest.times(vectors, lanes), length, total, i -> in.at(i).load());
  }

  /** A few adjacent ranges, then the tail. */
  private static List<Value> inOrder(NestWriter nest, Folder folder, Span in, Value length) {
    int chains = folder.chains();
    Value share = nest.over(length, chains);
    IntFunction<List<Value>> totals =
        folder.interleave(
            chains,
            share,
            (chain, i, total) ->
                folder.combine(total, in.at(nest.times(share, chain)).at(i).load()));
    return folder.chain(
        nest.times(share, chains), length, folder.tree(0, chains, totals), i -> in.at(i).load());
  }
}
