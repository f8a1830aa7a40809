package dev.tvec.codecache;

import dev.tvec.spi.Instruction;
import dev.tvec.spi.Kernel;
import dev.tvec.spi.LaneType;
import dev.tvec.spi.Value;
import dev.tvec.vip.Instructions;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A kernel as a key: equal exactly when the records are. It flattens them to numbers, because
 * linking their own {@code equals} and {@code hashCode} would double the time of a first call.
 */
final class KernelKey {
  /** The name, and the routines of the patches. */
  private final List<Object> references = new ArrayList<>();

  private int[] words = new int[256];
  private int size;
  private int hash;

  KernelKey(Kernel kernel) {
    references.add(kernel.name());
    add(kernel.buffers().size(), kernel.parameters().size());
    for (LaneType buffer : kernel.buffers()) {
      add(buffer.ordinal());
    }
    for (Kernel.Parameter parameter : kernel.parameters()) {
      add(parameter.type().ordinal(), parameter.least(), parameter.greatest());
    }
    addBlock(kernel.body());
    words = Arrays.copyOf(words, size);
  }

  private void addBlock(List<Instruction> body) {
    add(body.size());
    for (Instruction instruction : body) {
      addInstruction(instruction);
    }
  }

  // Not a pattern switch, which is slow to link too. An unknown instruction fails the last cast.
  private void addInstruction(Instruction instruction) {
    if (instruction instanceof Instruction.Compute it) {
      add(0, it.opcode().ordinal(), it.operands().size());
      addValues(it.result());
      addValues(it.operands().toArray(new Value[0]));
    } else if (instruction instanceof Instruction.Constant it) {
      add(1, (int) it.bits(), (int) (it.bits() >>> Integer.SIZE));
      addValues(it.result());
    } else if (instruction instanceof Instruction.Argument it) {
      add(2, it.index());
      addValues(it.result());
    } else if (instruction instanceof Instruction.Load it) {
      add(3, it.buffer());
      addValues(it.result(), it.offset());
    } else if (instruction instanceof Instruction.Store it) {
      add(4, it.buffer());
      addValues(it.offset(), it.value());
    } else if (instruction instanceof Instruction.Lanes it) {
      add(5, it.repeatable() ? 1 : 0);
      addValues(it.count());
      addBlock(it.body());
    } else if (instruction instanceof Instruction.Repeat it) {
      Value proceed = it.proceed();
      add(6, it.carried().size(), proceed == null ? 0 : 1);
      addValues(it.counter(), it.from(), it.to(), proceed == null ? it.to() : proceed);
      for (Instruction.Carried carried : it.carried()) {
        addValues(carried.variable(), carried.initial(), carried.next());
      }
      addBlock(it.body());
    } else if (instruction instanceof Instruction.When it) {
      add(7);
      addValues(it.condition());
      addBlock(it.body());
    } else if (instruction instanceof Instruction.Patch it) {
      add(8);
      addValues(it.result(), it.rare(), it.usual(), it.first(), it.second());
      references.add(it.routine());
    } else if (instruction instanceof Instruction.Reduce it) {
      add(12, it.opcode().ordinal());
      addValues(it.result(), it.value());
    } else if (instruction instanceof Instruction.Length it) {
      add(16, it.buffer());
      addValues(it.result());
    } else if (instruction instanceof Instruction.Position it) {
      add(13);
      addValues(it.result());
    } else if (instruction instanceof Instruction.Gather it) {
      add(14, it.buffer());
      addValues(it.result(), it.index());
    } else if (instruction instanceof Instruction.Check it) {
      add(15, it.report(), it.place());
      addValues(it.bad(), it.round(), it.origin(), it.stride(), it.value());
    } else if (instruction instanceof Instruction.PrefixSum it) {
      add(10, it.target(), it.source());
      addValues(it.targetOffset(), it.sourceOffset(), it.count());
    } else if (instruction instanceof Instruction.Copy it) {
      add(11, it.target(), it.source(), it.ways(), it.step());
      addValues(it.targetOffset(), it.sourceOffset(), it.gap(), it.count());
    } else if (instruction instanceof Instruction.Transpose it) {
      add(17, it.target(), it.source());
      addValues(Instructions.operands(it).toArray(new Value[0]));
    } else {
      Instruction.Compress it = (Instruction.Compress) instruction;
      add(9, it.target(), it.source(), it.mask());
      addValues(it.result(), it.sourceOffset(), it.maskOffset(), it.count());
    }
  }

  private void addValues(Value... values) {
    for (Value value : values) {
      add(value.id(), 2 * value.type().ordinal() + (value.varying() ? 1 : 0));
    }
  }

  private void add(int... more) {
    if (size + more.length > words.length) {
      words = Arrays.copyOf(words, 2 * words.length);
    }
    for (int word : more) {
      words[size++] = word;
      hash = 1009 * hash + word;
    }
  }

  @Override
  public int hashCode() {
    return hash;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof KernelKey key
        && Arrays.equals(words, key.words)
        && references.equals(key.references);
  }
}
