package dev.tvec.codecache;

import dev.tvec.spi.Instruction;
import dev.tvec.spi.Instruction.Compute;
import dev.tvec.spi.Instruction.Constant;
import dev.tvec.spi.Instruction.Lanes;
import dev.tvec.spi.Instruction.Load;
import dev.tvec.spi.Instruction.Repeat;
import dev.tvec.spi.Instruction.Store;
import dev.tvec.spi.Instruction.When;
import dev.tvec.spi.Kernel;
import dev.tvec.spi.Value;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A kernel as a key. Equality is the record's own, but the hash is computed here: linking the
 * generated {@code hashCode} of a dozen record classes would take longer than a first call does.
 */
final class KernelKey {
  final Kernel kernel;
  private final int hash;

  KernelKey(Kernel kernel) {
    this.kernel = kernel;
    hash = 31 * kernel.name().hashCode() + hash(kernel.body());
  }

  private static int hash(List<Instruction> body) {
    int hash = 1;
    for (Instruction instruction : body) {
      hash = 31 * hash + hash(instruction);
    }
    return hash;
  }

  private static int hash(Instruction instruction) {
    if (instruction instanceof Compute compute) {
      int hash = 31 * compute.opcode().ordinal() + compute.result().type().ordinal();
      for (Value operand : compute.operands()) {
        hash = 1009 * hash + operand.id();
      }
      return hash;
    } else if (instruction instanceof Constant constant) {
      return Long.hashCode(constant.bits());
    } else if (instruction instanceof Load load) {
      return 31 * load.buffer() + load.result().type().ordinal();
    } else if (instruction instanceof Store store) {
      return 31 * store.buffer() + store.value().id();
    } else if (instruction instanceof Lanes lanes) {
      return hash(lanes.body());
    } else if (instruction instanceof Repeat repeat) {
      return hash(repeat.body());
    } else if (instruction instanceof When when) {
      return hash(when.body());
    }
    return 0;
  }

  @Override
  public int hashCode() {
    return hash;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof KernelKey key && hash == key.hash && kernel.equals(key.kernel);
  }
}
