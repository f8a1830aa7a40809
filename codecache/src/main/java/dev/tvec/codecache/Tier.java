package dev.tvec.codecache;

import dev.tvec.spi.Code;
import dev.tvec.spi.Kernel;
import dev.tvec.vip.interpreter.InterpreterBackend;

/** One backend's code for one kernel. */
final class Tier {
  private final String name;
  private final Code code;

  /** What a round of sample calls allocated before HotSpot compiled the code, or -1. */
  long coldBytes = -1;

  Tier(String name, Code code) {
    this.name = name;
    this.code = code;
  }

  static Tier interpreting(Kernel kernel) {
    return new Tier(InterpreterBackend.NAME, InterpreterBackend.interpret(kernel));
  }

  String name() {
    return name;
  }

  Code code() {
    return code;
  }

  boolean interprets() {
    return name.equals(InterpreterBackend.NAME);
  }
}
