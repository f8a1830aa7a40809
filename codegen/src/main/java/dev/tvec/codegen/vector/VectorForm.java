package dev.tvec.codegen.vector;

import dev.tvec.codegen.Instructions;
import dev.tvec.spi.Instruction;
import dev.tvec.spi.Instruction.Compute;
import dev.tvec.spi.Instruction.Lanes;
import dev.tvec.spi.Instruction.Load;
import dev.tvec.spi.Instruction.Patch;
import dev.tvec.spi.Instruction.Store;
import dev.tvec.spi.LaneType;
import dev.tvec.spi.Opcode;
import dev.tvec.spi.Value;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * The body of a {@link Lanes} as vector code. Its widest type fills a register, and narrower types
 * use narrower species of as many lanes.
 *
 * @param body instructions that the machine has
 * @param lanes the positions in one group
 * @param reach the positions that a group reads, which are more if it loads part of a species
 * @param maskType the type whose species holds the masks that no comparison made
 */
record VectorForm(List<Instruction> body, int lanes, int reach, LaneType maskType) {
  private static final int LEAST_BITS = 128;

  /** The form with at most {@code count} lanes, or empty if scalar code is better. */
  static Optional<VectorForm> of(KernelEmitter owner, List<Instruction> original, int count) {
    if (owner.bits < LEAST_BITS || count < 2) {
      return Optional.empty();
    }
    Machine machine = owner.machine;
    boolean masks = machine.hasMasks(lanes(owner.bits, widest(original), count));
    List<Instruction> body = new Substitutes(machine, masks, owner.constants, original).rewrite();
    LaneType widest = widest(body);
    int lanes = lanes(owner.bits, widest, count);
    if (lanes * widest.bytes() < VectorApi.LEAST_BYTES) {
      return Optional.empty();
    }
    int reach = lanes;
    for (Instruction instruction : Instructions.flatten(body)) {
      if (!isAvailable(instruction, machine, lanes)) {
        return Optional.empty();
      }
      if (instruction instanceof Load(Value result, _, _)
          && result.varying()
          && result.type() != LaneType.BOOL) {
        reach = Math.max(reach, VectorApi.LEAST_BYTES / result.type().bytes());
      }
    }
    return reach > count
        ? Optional.empty()
        : Optional.of(new VectorForm(body, lanes, reach, widest));
  }

  private static int lanes(int bits, LaneType widest, int count) {
    return Math.min(bits / Byte.SIZE / widest.bytes(), Integer.highestOneBit(count));
  }

  private static LaneType widest(List<Instruction> body) {
    LaneType widest = LaneType.I8;
    for (Instruction instruction : Instructions.flatten(body)) {
      for (LaneType type : vectorTypes(instruction)) {
        if (type.bytes() > widest.bytes()) {
          widest = type;
        }
      }
    }
    return widest;
  }

  private static boolean isAvailable(Instruction instruction, Machine machine, int lanes) {
    for (LaneType type : vectorTypes(instruction)) {
      if (type == LaneType.BOOL ? !machine.hasMasks(lanes) : !machine.converts(type, lanes)) {
        return false;
      }
    }
    // An integer division that is still here has no substitute.
    return !(instruction instanceof Compute(Value result, Opcode opcode, _)
        && result.varying()
        && opcode == Opcode.DIV
        && !result.type().isReal());
  }

  /** The types that an instruction holds in vectors or masks, broadcast operands included. */
  private static Set<LaneType> vectorTypes(Instruction instruction) {
    Set<LaneType> types = EnumSet.noneOf(LaneType.class);
    for (Value result : Instructions.results(instruction)) {
      if (result.varying()) {
        types.add(result.type());
      }
    }
    if (instruction instanceof Store store) {
      types.add(store.value().type());
    } else if (!types.isEmpty()
        && (instruction instanceof Compute || instruction instanceof Patch)) {
      for (Value operand : Instructions.operands(instruction)) {
        types.add(operand.type());
      }
    }
    return types;
  }
}
