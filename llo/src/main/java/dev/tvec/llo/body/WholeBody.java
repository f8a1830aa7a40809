package dev.tvec.llo.body;

import dev.tvec.hlo.Fusion;
import dev.tvec.ir.Term;
import dev.tvec.llo.Phase;
import dev.tvec.spi.LaneType;
import dev.tvec.spi.Value;
import dev.tvec.vip.KernelBuilder;
import dev.tvec.vip.math.Formula;
import dev.tvec.vip.random.RandomKernels;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;

/** All of a stage's element-wise work at one position, as scalar code in one kernel. */
public final class WholeBody {
  /** How the kernel reaches what lies outside the body. */
  public interface Surroundings {
    Value constant(Term term);

    /** What a stream has at the position. For a check or a draw, that is its address. */
    Value load(Stream stream);

    void store(Stream stream, Value value);

    /** An element of a buffer, at an {@code I32} index that is valid. */
    Value read(int buffer, Value index);

    /** A buffer's length, as an {@code I64}. */
    Value length(int buffer);

    /** Leaves the stage to the processor if the flag is true. */
    void giveUpIf(Value flag);
  }

  /**
   * Nothing can interrupt a device, so it takes at most 2 to this power of rounds at a position.
   */
  private static final int ROUND_BITS = 20;

  private final KernelBuilder builder;
  private final Surroundings outside;
  private final int mostRounds;
  private final Map<Item, Value> values = new HashMap<>();

  /** By the number of their loop. */
  private final Map<Integer, Value> counters = new HashMap<>();

  private final List<Value> ports = new ArrayList<>();

  private WholeBody(KernelBuilder builder, Surroundings outside, int depth) {
    this.builder = builder;
    this.outside = outside;
    this.mostRounds = 1 << (ROUND_BITS / Math.max(1, depth));
  }

  /** Stores the stage's outputs, and returns its ports. */
  public static List<Value> write(
      Fusion fusion, Phase phase, KernelBuilder builder, Surroundings outside) {
    WholeBody body = new WholeBody(builder, outside, phase.region().depth());
    new Expand(fusion, phase.stage()).run(phase.ports()).forEach(body::define);
    return body.ports;
  }

  private void define(Item item) {
    switch (item.form) {
      case CHECK -> outside.giveUpIf(valueOf(item.operands.getLast()));
      case BOUNDS -> outside.giveUpIf(isOutside(item).value());
      case LOOP -> loop(item);
      case STORE -> {
        Value value = valueOf(item.operands.getFirst());
        if (item.stream().role() == Stream.Role.PORT) {
          ports.add(value);
        } else {
          outside.store(item.stream(), value);
        }
      }
      case CONSTANT, COUNTER, LOAD, APPLY, EDGE, GATHER, DRAW, STATE -> valueOf(item);
    }
  }

  private Value valueOf(Item item) {
    Value value = values.get(item);
    if (value == null) {
      value = compute(item);
      values.put(item, value);
    }
    return value;
  }

  private Value compute(Item item) {
    return switch (item.form) {
      case CONSTANT -> outside.constant(item.term);
      case COUNTER -> Objects.requireNonNull(counters.get(item.number));
      case LOAD -> outside.load(item.stream());
      case APPLY -> item.apply(builder, valuesOf(item.operands));
      case EDGE ->
          builder.select(
              operand(item, 0).value(),
              operand(item, 1).value(),
              builder.constant(item.laneType(), 0));
      case GATHER -> {
        Formula bad = isOutside(item);
        Value index = operand(item, 0).convert(LaneType.I32).unless(bad, 0).value();
        yield builder.select(
            bad.value(), builder.constant(item.laneType(), 0), outside.read(item.number, index));
      }
      case DRAW ->
          RandomKernels.at(
                  item.term.distribution(),
                  wide(item, 0),
                  wide(item, 1),
                  wide(item, 2),
                  new Formula(builder, outside.load(item.stream())))
              .value();
      case CHECK, BOUNDS, STATE, LOOP, STORE ->
          throw new AssertionError("no value yet: " + item.form);
    };
  }

  private List<Value> valuesOf(List<Item> items) {
    return items.stream().map(this::valueOf).collect(Collectors.toCollection(ArrayList::new));
  }

  private Formula operand(Item item, int number) {
    return new Formula(builder, valueOf(item.operands.get(number)));
  }

  private Formula wide(Item item, int number) {
    return operand(item, number).convert(LaneType.I64);
  }

  private Formula isOutside(Item gather) {
    Formula index = wide(gather, 0);
    return index.lt(0).or(index.gt(new Formula(builder, outside.length(gather.number)).sub(1)));
  }

  /** Its last variable says whether the loop would go on. */
  private void loop(Item loop) {
    int width = loop.states.size();
    boolean conditional = loop.operands.size() > 1 + 2 * width;
    Formula times = wide(loop, 0);
    Formula tooMany = times.gt(mostRounds);
    Value always = builder.constant(LaneType.BOOL, 1);
    List<Value> initial = valuesOf(loop.operands.subList(1, 1 + width));
    initial.add(always);
    List<Value> last =
        builder.repeatWhile(
            times.integer(0).value(),
            times.unless(tooMany, conditional ? mostRounds : 0).value(),
            initial,
            (counter, variables) -> {
              counters.put(loop.number, counter);
              for (int i = 0; i < width; i++) {
                values.put(loop.states.get(i), variables.get(i));
              }
              loop.body.forEach(this::define);
              List<Value> next = valuesOf(loop.operands.subList(1 + width, loop.operands.size()));

              if (!conditional) {
                next.add(always);
              }
              return new KernelBuilder.Round(next, conditional ? next.getLast() : null);
            });
    outside.giveUpIf(tooMany.and(new Formula(builder, last.getLast())).value());
  }
}
