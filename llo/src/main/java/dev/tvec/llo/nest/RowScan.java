package dev.tvec.llo.nest;

import static dev.tvec.spi.Instruction.PrefixSum.GROUP;

import dev.tvec.ir.CombinerCode;
import dev.tvec.ir.Operator;
import dev.tvec.llo.call.Argument;
import dev.tvec.spi.Value;
import dev.tvec.vip.KernelBuilder;
import java.util.List;
import java.util.function.IntFunction;

/**
 * The local, global and update phases of a scan whose lanes run along its axis. A carry always
 * equals the last element before it, bit for bit, so a running sum of reals that are not negative
 * never goes down.
 */
public final class RowScan {
  /** The positions that are scanned by themselves, before a carry goes in front of them. */
  public static final int LEAF = 4096;

  private RowScan() {}

  /**
   * Scans each group of one leaf of each row by itself. Operands: the values, the local scan, the
   * totals.
   */
  public static Sink local(CallSignature signature, Fold fold, boolean padded) {
    Folder folder = new Folder(fold, signature);
    signature.note(padded);
    return nest -> {
      folder.open(nest);
      nest.rows(
          () -> {
            Span in = folder.span(0);
            Span local = folder.span(folder.width);
            folder
                .span(2 * folder.width)
                .store(
                    isWideSum(fold)
                        ? sumGroups(nest, folder, in, local, padded)
                        : scanGroups(nest, folder, in, local));
          });
      return folder.name("scan local");
    };
  }

  /** Whether VIP can scan it by itself, best in whole groups. */
  public static boolean isWideSum(Fold fold) {
    CombinerCode first = fold.parts().getFirst();
    return fold.width() == 1
        && first.isBuiltIn()
        && first.operator() == Operator.ADD
        && first.types().getFirst().bytes() >= Integer.BYTES;
  }

  private static List<Value> sumGroups(
      NestWriter nest, Folder folder, Span in, Span local, boolean padded) {
    KernelBuilder builder = nest.builder();
    Value groups = nest.ceilOver(nest.count(), GROUP);
    builder.prefixSum(
        local.buffers().getFirst(),
        local.starts().getFirst(),
        in.buffers().getFirst(),
        in.starts().getFirst(),
        padded ? nest.times(groups, GROUP) : nest.count());
    // Whole groups come first, so that their loop has plain addresses.
    Value before = builder.add(groups, -1);
    return folder.combine(
        folder.chain(
            nest.zero(),
            before,
            folder.identity(),
            group -> local.at(nest.times(group, GROUP)).at(GROUP - 1).load()),
        local.at(nest.count()).at(-1).load());
  }

  private static Value endOf(NestWriter nest, Value group) {
    return nest.min(nest.builder().add(nest.times(group, GROUP), GROUP), nest.count());
  }

  private static List<Value> scanGroups(NestWriter nest, Folder folder, Span in, Span local) {
    KernelBuilder builder = nest.builder();
    int chains = folder.chains();
    Value batches = nest.over(nest.count(), chains * GROUP);
    List<Value> batched =
        builder.repeat(
            nest.zero(),
            batches,
            folder.identity(),
            (batch, before) -> {
              Value start = nest.times(batch, chains * GROUP);
              IntFunction<List<Value>> totals =
                  folder.interleave(
                      chains,
                      builder.integer(GROUP),
                      (chain, i, total) ->
                          step(
                              folder,
                              total,
                              in.at(start).at(i).at(chain * GROUP),
                              local.at(start).at(i).at(chain * GROUP)));
              List<Value> total = before;
              for (int chain = 0; chain < chains; chain++) {
                total = folder.combine(total, totals.apply(chain));
              }
              return total;
            });
    return folder.chain(
        nest.times(batches, chains),
        nest.ceilOver(nest.count(), GROUP),
        batched,
        group ->
            builder.repeat(
                nest.times(group, GROUP),
                endOf(nest, group),
                folder.identity(),
                (i, total) -> step(folder, total, in.at(i), local.at(i))));
  }

  private static List<Value> step(Folder folder, List<Value> before, Span in, Span out) {
    List<Value> after = folder.combine(before, in.load());
    out.store(after);
    return after;
  }

  /**
   * Replaces each leaf's total with its carry. Operands: the totals, and what each row has reached.
   */
  public static Sink carry(CallSignature signature, Fold fold, int axis, long leafStride) {
    Folder folder = new Folder(fold, signature);
    int low = signature.low(axis);
    int extent = signature.extent(axis, 1, 3 * LEAF);
    int stride = signature.integer(0, 64, Argument.fixed(leafStride));
    return nest -> {
      KernelBuilder builder = folder.open(nest);
      nest.rows(
          () -> {
            Span reached = folder.span(folder.width);
            reached.store(
                builder.repeat(
                    nest.zero(),
                    nest.ceilOver(nest.scalar(extent), LEAF),
                    folder.select(nest.is(nest.scalar(low), 0), folder.identity(), reached.load()),
                    (leaf, carry) -> {
                      Span total = folder.span(0).at(builder.multiply(leaf, nest.scalar(stride)));
                      List<Value> next = folder.combine(carry, total.load());
                      total.store(carry);
                      return next;
                    }));
          });
      return folder.name("scan carry");
    };
  }

  /**
   * Puts the carry and the earlier groups before one leaf. Operands: the local scan, the carries,
   * the results, which may be the local scan itself unless the scan is exclusive.
   */
  public static Sink update(CallSignature signature, Fold fold) {
    Folder folder = new Folder(fold, signature);
    return nest -> {
      folder.open(nest);
      nest.rows(() -> update(nest, folder));
      return folder.name(fold.exclusive() ? "scan update exclusive" : "scan update");
    };
  }

  private static void update(NestWriter nest, Folder folder) {
    KernelBuilder builder = nest.builder();
    int shift = folder.fold.exclusive() ? 1 : 0;
    Span from = folder.span(0);
    List<Value> carry = folder.span(folder.width).load();
    Span out = folder.span(2 * folder.width);
    if (shift == 1) {
      out.store(carry);
    }
    Span to = out.at(shift);
    Value stored = builder.add(nest.count(), -shift);
    Value whole = nest.over(stored, GROUP);
    // A constant count leaves the backend no tail to write.
    List<Value> prefix =
        builder.repeat(
            nest.zero(),
            whole,
            folder.identity(),
            (group, before) -> {
              Value start = nest.times(group, GROUP);
              List<Value> after = folder.combine(before, from.at(start).at(GROUP - 1).load());
              adjust(folder, carry, before, from.at(start), to.at(start), builder.integer(GROUP));
              return after;
            });
    Value start = nest.times(whole, GROUP);
    adjust(folder, carry, prefix, from.at(start), to.at(start), builder.subtract(stored, start));
  }

  private static void adjust(
      Folder folder, List<Value> carry, List<Value> prefix, Span from, Span to, Value count) {
    from.builder()
        .lanes(
            count,
            false,
            () -> to.store(folder.combine(carry, folder.combine(prefix, from.load()))));
  }
}
