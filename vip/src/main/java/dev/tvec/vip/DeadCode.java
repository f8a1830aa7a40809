package dev.tvec.vip;

import dev.tvec.spi.Instruction;
import dev.tvec.spi.Instruction.Compute;
import dev.tvec.spi.Instruction.Lanes;
import dev.tvec.spi.Instruction.Repeat;
import dev.tvec.spi.Instruction.When;
import dev.tvec.spi.Value;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/**
 * Drops arithmetic that nothing uses. A JIT would too, but not a comparison that has become the
 * test of a path that it has never seen.
 */
final class DeadCode {
  private final BitSet used = new BitSet();

  private DeadCode() {}

  static List<Instruction> removeFrom(List<Instruction> body) {
    return new DeadCode().sweep(body);
  }

  private List<Instruction> sweep(List<Instruction> block) {
    List<Instruction> kept = new ArrayList<>();
    for (Instruction instruction : block.reversed()) {
      if (instruction instanceof Compute compute) {
        if (used.get(compute.result().id())) {
          use(compute.operands());
          kept.add(compute);
        }
      } else {
        kept.add(keep(instruction));
      }
    }
    return List.copyOf(kept.reversed());
  }

  private Instruction keep(Instruction instruction) {
    use(Instructions.operands(instruction));
    if (instruction instanceof Lanes lanes) {
      return new Lanes(lanes.count(), lanes.repeatable(), sweep(lanes.body()));
    } else if (instruction instanceof Repeat it) {
      return new Repeat(
          it.counter(), it.from(), it.to(), it.carried(), sweep(it.body()), it.proceed());
    }
    return instruction instanceof When when
        ? new When(when.condition(), sweep(when.body()))
        : instruction;
  }

  private void use(List<Value> values) {
    for (Value value : values) {
      used.set(value.id());
    }
  }
}
