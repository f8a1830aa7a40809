package dev.tvec.vip.interpreter;

import dev.tvec.spi.Instruction;
import dev.tvec.spi.Kernel;
import dev.tvec.spi.Value;
import dev.tvec.vip.Instructions;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Where idioms can stand in for a kernel's instructions. */
public final class Phrasing {
  record Use(Idiom idiom, List<Value> operands) {}

  private final Map<Value, Use> uses = new LinkedHashMap<>();
  private final Set<Value> spared = new HashSet<>();

  /** Where several of the idioms fit, the first is used. */
  public Phrasing(Kernel kernel, Collection<Idiom> idioms) {
    Map<Value, Instruction> definitions = Idiom.definitionsIn(kernel);
    Set<Value> wanted = new HashSet<>();
    for (Instruction instruction : Instructions.flatten(kernel.body())) {
      if (!(instruction instanceof Instruction.Compute
          || instruction instanceof Instruction.Patch)) {
        wanted.addAll(Instructions.operands(instruction));
      }
    }
    for (Map.Entry<Value, Instruction> definition :
        List.copyOf(definitions.entrySet()).reversed()) {
      Value value = definition.getKey();
      if (!wanted.contains(value)) {
        spared.add(value);
        continue;
      }
      Use use = value.varying() ? firstToFit(idioms, value, definitions) : null;
      if (use != null) {
        uses.put(value, use);
      }
      wanted.addAll(use != null ? use.operands() : Instructions.operands(definition.getValue()));
    }
  }

  private static @Nullable Use firstToFit(
      Collection<Idiom> idioms, Value value, Map<Value, Instruction> definitions) {
    for (Idiom idiom : idioms) {
      List<Value> operands = idiom.operandsOf(value, definitions);
      if (operands != null) {
        return new Use(idiom, operands);
      }
    }
    return null;
  }

  public List<Idiom> idioms() {
    return uses.values().stream().map(Use::idiom).distinct().toList();
  }

  @Nullable Use useFor(Value value) {
    return uses.get(value);
  }

  /** Whether nothing needs the value any more. */
  boolean spares(Value value) {
    return spared.contains(value);
  }
}
