package dev.tvec.codegen.vector;

import static dev.tvec.spi.LaneType.F32;
import static dev.tvec.spi.LaneType.F64;
import static dev.tvec.spi.LaneType.I32;
import static dev.tvec.spi.LaneType.I64;
import static dev.tvec.spi.Opcode.DIV;
import static dev.tvec.spi.Opcode.REM;
import static dev.tvec.spi.Opcode.SELECT;

import dev.tvec.spi.Instruction;
import dev.tvec.spi.Instruction.Check;
import dev.tvec.spi.Instruction.Compute;
import dev.tvec.spi.Instruction.Gather;
import dev.tvec.spi.Instruction.Lanes;
import dev.tvec.spi.Instruction.Load;
import dev.tvec.spi.Instruction.Patch;
import dev.tvec.spi.Instruction.Position;
import dev.tvec.spi.Instruction.Reduce;
import dev.tvec.spi.Instruction.Repeat;
import dev.tvec.spi.Instruction.Store;
import dev.tvec.spi.LaneType;
import dev.tvec.spi.Opcode;
import dev.tvec.spi.Value;
import dev.tvec.vip.Instructions;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * The body of a {@link Lanes} as vector code. Its widest type fills a register, and narrower types
 * use narrower species of as many lanes.
 *
 * @param body instructions that the machine has
 * @param lanes the positions in one group
 * @param groups the groups that the body runs in step
 * @param reach the positions that a group reads, which are more if it loads part of a species
 * @param maskType the type whose species holds the masks that no comparison made
 * @param after uniform instructions that follow the last group
 */
