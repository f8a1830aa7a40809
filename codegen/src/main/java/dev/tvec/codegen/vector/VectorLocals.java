package dev.tvec.codegen.vector;

import dev.tvec.codegen.vector.MethodWriter.Local;
import dev.tvec.spi.Instruction;
import dev.tvec.spi.Value;
import dev.tvec.vip.Instructions;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import net.bytebuddy.jar.asm.Type;
import org.jspecify.annotations.Nullable;

/**
 * The locals of one body's vectors, each used again once its value is dead. HotSpot's compilers
 * copy a method's locals at every call, so their time grows with the number.
 */
final class VectorLocals {
  private final MethodWriter method;
  private final Map<Integer, Integer> lastUses = new HashMap<>();
  private final List<List<Local>> deaths = new ArrayList<>();
  private final List<Local> free = new ArrayList<>();

  VectorLocals(MethodWriter method, List<Instruction> body) {
    this.method = method;
    for (int place = 0; place < body.size(); place++) {
      deaths.add(new ArrayList<>());
      for (Instruction inner : Instructions.flatten(List.of(body.get(place)))) {
        for (Value operand : Instructions.operands(inner)) {
          lastUses.put(operand.id(), place);
        }
      }
    }
  }

  /** Pops a form of {@code value} into a local, other than {@code spared}. */
  Local keep(Value value, @Nullable Local spared) {
    Type type = VectorApi.vectorOf(value.type());
    int at = free.size() - 1;
    int taken = spared == null ? -1 : spared.slot();
    while (at >= 0 && (free.get(at).slot() == taken || !free.get(at).type().equals(type))) {
      at--;
    }
    Local local = at < 0 ? method.declare(type) : free.remove(at);
    method.store(local);
    Integer death = lastUses.get(value.id());
    if (death != null) {
      deaths.get(death).add(local);
    }
    return local;
  }

  /** Frees what the body's instruction at that place was the last to use. */
  void pass(int place) {
    free.addAll(deaths.get(place));
  }
}
