package dev.tvec.llo;

import static java.util.Objects.requireNonNull;

import dev.tvec.llo.Item.Form;
import dev.tvec.llo.Stream.Role;
import dev.tvec.spi.Kernel;
import dev.tvec.spi.LaneType;
import dev.tvec.spi.Opcode;
import dev.tvec.spi.Value;
import dev.tvec.vip.KernelBuilder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Element-wise work so light that a fold's scalar loop can do it on the way, as in a sparse
 * product. Memory then streams while the loop waits for its sums, which separate steps cannot
 * match.
 *
 * <p>It only notices a fault; running the region reports it. Its buffers are one for each of {@link
 * #loads}, one for each of {@link #sources}, and a boolean that it sets on a fault. Its scalars are
 * each uniform load's address (the others ignore theirs), each source's length, and the {@link
 * #constants}.
 */
public final class Producer {
  /** The most ports that one feeds. */
  static final int MOST_PORTS = 6;

  private static final int MOST_INSTRUCTIONS = 10;

  private final List<Item> items;
  private final List<Stream> loads = new ArrayList<>();
  private final List<Item> gathers = new ArrayList<>();
  private final List<Item> constants = new ArrayList<>();

  private Producer(List<Item> items) {
    this.items = items;
  }

  /** Null unless the items are light, and feed only ports. */
  static @Nullable Producer of(List<Item> block) {
    Set<Item> ordered = new LinkedHashSet<>();
    for (Item item : block) {
      if (item.form == Form.LOOP) {
        return null;
      }
      addWithUniforms(item, ordered);
    }
    Producer producer = new Producer(List.copyOf(ordered));
    int size = 0;
    for (Item item : ordered) {
      size +=
          item.isUniform() || item.form == Form.LOAD || item.form == Form.STORE ? 0 : item.size();
      if (!producer.accepts(item)) {
        return null;
      }
    }
    return size > 0 && size <= MOST_INSTRUCTIONS ? producer : null;
  }

  private static void addWithUniforms(Item item, Set<Item> ordered) {
    if (!ordered.contains(item)) {
      item.operands.forEach(operand -> addWithUniforms(operand, ordered));
      ordered.add(item);
    }
  }

  private boolean accepts(Item item) {
    return switch (item.form) {
      case CONSTANT -> constants.add(item);
      case LOAD -> item.stream().role() == Role.INPUT && loads.add(item.stream());
      case GATHER -> gathers.add(item);
      case APPLY, CHECK -> true;
      case STORE -> item.stream().role() == Role.PORT;
      case COUNTER, EDGE, DRAW, STATE, LOOP -> false;
    };
  }

  /** Unless its path is uniform, each is read at the position itself, which saves registers. */
  public List<Stream> loads() {
    return loads;
  }

  /** The buffers that it gathers from. None may be empty. */
  public int[] sources() {
    return gathers.stream().mapToInt(gather -> gather.number).toArray();
  }

  /** Their slots. */
  public int[] constants() {
    return constants.stream().mapToInt(constant -> constant.term.slot()).toArray();
  }

  /** Declares the arguments, and returns the way to compute the ports' values at a position. */
  public Function<Value, List<Value>> declare(KernelBuilder builder) {
    return new Emission(builder)::at;
  }

  private final class Emission {
    private final KernelBuilder builder;
    private final List<Integer> buffers = new ArrayList<>();
    private final List<Value> bounds = new ArrayList<>();
    private final Map<Item, Value> values = new HashMap<>();
    private final int faulted;

    Emission(KernelBuilder builder) {
      this.builder = builder;
      for (Stream load : loads) {
        buffers.add(builder.buffer(KernelBuilder.laneType(load.type())));
        bounds.add(builder.parameter(LaneType.I32, 0, 63));
      }
      for (Item gather : gathers) {
        buffers.add(builder.buffer(gather.laneType()));
        bounds.add(builder.parameter(LaneType.I32, 64, Kernel.SAMPLE_LENGTH));
      }
      this.faulted = builder.buffer(LaneType.BOOL);
      for (Item constant : constants) {
        values.put(constant, builder.parameter(constant.laneType(), 0, 1));
      }
      for (Item item : items) {
        if (item.form == Form.LOAD && item.isUniform()) {
          values.put(item, load(item, builder.integer(0)));
        }
      }
    }

    List<Value> at(Value position) {
      List<Value> ports = new ArrayList<>();
      for (Item item : items) {
        List<Value> operands =
            item.operands.stream().map(each -> requireNonNull(values.get(each))).toList();
        if (item.form == Form.APPLY) {
          values.put(item, item.apply(builder, operands));
        } else if (item.form == Form.LOAD && !item.isUniform()) {
          values.put(item, load(item, position));
        } else if (item.form == Form.GATHER) {
          values.put(item, gather(item, operands.getFirst()));
        } else if (item.form == Form.CHECK) {
          faultIf(operands.getLast());
        } else if (item.form == Form.STORE) {
          ports.add(operands.getFirst());
        }
      }
      return ports;
    }

    private Value load(Item item, Value position) {
      int index = loads.indexOf(item.stream());
      return builder.load(buffers.get(index), item.isUniform() ? bounds.get(index) : position);
    }

    private Value gather(Item item, Value index) {
      int source = loads.size() + gathers.indexOf(item);
      Value zero = builder.constant(index.type(), 0);
      // C2 makes this one unsigned comparison, and a branch that is never taken is nearly free.
      Value length =
          builder.compute(Opcode.AND, bounds.get(source), builder.integer(Integer.MAX_VALUE));
      Value below = builder.compute(Opcode.LT, index, zero);
      Value above = builder.compute(Opcode.GE, index, builder.convert(length, index.type()));
      Value bad = builder.compute(Opcode.OR, below, above);
      Value safe = builder.compute(Opcode.SELECT, bad, zero, index);
      Value element = builder.load(buffers.get(source), builder.convert(safe, LaneType.I32));
      if (item.term.canFault()) {
        faultIf(bad);
        return element;
      }
      return builder.compute(Opcode.SELECT, bad, builder.constant(element.type(), 0), element);
    }

    private void faultIf(Value bad) {
      builder.when(bad, () -> builder.store(faulted, builder.integer(0), bad));
    }
  }
}