record VectorForm(
    List<Instruction> body,
    int lanes,
    int groups,
    int reach,
    LaneType maskType,
    List<Instruction> after) {
  private static final int LEAST_BITS = 128;
  private static final int MOST_GROUPS = 4;
  private static final Set<Opcode> SLOW_IN_SCALARS = EnumSet.of(DIV, REM, SELECT);
  private static final int SLOW_COST = 6;

  /** The Vector API checks the indices of a gather with several operations. */
  private static final int GATHER_SIZE = 6;

  /** A gather takes as long for each lane as this many scalar operations. */
  private static final int GATHERED_LANE_COST = 6;

  /** Not far beyond this many operations, C2 stops inlining and so boxes. */
  private static final int GREATEST_SIZE = 400;

  /** Interleaving stops at this many operations, since C2's time grows faster than they do. */
  private static final int GREATEST_INTERLEAVED_SIZE = 120;

  /** In a shorter body the processor overlaps consecutive groups by itself. */
  private static final int LEAST_PAIRED_SIZE = 17;

  private static final int GREATEST_PAIRED_SIZE = 170;
  private static final int REGISTERS_FOR_PAIRS = 32;

  /**
   * With more chains side by side, the processor is busy without a pair, which triples C2's time.
   */
  private static final int MOST_CHAINS_TO_PAIR = 4;

  private static final int STENCIL_SIZE_PER_LOAD = 3;

  /** The positions that one run of the body covers. */
  int step() {
    return lanes * groups;
  }

  /** The number of vector operations. */
  int size() {
    return size(body);
  }

  /** Counts a division, or a branch that may be mispredicted, as several operations. */
  private static int scalarCost(List<Instruction> body) {
    int cost = size(body);
    for (Instruction instruction : Instructions.flatten(body)) {
      if (instruction instanceof Compute compute
          && compute.result().varying()
          && SLOW_IN_SCALARS.contains(compute.opcode())) {
        cost += SLOW_COST;
      }
    }
    return cost;
  }

  /** What scalar code saves where it gathers at a stride, which is a plain load there. */
  private static int stridedSaving(List<Instruction> body) {
    Set<Value> strided = new HashSet<>();
    int saving = 0;
    for (Instruction instruction : Instructions.flatten(body)) {
      if (instruction instanceof Position(Value result)) {
        strided.add(result);
      } else if (instruction instanceof Compute(Value result, Opcode opcode, List<Value> operands)
          && result.varying()
          && (opcode == Opcode.ADD || opcode == Opcode.MUL)
          && operands.stream().allMatch(it -> !it.varying() || strided.contains(it))) {
        strided.add(result);
      } else if (instruction instanceof Gather gather && strided.contains(gather.index())) {
        saving += GATHER_SIZE + GATHERED_LANE_COST;
      }
    }
    return saving == 0 ? 0 : saving + strided.size();
  }

  private static int size(List<Instruction> body) {
    int size = 0;
    for (Instruction instruction : Instructions.flatten(body)) {
      size +=
          instruction instanceof Gather ? GATHER_SIZE : vectorTypes(instruction).isEmpty() ? 0 : 1;
    }
    return size;
  }

  int loads() {
    int loads = 0;
    for (Instruction instruction : body) {
      loads += instruction instanceof Load load && load.result().varying() ? 1 : 0;
    }
    return loads;
  }

  /** Whether it does little besides loading. */
  private boolean isStencil() {
    return size() <= STENCIL_SIZE_PER_LOAD * loads() + 2;
  }

  /** The most operations that each wait for the one before. */
  private int longestChain() {
    Map<Value, Integer> depths = new HashMap<>();
    int longest = 0;
    for (Instruction instruction : Instructions.flatten(body)) {
      int depth = 0;
      for (Value operand : Instructions.operands(instruction)) {
        depth = Math.max(depth, depths.getOrDefault(operand, 0));
      }
      depth += size(List.of(instruction));
      for (Value result : Instructions.results(instruction)) {
        depths.put(result, depth);
      }
      longest = Math.max(longest, depth);
    }
    return longest;
  }

  /** Long chains of arithmetic wait on latency, and a second group fills that time. */
  private boolean gainsFromPairs(KernelEmitter owner) {
    return owner.mayPair
        && owner.machine.registers() >= REGISTERS_FOR_PAIRS
        && size() >= LEAST_PAIRED_SIZE
        && size() <= GREATEST_PAIRED_SIZE
        && !isStencil()
        && size() <= MOST_CHAINS_TO_PAIR * longestChain();
  }

  /** This form with as many groups as pay, up to {@code most}. */
  VectorForm interleaved(KernelEmitter owner, Value count, int most) {
    int variables = 0;
    int limit =
        Math.min(Math.min(most, MOST_GROUPS), GREATEST_INTERLEAVED_SIZE / Math.max(1, size()));
    for (Instruction instruction : Instructions.flatten(body)) {
      if (instruction instanceof Repeat repeat) {
        variables = Math.max(variables, repeat.carried().size());
        // A loop that ends early runs as long as its slowest lane.
        limit = repeat.proceed() == null ? limit : Math.min(limit, 2);
      }
    }

    int chosen =
        variables == 0
            ? Math.min(most, gainsFromPairs(owner) ? 2 : 1)
            : Math.min(limit, owner.machine.registers() / 2 / variables);
    if (chosen < 2 || !Instructions.reductions(body).isEmpty()) {
      return this;
    }
    chosen = Integer.highestOneBit(chosen);
    List<Instruction> rewritten = new Interleaving(owner, chosen).rewrite(body, lanes, count);
    return new VectorForm(rewritten, lanes, chosen, reach, maskType, after);
  }

  /** The form with at most {@code count} lanes, or empty if scalar code is better. */
  static Optional<VectorForm> of(KernelEmitter owner, List<Instruction> original, int count) {
    if (owner.bits < LEAST_BITS || count < 2) {
      return Optional.empty();
    }
    Machine machine = owner.machine;
    boolean masks = machine.hasMasks(lanes(owner.bits, widest(original), count));
    RunningExtremes extremes = new RunningExtremes(owner);
    List<Instruction> body = extremes.rewrite(original);
    body = new Substitutes(owner, masks, body).rewrite();
    LaneType widest = widest(body);
    int lanes = lanes(owner.bits, widest, count);
    if (lanes * widest.bytes() < VectorApi.LEAST_BYTES) {
      return Optional.empty();
    }
    if (!machine.hasMasks(lanes)) {
      body = new Unmasking(owner).rewrite(body);
    }
    if (size(body) > GREATEST_SIZE
        || size(body) > lanes * (scalarCost(original) - stridedSaving(original))) {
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
    // A reduction counts the positions of its last group, which must therefore be whole.
    return reach > count || (reach > lanes && !Instructions.reductions(body).isEmpty())
        ? Optional.empty()
        : Optional.of(new VectorForm(body, lanes, 1, reach, widest, extremes.afterLanes));
  }

  private static int lanes(int bits, LaneType widest, int count) {
    return Math.min(bits / Byte.SIZE / widest.bytes(), Integer.highestOneBit(count));
  }

  /** An integer type: C2 boxes a loop's mask of reals, to which it gives two different types. */
  private static LaneType widest(List<Instruction> body) {
    LaneType widest = LaneType.I8;
    for (Instruction instruction : Instructions.flatten(body)) {
      for (LaneType type : vectorTypes(instruction)) {
        if (type.bytes() > widest.bytes()) {
          widest = type;
        }
      }
    }
    return widest == F32 ? I32 : widest == F64 ? I64 : widest;
  }

  private static boolean isAvailable(Instruction instruction, Machine machine, int lanes) {
    for (LaneType type : vectorTypes(instruction)) {
      if (type == LaneType.BOOL ? !machine.hasMasks(lanes) : !machine.converts(type, lanes)) {
        return false;
      }
    }
    return true;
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
    } else if (instruction instanceof Reduce reduce) {
      types.add(reduce.value().type());
    } else if (instruction instanceof Check check && check.value().varying()) {
      types.add(check.value().type());
    } else if (!types.isEmpty()
        && (instruction instanceof Gather
            || instruction instanceof Compute
            || instruction instanceof Patch)) {
      for (Value operand : Instructions.operands(instruction)) {
        types.add(operand.type());
      }
    }
    return types;
  }
}
