package dev.tvec.spi;

import java.util.Optional;
import java.util.function.BiConsumer;

/**
 * Turns kernels into code. Backends are found with {@link java.util.ServiceLoader} and chosen by
 * name. Every one may be instantiated, chosen or not, so a constructor does no work.
 */
public interface Backend {
  /** {@return the name that {@code tvec.backend} selects it by} */
  String name();

  /** {@return why it cannot run in this JVM and what to do about that, or empty if it can} */
  default Optional<String> obstacle() {
    return Optional.empty();
  }

  /** {@return the width of its vectors in bits, or 0 if it has none} */
  default int vectorBits() {
    return 0;
  }

  /**
   * Compiles a kernel. Many threads may call this at once.
   *
   * @param kernel a verified kernel
   * @param listings takes a stage, {@code "source"} or {@code "bytecode"}, and a listing for
   *     people, whose {@code toString} is called only if that stage is being dumped
   * @return the code, or empty to decline, in which case another backend runs the kernel
   */
  Optional<Code> compile(Kernel kernel, BiConsumer<String, Object> listings);
}
