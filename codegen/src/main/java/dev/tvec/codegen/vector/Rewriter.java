package dev.tvec.codegen.vector;

import dev.tvec.spi.Instruction;
import dev.tvec.spi.Instruction.Compute;
import dev.tvec.spi.Instruction.Constant;
import dev.tvec.spi.LaneType;
import dev.tvec.spi.Opcode;
import dev.tvec.spi.Value;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** A pass that writes a new block of VIP in place of an old one. */
abstract sealed class Rewriter permits RunningExtremes, Substitutes, Unmasking, Interleaving {
  final KernelEmitter owner;
  private List<Instruction> output = new ArrayList<>();

  Rewriter(KernelEmitter owner) {
    this.owner = owner;
  }

  /** Returns what {@code writer} adds. */
  final List<Instruction> block(Runnable writer) {
    List<Instruction> outer = output;
    List<Instruction> inner = new ArrayList<>();
    output = inner;
    writer.run();
    output = outer;
    return inner;
  }

  final void add(Instruction instruction) {
    output.add(instruction);
  }

  /** Gives the last instruction, a computation, another result. */
  final void renameLast(Value result) {
    Compute last = (Compute) output.removeLast();
    add(new Compute(result, last.opcode(), last.operands()));
  }

  final Value bits(LaneType type, long bits) {
    Value result = owner.newValue(type, false);
    add(new Constant(result, bits));
    return result;
  }

  /** An opcode whose result has the type of its last operand. */
  final Value op(Opcode opcode, Value... operands) {
    return define(opcode, operands[operands.length - 1].type(), operands);
  }

  final Value define(Opcode opcode, LaneType type, Value... operands) {
    return define(opcode, type, Arrays.stream(operands).anyMatch(Value::varying), operands);
  }

  final Value define(Opcode opcode, LaneType type, boolean varying, Value... operands) {
    Value result = owner.newValue(type, varying);
    add(new Compute(result, opcode, List.of(operands)));
    return result;
  }
}
