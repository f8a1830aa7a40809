package dev.tvec.codecache;

import dev.tvec.spi.Code;
import dev.tvec.spi.Kernel;
import dev.tvec.vip.Launcher;
import dev.tvec.vip.interpreter.Idiom;
import dev.tvec.vip.interpreter.InterpreterBackend;
import java.util.Map;

/** One backend's code for one kernel. */
final class Tier {
  private final String name;
  private final Code code;

  /** Whether it may use the Vector API, which allocates until C2 has compiled it. */
  final boolean mayBox;

  Tier(String name, Code code, boolean mayBox) {
    this.mayBox = mayBox;
    this.name = name;
    this.code = code;
  }

  static Tier interpreting(Kernel kernel, Map<Idiom, Launcher> idioms) {
    return new Tier(InterpreterBackend.NAME, InterpreterBackend.interpret(kernel, idioms), false);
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
