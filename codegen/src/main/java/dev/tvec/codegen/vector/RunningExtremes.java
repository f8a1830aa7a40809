package dev.tvec.codegen.vector;

import static dev.tvec.spi.LaneType.F32;
import static dev.tvec.spi.LaneType.I32;
import static dev.tvec.spi.LaneType.I64;
import static dev.tvec.spi.Opcode.ADD;
import static dev.tvec.spi.Opcode.AND;
import static dev.tvec.spi.Opcode.MAX;
import static dev.tvec.spi.Opcode.MIN;
import static dev.tvec.spi.Opcode.REINTERPRET;
import static dev.tvec.spi.Opcode.SHR;
import static dev.tvec.spi.Opcode.SUB;
import static dev.tvec.spi.Opcode.XOR;

import dev.tvec.spi.Instruction;
import dev.tvec.spi.Instruction.Carried;
import dev.tvec.spi.Instruction.Compute;
import dev.tvec.spi.Instruction.Reduce;
import dev.tvec.spi.Instruction.Repeat;
import dev.tvec.spi.Instruction.When;
import dev.tvec.spi.LaneType;
import dev.tvec.spi.Opcode;
import dev.tvec.spi.Value;
import dev.tvec.vip.Instructions;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * Rewrites loops so that a running {@code MIN} or {@code MAX} of reals is kept as an integer with
 * the same order. On x86 the real operation is a chain of six instructions, which each round would
 * wait for.
 */
final class RunningExtremes extends Rewriter {
  /** What turns the results of the reductions back into reals, once the lanes have ended. */
  final List<Instruction> afterLanes = new ArrayList<>();

  RunningExtremes(KernelEmitter owner) {
    super(owner);
  }

  List<Instruction> rewrite(List<Instruction> body) {
    return block(
        () -> {
          for (Instruction instruction : body) {
            if (instruction instanceof Repeat loop) {
              repeat(loop);
            } else if (instruction instanceof Reduce reduce
                && owner.machine.totalType(reduce) != reduce.result().type()) {
              Value key = encode(reduce.opcode(), reduce.value());
              Value total = owner.newValue(key.type(), false);
              add(new Reduce(total, reduce.opcode(), key));
              afterLanes.addAll(block(() -> decode(reduce.opcode(), total, reduce.result())));
            } else {
              add(instruction);
            }
          }
        });
  }

  /** The same for the scalar loops of a kernel. Its lanes are left as they are. */
  List<Instruction> rewriteScalars(List<Instruction> body) {
    return block(
        () -> {
          for (Instruction instruction : body) {
            if (instruction instanceof Repeat it) {
              repeat(
                  new Repeat(
                      it.counter(),
                      it.from(),
                      it.to(),
                      it.carried(),
                      rewriteScalars(it.body()),
                      it.proceed()));
            } else {
              add(
                  instruction instanceof When when
                      ? new When(when.condition(), rewriteScalars(when.body()))
                      : instruction);
            }
          }
        });
  }

  private void repeat(Repeat loop) {
    List<Value> uses = new ArrayList<>();
    Instructions.flatten(List.of(loop)).forEach(each -> uses.addAll(Instructions.operands(each)));
    List<Carried> carried = new ArrayList<>(loop.carried());
    List<Instruction> body = new ArrayList<>();
    List<Instruction> after = new ArrayList<>();
    for (Instruction instruction : loop.body()) {
      int index = instruction instanceof Compute step ? variableOf(step, loop, uses) : -1;
      if (index < 0) {
        body.add(instruction);
        continue;
      }
      Compute step = (Compute) instruction;
      Opcode opcode = step.opcode();
      Carried real = carried.get(index);
      Value initial = encode(opcode, real.initial());
      Value variable = owner.newValue(initial.type(), step.result().varying());
      Value next = owner.newValue(initial.type(), step.result().varying());
      carried.set(index, new Carried(variable, initial, next));
      body.addAll(
          block(
              () ->
                  add(
                      new Compute(
                          next,
                          opcode,
                          List.of(variable, encode(opcode, step.operands().getLast()))))));
      if (Collections.frequency(uses, step.result()) > 1) {
        body.addAll(block(() -> decode(opcode, next, step.result())));
      }
      after.addAll(block(() -> decode(opcode, variable, real.variable())));
    }
    add(new Repeat(loop.counter(), loop.from(), loop.to(), carried, body, loop.proceed()));
    after.forEach(this::add);
  }

  /** The index of the variable that {@code step} updates and nothing else reads, or -1. */
  private int variableOf(Compute step, Repeat loop, List<Value> uses) {
    Value variable = step.operands().getFirst();
    // In scalars the real operation is so slow that even decoding each result is faster.
    boolean gains =
        variable.varying()
            ? owner.machine.ordersFasterAsIntegers(variable.type())
                && Collections.frequency(uses, step.result()) == 1
            : variable.type().isReal() && !owner.machine.hasRealMinimum();
    if ((step.opcode() != MIN && step.opcode() != MAX)
        || !gains
        || Collections.frequency(uses, variable) != 1) {
      return -1;
    }
    for (int index = 0; index < loop.carried().size(); index++) {
      Carried carried = loop.carried().get(index);
      if (carried.variable().equals(variable) && carried.next().equals(step.result())) {
        return index;
      }
    }
    return -1;
  }

  private Value encode(Opcode opcode, Value real) {
    Value raw = define(REINTERPRET, real.type() == F32 ? I32 : I64, real);
    return op(ADD, reflectNegatives(raw), turn(opcode, raw.type()));
  }

  private void decode(Opcode opcode, Value key, Value result) {
    add(
        new Compute(
            result,
            REINTERPRET,
            List.of(reflectNegatives(op(SUB, key, turn(opcode, key.type()))))));
  }

  /** Goes between sign and magnitude and two's complement, either way, and keeps -0 below 0. */
  private Value reflectNegatives(Value raw) {
    LaneType type = raw.type();
    int signBit = type.bytes() * Byte.SIZE - 1;
    return op(XOR, raw, op(AND, op(SHR, raw, bits(type, signBit)), bits(type, ~(-1L << signBit))));
  }

  /** Adding this wraps the NaNs at the losing end around to the winning end. */
  private Value turn(Opcode opcode, LaneType type) {
    long nans = (1L << (type == I32 ? 23 : 52)) - 1;
    return bits(type, opcode == MAX ? -nans : nans);
  }
}
