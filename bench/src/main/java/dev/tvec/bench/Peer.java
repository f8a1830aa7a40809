package dev.tvec.bench;

import dev.tvec.Engine;
import java.util.Optional;

/** Who does the work inside the JVM. */
public enum Peer {
  /** On all threads. */
  TVEC,
  TVEC_ONE_THREAD,
  LOOP,
  STREAM,
  /** By hand, on one thread. */
  VECTOR_API,
  ND4J;

  private static final Engine ONE_THREAD = Engine.builder().threads(1).build();

  /** Empty if this peer has no way to do the workload. */
  Optional<Contender> contender(Workload workload, int count, Problem problem) {
    Optional<Runnable> work =
        switch (this) {
          case TVEC -> Optional.of(problem.tvec());
          case TVEC_ONE_THREAD -> Optional.of(() -> ONE_THREAD.run(problem.tvec()));
          case LOOP -> Optional.of(problem.loop());
          case STREAM -> Optional.ofNullable(problem.stream());
          case VECTOR_API -> HandVectorized.of(workload, count, problem.result());
          case ND4J -> Optional.empty();
        };
    return this == ND4J
        ? nd4j().flatMap(library -> library.of(workload, count))
        : work.map(each -> Contender.writing(problem.result(), each));
  }

  private static Optional<Contender.Library> nd4j() {
    try {
      Class<?> type = Class.forName("dev.tvec.bench.Nd4jLibrary");
      return Optional.of((Contender.Library) type.getDeclaredConstructor().newInstance());
    } catch (ClassNotFoundException profileIsOff) {
      return Optional.empty();
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("cannot start ND4J", e);
    }
  }
}
