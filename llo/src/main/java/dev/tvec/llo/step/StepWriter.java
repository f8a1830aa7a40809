package dev.tvec.llo.step;

import static java.util.Objects.requireNonNull;

import dev.tvec.ir.Form;
import dev.tvec.ir.Node;
import dev.tvec.ir.Operation;
import dev.tvec.ir.Operation.Apply;
import dev.tvec.ir.Operation.Broadcast;
import dev.tvec.ir.Operation.Constant;
import dev.tvec.ir.Operation.Gather;
import dev.tvec.ir.Operation.Loop;
import dev.tvec.ir.Operation.Parameter;
import dev.tvec.ir.Operation.Replace;
import dev.tvec.ir.Operation.Result;
import dev.tvec.ir.Operation.Scatter;
import dev.tvec.ir.Operation.Slice;
import dev.tvec.ir.Operation.Stored;
import dev.tvec.ir.Trace;
import dev.tvec.ir.Updates;
import dev.tvec.ir.Walk;
import dev.tvec.spi.Instruction;
import dev.tvec.spi.LaneType;
import dev.tvec.spi.Opcode;
import dev.tvec.spi.Value;
import dev.tvec.vip.KernelBuilder;
import dev.tvec.vip.math.Expansions;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Writes a graph of single values in VIP, as scalar code or in each lane. Besides arithmetic it
 * takes gathers, short inner loops, and scatters into arrays that it may change.
 */
final class StepWriter {
  /** The graph has something else. */
  static final class Unfit extends RuntimeException {
    private static final long serialVersionUID = 1;

    Unfit() {
      super(null, null, false, false);
    }
  }

  /** More would not fit one method; it also bounds the depth of the recursion here. */
  static final int MOST_NODES = 600;

  /** Nothing looks for a cancellation within an inner loop. */
  private static final long MOST_INNER_ROUNDS = 1 << 12;

  final KernelBuilder builder = new KernelBuilder();
  private final int report = builder.buffer(LaneType.I64);
  private final Map<Node, Value> values = new HashMap<>();
  private final List<Node> arrays = new ArrayList<>();
  private final List<Long> constants = new ArrayList<>();
  private final List<Form> checks = new ArrayList<>();

  /** The buffer of each array. One that changes has it under each of its versions. */
  private final Map<Node, Integer> buffers = new HashMap<>();

  /** By buffer, the version that an array which may change has now. */
  private final Map<Integer, Node> versions = new HashMap<>();

  private final Map<Node, List<Node>> readers = new HashMap<>();
  private final Set<Node> writing = new HashSet<>();
  private final Set<Trace> closed = new HashSet<>();
  private @Nullable Value round;
  private Value faulted = builder.constant(LaneType.BOOL, 0);
  private long innerRounds = 1;

  /** Starts on the graph beneath {@code roots}. */
  StepWriter(List<Node> roots) {
    Walk walk = Walk.of(roots);
    if (walk.size() > MOST_NODES) {
      throw new Unfit();
    }
    for (int i = 0; i < walk.size(); i++) {
      Form form = walk.form(i);
      if (form.operation() instanceof Gather || form.operation() instanceof Slice) {
        readers
            .computeIfAbsent(Updates.elementsOf(form.operand(0)), _ -> new ArrayList<>())
            .add(walk.node(i));
      } else if (form.operation() instanceof Loop loop) {
        closed.add(loop.trace());
      }
    }
  }

  void bind(Node node, Value value) {
    values.put(node, value);
  }

  /** Lets scatters change an array, which is that buffer. */
  void allowWrites(Node array, int buffer) {
    buffers.put(array, buffer);
    versions.put(buffer, array);
  }

  /** Faults from now on are of this round, a uniform {@code I64}. */
  void enter(Value number) {
    round = number;
  }

  /** Whether the round has met no fault. */
  Value isSound() {
    return builder.compute(Opcode.NOT, faulted);
  }

  /** How many rounds of inner loops one round takes, at most. */
  long innerRounds() {
    return innerRounds;
  }

  StepKernel finish(String name) {
    builder.expectDeadCode();
    return new StepKernel(builder.build(name), arrays, constants, checks);
  }

  /** Writes what an array needs, and returns its buffer, which then holds it. */
  int array(Node node) {
    Node array = Updates.elementsOf(node);
    Form form = array.form();
    if (!buffers.containsKey(array) && !values.containsKey(array)) {
      if (form.arity() > 0) {
        write(array, form);
      } else if (form.operation() instanceof Parameter || form.operation() instanceof Stored) {
        buffers.put(array, builder.buffer(KernelBuilder.laneType(array.type())));
        arrays.add(array);
      }
    }
    Integer buffer = buffers.get(array);
    if (buffer == null
        || array.dims().length() == 0
        || !versions.getOrDefault(buffer, array).equals(array)) {
      throw new Unfit();
    }
    return buffer;
  }

  private void write(Node update, Form form) {
    int operand = Updates.baseOf(form.operation());
    if (operand < 0 || !writing.add(update)) {
      throw new Unfit();
    }
    Node base = form.operand(operand);
    boolean scatters = form.operation() instanceof Scatter;
    Value value = value(form.operand(scatters ? 0 : 1));
    Value index =
        scatters ? value(form.operand(1)) : placeOf(((Replace) form.operation()).slice(), base);
    int buffer = array(base);
    for (Node reader : readers.getOrDefault(Updates.elementsOf(base), List.of())) {
      if (isOpen(reader)) {
        value(reader);
      }
    }
    if (versions.put(array(base), update) == null) {
      throw new Unfit();
    }
    buffers.put(update, buffer);
    builder.whenWithin(
        index,
        builder.convert(builder.length(buffer), index.type()),
        () -> builder.store(buffer, builder.convert(index, LaneType.I32), value));
  }

