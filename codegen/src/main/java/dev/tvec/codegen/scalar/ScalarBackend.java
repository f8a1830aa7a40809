package dev.tvec.codegen.scalar;

import dev.tvec.codegen.GeneratedClass;
import dev.tvec.spi.Backend;
import dev.tvec.spi.Code;
import dev.tvec.spi.Kernel;
import java.lang.invoke.MethodHandles;
import java.util.Optional;
import java.util.function.BiConsumer;

/** Plain Java loops, which need no JVM flag. */
public final class ScalarBackend implements Backend {
  @Override
  public String name() {
    return "scalar";
  }

  @Override
  public Optional<Code> compile(Kernel kernel, BiConsumer<String, Object> listings) {
    if (!GeneratedClass.mayFit(kernel)) {
      return Optional.empty();
    }
    Source source = SourcePrinter.print(kernel);
    listings.accept("source", source);
    Optional<GeneratedClass> generated = SourceCompiler.compile(source);
    if (generated.isEmpty()) {
      return Optional.empty();
    }
    listings.accept("bytecode", generated.get());
    return Optional.of(generated.get().load(MethodHandles.lookup()));
  }
}
