package dev.tvec.vip.interpreter;

import dev.tvec.spi.Backend;
import dev.tvec.spi.Code;
import dev.tvec.spi.Kernel;
import dev.tvec.vip.Launcher;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;

/**
 * Runs each instruction over a tile of lanes, in plain loops that all kernels share and HotSpot
 * vectorises. A new kernel costs microseconds and no class. It never declines.
 */
public final class InterpreterBackend implements Backend {
  /** The name that selects it. */
  public static final String NAME = "interpreter";

  /** Does no work. */
  public InterpreterBackend() {}

  /** {@return the kernel in runnable form} */
  public static Code interpret(Kernel kernel) {
    return interpret(kernel, Map.of());
  }

  /**
   * The same, but it calls these idioms where they fit. They are in the order of {@link Idiom#all}.
   */
  public static Code interpret(Kernel kernel, Map<Idiom, Launcher> idioms) {
    return Decoder.decode(kernel, idioms);
  }

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public Optional<Code> compile(Kernel kernel, BiConsumer<String, Object> listings) {
    return Optional.of(interpret(kernel));
  }
}