  /** Whether it needs no variable of an inner loop that has not begun. */
  private boolean isOpen(Node node) {
    return Collections.disjoint(closed, node.traces());
  }

  private Value placeOf(Slice slice, Node array) {
    return constant(LaneType.I32, slice.from() * array.dims().stride(slice.axis()));
  }

  /** An argument, so that other values share the kernel. */
  private Value constant(LaneType type, long bits) {
    constants.add(bits);
    return builder.parameter(type, 1, type == LaneType.BOOL ? 1 : 3);
  }

  Value value(Node node) {
    Value value = values.get(node);
    if (value == null) {
      Form form = node.form();
      if (form.dims().length() != 1) {
        throw new Unfit();
      }
      value = compute(node, form, KernelBuilder.laneType(node.type()));
      values.put(node, value);
    }
    return value;
  }

  private Value compute(Node node, Form form, LaneType type) {
    Operation operation = form.operation();
    if (operation instanceof Apply apply) {
      return Expansions.emit(
          builder,
          apply.operator(),
          apply.accuracy(),
          type,
          form.operands().stream().map(this::value).toList());
    } else if (operation instanceof Constant constant) {
      return constant(type, constant.bits());
    } else if (operation instanceof Operation.Index) {
      return builder.constant(type, 0);
    } else if (operation instanceof Parameter || operation instanceof Stored) {
      return element(array(node), builder.integer(0));
    } else if (operation instanceof Broadcast || Updates.keepsElements(operation)) {
      return value(form.operand(0));
    } else if (operation instanceof Slice slice) {
      return element(array(form.operand(0)), placeOf(slice, form.operand(0)));
    } else if (operation instanceof Gather gather) {
      return gather(form, gather.fault() != null);
    } else if (operation instanceof Operation.Check) {
      check(form, value(form.operand(1)), value(form.operand(0)));
      return value(form.operand(0));
    } else if (operation instanceof Result result
        && form.operand(0).form().operation() instanceof Loop loop) {
      Form whole = form.operand(0).form();
      if (closed.contains(loop.trace())) {
        loop(whole, loop);
      }
      return value(whole.operand(2 + result.index()));
    }
    throw new Unfit();
  }

  private Value element(int buffer, Value index) {
    return versions.containsKey(buffer)
        ? builder.loadUniform(buffer, index)
        : builder.gather(buffer, index);
  }

  private Value gather(Form form, boolean faults) {
    Value index = value(form.operand(1));
    int buffer = array(form.operand(0));
    Value below = builder.compute(Opcode.LT, index, builder.constant(index.type(), 0));
    Value bad =
        builder.compute(
            Opcode.OR,
            below,
            builder.compute(
                Opcode.GE, index, builder.convert(builder.length(buffer), index.type())));
    Value element =
        element(
            buffer, builder.select(bad, builder.integer(0), builder.convert(index, LaneType.I32)));
    if (faults) {
      check(form, bad, index);
      return element;
    }
    return builder.select(bad, builder.constant(element.type(), 0), element);
  }

  private void check(Form form, Value bad, Value value) {
    Value none = builder.constant(LaneType.I64, 0);
    Value quoted = value.type() == LaneType.I64 ? value : builder.convert(value, LaneType.I32);
    builder.add(
        new Instruction.Check(
            bad,
            report,
            checks.size() * Instruction.Check.WORDS,
            requireNonNull(round),
            none,
            none,
            quoted));
    checks.add(form);
    faulted = builder.compute(Opcode.OR, faulted, bad);
  }

  /** Writes a counted inner loop, and leaves each state bound to its last value. */
  private void loop(Form form, Loop loop) {
    int width = loop.width();
    long times = ((Constant) form.operand(0).form().operation()).bits();
    innerRounds *= Math.min(times, MOST_INNER_ROUNDS + 1);
    if (form.arity() > 2 + 2 * width || innerRounds > MOST_INNER_ROUNDS) {
      throw new Unfit();
    }
    List<Node> states = form.operands().subList(2, 2 + width);
    List<Node> next = form.operands().subList(2 + width, form.arity());
    writeInvariants(form.operands().subList(2, form.arity()));
    List<Value> initial =
        new ArrayList<>(states.stream().map(state -> value(state.form().operand(0))).toList());
    initial.add(faulted);
    closed.remove(loop.trace());
    List<Value> last =
        builder.repeatWhile(
            builder.constant(LaneType.I64, 0),
            builder.constant(LaneType.I64, times),
            initial,
            (counter, now) -> {
              bind(form.operand(1), counter);
              IntStream.range(0, width).forEach(i -> bind(states.get(i), now.get(i)));
              faulted = now.getLast();
              List<Value> after = new ArrayList<>(next.stream().map(this::value).toList());
              after.add(faulted);
              return new KernelBuilder.Round(after, isSound());
            });
    IntStream.range(0, width).forEach(i -> bind(states.get(i), last.get(i)));
    faulted = last.getLast();
  }

  /**
   * What an inner loop reads from outside must be written there, where later code can see it too.
   */
  private void writeInvariants(List<Node> roots) {
    Walk inside = Walk.of(roots, node -> !isOpen(node));
    Set<Node> outside = new LinkedHashSet<>(roots);
    inside.nodes().forEach(node -> outside.addAll(node.form().operands()));
    for (Node node : outside) {
      if (isOpen(node) && !(node.form().operation() instanceof Loop)) {
        if (node.dims().length() == 1) {
          value(node);
        } else {
          array(node);
        }
      }
    }
  }
}
