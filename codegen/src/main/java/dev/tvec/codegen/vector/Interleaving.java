package dev.tvec.codegen.vector;

import static dev.tvec.spi.LaneType.I32;
import static dev.tvec.spi.LaneType.I64;
import static dev.tvec.spi.Opcode.ADD;
import static dev.tvec.spi.Opcode.CONVERT;
import static dev.tvec.spi.Opcode.MIN;
import static dev.tvec.spi.Opcode.MUL;
import static dev.tvec.spi.Opcode.OR;
import static dev.tvec.spi.Opcode.SUB;

import dev.tvec.spi.Instruction;
import dev.tvec.spi.Instruction.Argument;
import dev.tvec.spi.Instruction.Carried;
import dev.tvec.spi.Instruction.Check;
import dev.tvec.spi.Instruction.Compress;
import dev.tvec.spi.Instruction.Compute;
import dev.tvec.spi.Instruction.Constant;
import dev.tvec.spi.Instruction.Copy;
import dev.tvec.spi.Instruction.Gather;
import dev.tvec.spi.Instruction.Lanes;
import dev.tvec.spi.Instruction.Length;
import dev.tvec.spi.Instruction.Load;
import dev.tvec.spi.Instruction.Patch;
import dev.tvec.spi.Instruction.Position;
import dev.tvec.spi.Instruction.PrefixSum;
import dev.tvec.spi.Instruction.Reduce;
import dev.tvec.spi.Instruction.Repeat;
import dev.tvec.spi.Instruction.Store;
import dev.tvec.spi.Instruction.Transpose;
import dev.tvec.spi.Instruction.When;
import dev.tvec.spi.Opcode;
import dev.tvec.spi.Value;
import dev.tvec.vip.Instructions;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.DoubleBinaryOperator;

/**
 * Rewrites the body of a {@link Lanes} to run several groups in step. Each operation of a chain
 * waits for the one before it, and other groups fill that time.
 *
 * <p>Each group starts where the one before it ends, but none passes the count. Values of the first
 * group keep their names.
 */
final class Interleaving extends Rewriter {
  private final int groups;
  private final List<Value> distances = new ArrayList<>();
  private final Map<Integer, List<Value>> copies = new HashMap<>();

  Interleaving(KernelEmitter owner, int groups) {
    super(owner);
    this.groups = groups;
  }

  List<Instruction> rewrite(List<Instruction> body, int lanes, Value count) {
    return block(
        () -> {
          Value last = define(SUB, I32, false, count, bits(I32, lanes));
          for (int group = 1; group < groups; group++) {
            distances.add(define(MIN, I32, false, bits(I32, (long) group * lanes), last));
          }
          body.forEach(this::rewrite);
        });
  }

  private void rewrite(Instruction instruction) {
    if (instruction instanceof Repeat repeat) {
      repeat(repeat);
      return;
    }
    add(instruction);
    if (instruction instanceof Store
        || instruction instanceof Check
        || Instructions.results(instruction).getFirst().varying()) {
      for (int group = 1; group < groups; group++) {
        add(copy(instruction, group));
      }
    }
  }

  private Instruction copy(Instruction instruction, int group) {
    return switch (instruction) {
      case Compute(Value result, Opcode opcode, List<Value> operands) -> {
        List<Value> theirs = new ArrayList<>();
        for (Value operand : operands) {
          theirs.add(in(group, operand));
        }
        yield new Compute(in(group, result), opcode, theirs);
      }
      case Patch(
              Value result,
              Value rare,
              Value usual,
              DoubleBinaryOperator routine,
              Value first,
              Value second) ->
          new Patch(
              in(group, result),
              in(group, rare),
              in(group, usual),
              routine,
              in(group, first),
              in(group, second));
      case Load(Value result, int buffer, Value offset) ->
          new Load(in(group, result), buffer, moved(group, offset));
      case Store(int buffer, Value offset, Value value) ->
          new Store(buffer, moved(group, offset), in(group, value));
      case Position(Value result) ->
          new Compute(in(group, result), ADD, List.of(result, distances.get(group - 1)));
      case Gather(Value result, int buffer, Value index) ->
          new Gather(in(group, result), buffer, in(group, index));
      case Check it -> {
        Value skipped = op(MUL, define(CONVERT, I64, distances.get(group - 1)), it.stride());
        yield new Check(
            in(group, it.bad()),
            it.report(),
            it.place(),
            it.round(),
            op(ADD, it.origin(), skipped),
            it.stride(),
            in(group, it.value()));
      }
      case Reduce _,
          Constant _,
          Argument _,
          Length _,
          Compress _,
          PrefixSum _,
          Copy _,
          Transpose _,
          Lanes _,
          Repeat _,
          When _ ->
          throw new IllegalArgumentException("No group has its own " + instruction);
    };
  }

  private void repeat(Repeat loop) {
    List<Carried> carried = new ArrayList<>();
    for (Carried each : loop.carried()) {
      for (int group = 0; group < (each.variable().varying() ? groups : 1); group++) {
        carried.add(
            new Carried(
                in(group, each.variable()), in(group, each.initial()), in(group, each.next())));
      }
    }
    List<Instruction> body = block(() -> loop.body().forEach(this::rewrite));
    Value proceed = loop.proceed();
    if (proceed != null && proceed.varying()) {
      Value first = proceed;
      for (int group = 1; group < groups; group++) {
        Value any = owner.newValue(first.type(), true);
        body.add(new Compute(any, OR, List.of(proceed, in(group, first))));
        proceed = any;
      }
    }
    add(new Repeat(loop.counter(), loop.from(), loop.to(), carried, body, proceed));
  }

  private Value moved(int group, Value offset) {
    return define(ADD, I32, false, offset, distances.get(group - 1));
  }

  /** What stands for {@code value} in a group. */
  private Value in(int group, Value value) {
    if (!value.varying()) {
      return value;
    }
    List<Value> names = copies.computeIfAbsent(value.id(), _ -> new ArrayList<>(List.of(value)));
    while (names.size() <= group) {
      names.add(owner.newValue(value.type(), true));
    }
    return names.get(group);
  }
}
