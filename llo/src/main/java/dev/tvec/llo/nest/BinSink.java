package dev.tvec.llo.nest;

import dev.tvec.llo.call.Argument;
import dev.tvec.llo.call.Argument.Source;
import dev.tvec.spi.Opcode;
import dev.tvec.spi.Value;
import dev.tvec.vip.KernelBuilder;
import java.util.ArrayList;
import java.util.List;

/**
 * Adds each element in turn to the bin of its key, which is the body's last value. Axis 0 of its
 * grid has the elements, and axis 1 the keys; an element whose key is outside the box is skipped.
 *
 * <p>Its own operands are the bins from the box's first key on. A scan then has its results. A
 * filter has scratch for flags, and for each value of the body, which must be plain loads.
 */
public final class BinSink implements Sink {
  /** What it does besides. */
  public enum Mode {
    REDUCE,
    SCAN,
    /** Drops other keys without a branch first, so that the misses of the bins can overlap. */
    FILTER
  }

  private final Folder folder;
  private final Body body;
  private final Mode mode;
  private final int bins;
  private final int first;
  private final int keys;

  public BinSink(CallSignature signature, Fold fold, Body body, int bins, Mode mode) {
    this.folder = new Folder(fold, signature);
    this.body = body;
    this.mode = mode;
    this.bins = bins;
    signature.note(mode.ordinal());
    this.first = signature.integer(0, 16, Argument.of(Source.LOW, 1));
    this.keys = mode == Mode.FILTER ? signature.extent(1, 32, 48) : signature.extent(1, 64, 64);
  }

  @Override
  public String write(NestWriter nest) {
    KernelBuilder builder = folder.open(nest);
    body.prepare(nest);
    if (mode == Mode.FILTER) {
      filter(nest);
    } else {
      builder.each(
          nest.zero(),
          nest.count(),
          i -> nest.atLane(i, () -> add(nest, body.write(nest).getFirst(), nest.zero())));
    }
    return folder.name(mode == Mode.SCAN ? "scan by key" : "reduce by key", body);
  }

  private void filter(NestWriter nest) {
    KernelBuilder builder = nest.builder();
    int flags = bins + folder.width;
    int ports = folder.width + 1;
    nest.lanes(
        null,
        nest.count(),
        true,
        () -> {
          Value key = builder.subtract(nest.load(folder.width, 0), nest.scalar(first));
          Value above = builder.compute(Opcode.GE, key, nest.zero());
          builder.store(
              nest.buffer(flags),
              nest.zero(),
              builder.compute(
                  Opcode.AND, above, builder.compute(Opcode.LT, key, nest.scalar(keys))));
        });
    Value kept = nest.zero();
    for (int port = 0; port < ports; port++) {
      kept =
          builder.compress(
              nest.buffer(flags + 1 + port),
              nest.buffer(port),
              nest.address(port, 0),
              nest.buffer(flags),
              nest.zero(),
              nest.count());
    }
    builder.each(
        nest.zero(),
        kept,
        i -> {
          List<Value> element = new ArrayList<>();
          for (int port = 0; port < ports; port++) {
            element.add(builder.load(nest.buffer(flags + 1 + port), i));
          }
          add(nest, element, nest.scalar(first));
        });
  }

  private List<Value> add(NestWriter nest, List<Value> element, Value firstKey) {
    KernelBuilder builder = nest.builder();
    Value key = builder.subtract(element.getLast(), firstKey);
    // C2 tests a range that surely starts at 0 or above with one unsigned comparison.
    Value limit =
        builder.compute(Opcode.AND, nest.scalar(keys), builder.integer(Integer.MAX_VALUE));
    Span bin = folder.span(bins).at(key);
    Runnable add =
        () ->
            bin.store(
                mode == Mode.SCAN
                    ? folder.scan(bin.load(), element, folder.span(bins + folder.width))
                    : folder.combine(bin.load(), element));
    builder.when(
        builder.compute(Opcode.GE, key, nest.zero()),
        () -> builder.when(builder.compute(Opcode.LT, key, limit), add));
    return element;
  }
}
