package dev.tvec.codegen.vector;

import dev.tvec.codegen.GeneratedClass;
import dev.tvec.spi.Backend;
import dev.tvec.spi.Code;
import dev.tvec.spi.Instruction;
import dev.tvec.spi.Kernel;
import dev.tvec.spi.Opcode;
import dev.tvec.vip.Fma;
import dev.tvec.vip.Instructions;
import java.lang.invoke.MethodHandles;
import java.util.Optional;
import java.util.function.BiConsumer;

/** A backend on the Vector API. It loads nothing of that API until it is used. */
abstract class VectorBackend implements Backend {
  private final String name;
  private final int greatestBits;

  VectorBackend(String name, int greatestBits) {
    this.name = name;
    this.greatestBits = greatestBits;
  }

  @Override
  public final String name() {
    return name;
  }

  @Override
  public final Optional<String> obstacle() {
    return ModuleLayer.boot().findModule(Machine.MODULE).isPresent()
        ? Optional.empty()
        : Optional.of(
            "the Vector API is not loaded; start the JVM with --add-modules=" + Machine.MODULE);
  }

  /** A species that is wider than the hardware would be emulated with objects. */
  @Override
  public final int vectorBits() {
    return obstacle().isPresent() ? 0 : Math.min(greatestBits, Machine.host().bits());
  }

  @Override
  public final Optional<Code> compile(Kernel kernel, BiConsumer<String, Object> listings) {
    if (obstacle().isPresent()
        || !GeneratedClass.mayFit(kernel)
        || (!Fma.IS_FAST && fusesInLanes(kernel))) {
      return Optional.empty();
    }
    Optional<GeneratedClass> generated = KernelEmitter.emit(kernel, Machine.host(), vectorBits());
    if (generated.isEmpty()) {
      return Optional.empty();
    }
    listings.accept("bytecode", generated.get());
    return Optional.of(generated.get().load(MethodHandles.lookup()));
  }

  private static boolean fusesInLanes(Kernel kernel) {
    return Instructions.flatten(kernel.body()).stream()
        .anyMatch(
            each ->
                each instanceof Instruction.Compute it
                    && it.opcode() == Opcode.FMA
                    && it.result().varying());
  }
}
