package dev.tvec.codecache;

import dev.tvec.spi.Instruction;
import java.util.List;

/** The kinds of loop in a kernel, which tell how each tier will fare. */
final class Loops {
  private Loops() {}

  /** Whether a vector backend has anything to vectorise. */
  static boolean anyOverLanes(List<Instruction> body) {
    for (Instruction instruction : body) {
      if (instruction instanceof Instruction.Lanes
          || instruction instanceof Instruction.Compress
          || instruction instanceof Instruction.PrefixSum
          || instruction instanceof Instruction.Copy
          || (instruction instanceof Instruction.Repeat repeat && anyOverLanes(repeat.body()))
          || (instruction instanceof Instruction.When when && anyOverLanes(when.body()))) {
        return true;
      }
    }
    return false;
  }

  /** Whether some loop has only uniform instructions, which the interpreter takes one by one. */
  static boolean anyOverElements(List<Instruction> body) {
    for (Instruction instruction : body) {
      if ((instruction instanceof Instruction.Repeat repeat
              && (!anyOverLanes(repeat.body()) || anyOverElements(repeat.body())))
          || (instruction instanceof Instruction.When when && anyOverElements(when.body()))) {
        return true;
      }
    }
    return false;
  }
}
