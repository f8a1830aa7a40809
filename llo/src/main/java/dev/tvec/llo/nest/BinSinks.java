package dev.tvec.llo.nest;

import dev.tvec.llo.call.Argument;
import dev.tvec.llo.call.Argument.Source;
import dev.tvec.spi.LaneType;
import dev.tvec.spi.Opcode;
import dev.tvec.spi.Value;
import dev.tvec.vip.KernelBuilder;
import java.util.List;
import java.util.function.BiConsumer;

/**
 * Folds by key. Axis 0 of their grid has the elements, and axis 1 the keys. A body's last value is
 * the key.
 */
public final class BinSinks {
  private BinSinks() {}

  private static Sink eachElement(
      Bins bins, Body body, String what, BiConsumer<NestWriter, List<Value>> use) {
    return nest -> {
      bins.folder.open(nest);
      body.prepare(nest);
      nest.along(
          nest.zero(),
          nest.count(),
          List.of(),
          none -> {
            use.accept(nest, body.write(nest).getFirst());
            return none;
          });
      return bins.folder.name(what, body);
    };
  }

  public static Sink reduce(CallSignature signature, Bins bins, Body body) {
    signature.note(0);
    return eachElement(bins, body, "reduce by key", bins::add);
  }

  /**
   * From operand {@code results} on are its results, and then a copy of the keys if it {@code
   * keepsKeys}.
   */
  public static Sink scan(
      CallSignature signature, Bins bins, Body body, int results, boolean keepsKeys) {
    signature.note(keepsKeys ? 1 : 2);
    Folder folder = bins.folder;
    return eachElement(
        bins,
        body,
        "scan by key",
        (nest, element) -> {
          bins.at(
              nest,
              element.getLast(),
              bin -> bin.store(folder.scan(bin.load(), element, folder.span(results))));
          if (keepsKeys) {
            nest.store(results + folder.width, 0, element.getLast());
          }
        });
  }

  /** Puts each key's carry before the totals within a chunk, which the body loads. */
  public static Sink update(Bins carries, Body body, int results) {
    Folder folder = carries.folder;
    return eachElement(
        carries,
        body,
        "scan by key update",
        (nest, element) ->
            carries.at(
                nest,
                element.getLast(),
                carry -> folder.span(results).store(folder.combine(carry.load(), element))));
  }

  /**
   * Reduces the elements whose keys lie in the box. It drops the others first, without a branch, so
   * that the misses of the bins can overlap. The body is plain loads; from operand {@code scratch}
   * on there is room for flags, and for each of its values.
   */
  public static Sink filter(CallSignature signature, Bins bins, int scratch) {
    signature.note(3);
    int first = signature.integer(0, 16, Argument.of(Source.LOW, 1));
    int end = signature.integer(32, 48, Argument.of(Source.HIGH, 1));
    int ports = bins.folder.width + 1;
    return nest -> {
      KernelBuilder builder = bins.folder.open(nest);
      nest.lanes(
          null,
          nest.count(),
          true,
          () -> {
            Value key = nest.load(ports - 1, 0);
            Value above = builder.compute(Opcode.GE, key, nest.scalar(first));
            builder.store(
                nest.buffer(scratch),
                nest.zero(),
                builder.compute(
                    Opcode.AND, above, builder.compute(Opcode.LT, key, nest.scalar(end))));
          });
      Value kept = nest.zero();
      for (int port = 0; port < ports; port++) {
        kept =
            builder.compress(
                nest.buffer(scratch + 1 + port),
                nest.buffer(port),
                nest.address(port, 0),
                nest.buffer(scratch),
                nest.zero(),
                nest.count());
      }
      builder.each(
          nest.zero(), kept, i -> bins.add(nest, Span.indexed(nest, scratch + 1, ports, i).load()));
      return bins.folder.name("reduce some keys");
    };
  }

  /**
   * Adds each row to its key's row of bins, if those lie in the box on {@code binAxis}. Its own
   * operands, from {@code keys} on, are each row's key and the bins of key 0.
   */
  public static Sink rows(
      CallSignature signature, Fold fold, Body body, int keys, int binAxis, long width) {
    Folder folder = new Folder(fold, signature);
    int stride = signature.integer(4, 4, Argument.fixed(width));
    int first = signature.integer(0, 8, Argument.of(Source.LOW, binAxis));
    int end = signature.integer(224, 256, Argument.of(Source.HIGH, binAxis));
    return nest -> {
      KernelBuilder builder = folder.open(nest);
      body.prepare(nest);
      nest.rows(
          () -> {
            Value row = builder.multiply(nest.load(keys, 0), nest.scalar(stride));
            builder.whenWithin(
                builder.subtract(row, nest.scalar(first)),
                builder.subtract(nest.scalar(end), nest.scalar(first)),
                () ->
                    nest.lanes(
                        null,
                        nest.count(),
                        false,
                        () -> {
                          List<Value> element = body.write(nest).getFirst();
                          Span bins = folder.span(keys + 1).at(row);
                          bins.store(folder.combine(bins.load(), element));
                        }));
          });
      return folder.name("reduce rows by key", body);
    };
  }

  /**
   * Adds a chunk's bins to the totals of the chunks before it, with its lanes on the keys.
   * Operands: the bins, the totals, and where to store either the new totals or the old.
   */
  public static Sink merge(CallSignature signature, Fold fold, boolean showsOld) {
    Folder folder = new Folder(fold, signature);
    signature.note(showsOld);
    int low = signature.scalar(LaneType.I64, 0, 1, Argument.of(Source.LOW, 0));
    return nest -> {
      KernelBuilder builder = folder.open(nest);
      Span totals = folder.span(folder.width);
      builder.lanes(
          nest.count(),
          false,
          () -> {
            List<Value> old =
                folder.select(nest.is(nest.scalar(low), 0), folder.identity(), totals.load());
            List<Value> both = folder.combine(old, folder.span(0).load());
            totals.store(both);
            folder.span(2 * folder.width).store(showsOld ? old : both);
          });
      return folder.name("merge bins");
    };
  }
}
