package dev.tvec.vip;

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
import dev.tvec.spi.Value;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Questions about VIP blocks that every code generator asks. */
public final class Instructions {
  private Instructions() {}

  /** The instructions of a block and of all the blocks inside it, each before those it holds. */
  public static List<Instruction> flatten(List<Instruction> block) {
    List<Instruction> all = new ArrayList<>();
    for (Instruction instruction : block) {
      all.add(instruction);
      if (instruction instanceof Lanes lanes) {
        all.addAll(flatten(lanes.body()));
      } else if (instruction instanceof Repeat repeat) {
        all.addAll(flatten(repeat.body()));
      } else if (instruction instanceof When when) {
        all.addAll(flatten(when.body()));
      }
    }
    return all;
  }

  /** The values that an instruction defines, apart from those of its body. */
  public static List<Value> results(Instruction instruction) {
    return switch (instruction) {
      case Constant constant -> List.of(constant.result());
      case Argument argument -> List.of(argument.result());
      case Length length -> List.of(length.result());
      case Compute compute -> List.of(compute.result());
      case Patch patch -> List.of(patch.result());
      case Load load -> List.of(load.result());
      case Compress compress -> List.of(compress.result());
      case Position position -> List.of(position.result());
      case Gather gather -> List.of(gather.result());
      case Reduce reduce -> List.of(reduce.result());
      case Store _, Check _, PrefixSum _, Copy _, Transpose _, Lanes _, When _ -> List.of();
      case Repeat repeat -> {
        List<Value> results = new ArrayList<>(List.of(repeat.counter()));
        for (Carried carried : repeat.carried()) {
          results.add(carried.variable());
        }
        yield results;
      }
    };
  }

  /** The values that an instruction reads, apart from those that its body reads. */
  public static List<Value> operands(Instruction instruction) {
    return switch (instruction) {
      case Constant _, Argument _, Length _, Position _ -> List.of();
      case Gather gather -> List.of(gather.index());
      case Reduce reduce -> List.of(reduce.value());
      case Check check ->
          List.of(check.bad(), check.round(), check.origin(), check.stride(), check.value());
      case Compute compute -> compute.operands();
      case Patch patch -> List.of(patch.rare(), patch.usual(), patch.first(), patch.second());
      case Load load -> List.of(load.offset());
      case Store store -> List.of(store.offset(), store.value());
      case Compress compress ->
          List.of(compress.sourceOffset(), compress.maskOffset(), compress.count());
      case PrefixSum sum -> List.of(sum.targetOffset(), sum.sourceOffset(), sum.count());
      case Copy copy -> List.of(copy.targetOffset(), copy.sourceOffset(), copy.gap(), copy.count());
      case Transpose it ->
          List.of(
              it.targetOffset(),
              it.targetGap(),
              it.sourceOffset(),
              it.sourceGap(),
              it.rows(),
              it.columns());
      case Lanes lanes -> List.of(lanes.count());
      case When when -> List.of(when.condition());
      case Repeat repeat -> {
        List<Value> operands = new ArrayList<>(List.of(repeat.from(), repeat.to()));
        for (Carried carried : repeat.carried()) {
          operands.add(carried.initial());
          operands.add(carried.next());
        }
        if (repeat.proceed() != null) {
          operands.add(repeat.proceed());
        }
        yield operands;
      }
    };
  }

  /** The values that a block reads and does not define, in order of first use. */
  public static List<Value> inputs(List<Instruction> block) {
    Map<Integer, Value> inputs = new LinkedHashMap<>();
    List<Instruction> all = flatten(block);
    for (Instruction instruction : all) {
      for (Value operand : operands(instruction)) {
        inputs.put(operand.id(), operand);
      }
    }
    for (Instruction instruction : all) {
      for (Value result : results(instruction)) {
        inputs.remove(result.id());
      }
    }
    return List.copyOf(inputs.values());
  }

  /** The bits of every constant in a block, by value id. */
  public static Map<Integer, Long> constants(List<Instruction> block) {
    Map<Integer, Long> constants = new HashMap<>();
    for (Instruction instruction : flatten(block)) {
      if (instruction instanceof Constant constant) {
        constants.put(constant.result().id(), constant.bits());
      }
    }
    return constants;
  }

  /** The reductions that stand directly in the body of a {@link Lanes}. */
  public static List<Reduce> reductions(List<Instruction> body) {
    List<Reduce> found = new ArrayList<>();
    for (Instruction instruction : body) {
      if (instruction instanceof Reduce reduce) {
        found.add(reduce);
      }
    }
    return found;
  }

  /** Whether a vector backend has anything to vectorise. */
  public static boolean hasLanes(List<Instruction> body) {
    for (Instruction instruction : body) {
      if (instruction instanceof Instruction.Lanes
          || instruction instanceof Instruction.Compress
          || instruction instanceof Instruction.PrefixSum
          || instruction instanceof Instruction.Copy
          || instruction instanceof Transpose
          || (instruction instanceof Instruction.Repeat repeat && hasLanes(repeat.body()))
          || (instruction instanceof Instruction.When when && hasLanes(when.body()))) {
        return true;
      }
    }
    return false;
  }
}
