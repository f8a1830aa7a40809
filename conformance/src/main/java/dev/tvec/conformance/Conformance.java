package dev.tvec.conformance;

import dev.tvec.spi.Backend;
import dev.tvec.spi.Code;
import dev.tvec.spi.Kernel;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.ServiceLoader;

/**
 * Runs kernels on a backend and on the interpreter, and compares every element of every buffer. It
 * needs no test framework:
 *
 * {@snippet :
 * Report report = Conformance.check(new MyBackend());
 * assertTrue(report.conforms(), report::toString);
 * }
 */
public final class Conformance {
  private Conformance() {}

  /** {@return the suite's kernels: every instruction and opcode, at every type} */
  public static List<Kernel> kernels() {
    List<Kernel> kernels = new ArrayList<>(OperatorKernels.all());
    kernels.addAll(ControlKernels.all());
    kernels.addAll(IndexKernels.all());
    kernels.addAll(ReduceKernels.all());
    kernels.addAll(CheckKernels.all());
    return kernels;
  }

  /** {@return how the backend does on all of {@link #kernels()}} */
  public static Report check(Backend backend) {
    return check(backend, kernels());
  }

  /**
   * Checks a backend on chosen kernels. Their scalars stay within the sample ranges, but their
   * buffers hold values of any size, so they must bound any index that they load.
   *
   * @throws IllegalArgumentException if the backend reports an obstacle
   */
  public static Report check(Backend backend, List<Kernel> kernels) {
    Optional<String> obstacle = backend.obstacle();
    if (obstacle.isPresent()) {
      throw new IllegalArgumentException(backend.name() + " cannot run: " + obstacle.get());
    }
    Backend reference = find("interpreter");
    List<String> passed = new ArrayList<>();
    List<String> declined = new ArrayList<>();
    List<String> failures = new ArrayList<>();
    for (Kernel kernel : kernels) {
      Code expected = reference.compile(kernel, (_, _) -> {}).orElseThrow();
      try {
        Optional<Code> code = backend.compile(kernel, (_, _) -> {});
        if (code.isEmpty()) {
          declined.add(kernel.name());
        } else {
          difference(kernel, expected, code.get())
              .ifPresentOrElse(
                  text -> failures.add(kernel.name() + ": " + text),
                  () -> passed.add(kernel.name()));
        }
      } catch (RuntimeException | LinkageError e) {
        failures.add(kernel.name() + ": " + e);
      }
    }
    return new Report(List.copyOf(passed), List.copyOf(declined), List.copyOf(failures));
  }

  /**
   * {@return the backend of that name, found as the engine finds it}
   *
   * @throws IllegalArgumentException if there is none, naming those that there are
   */
  public static Backend find(String name) {
    List<String> names = new ArrayList<>();
    for (Backend backend : ServiceLoader.load(Backend.class)) {
      if (backend.name().equals(name)) {
        return backend;
      }
      names.add(backend.name());
    }
    throw new IllegalArgumentException("There is no backend " + name + ", only " + names);
  }

  /** Checks each backend that is named, and exits with 1 unless all conform. */
  public static void main(String[] names) {
    boolean conform = names.length > 0;
    if (!conform) {
      System.err.println("Name the backends to check.");
    }
    for (String name : names) {
      Report report = check(find(name));
      System.out.println(name + ": " + report);
      conform &= report.conforms();
    }
    System.exit(conform ? 0 : 1);
  }

  private static Optional<String> difference(Kernel kernel, Code reference, Code code) {
    Object[] start = CallData.buffers(kernel);
    for (long[] scalars : CallData.calls(kernel)) {
      Object[] expected = CallData.copy(start);
      Object[] actual = CallData.copy(start);
      reference.run(expected, scalars);
      Object[] givenBuffers = actual.clone();
      long[] givenScalars = scalars.clone();
      code.run(givenBuffers, givenScalars);
      if (!Arrays.equals(givenBuffers, actual) || !Arrays.equals(givenScalars, scalars)) {
        return Optional.of("run changed one of its two arguments");
      }
      for (int buffer = 0; buffer < start.length; buffer++) {
        int index =
            CallData.mismatch(kernel.buffers().get(buffer), expected[buffer], actual[buffer]);
        if (index >= 0) {
          return Optional.of(
              "b%d[%d] is %s, not %s, with scalars %s"
                  .formatted(
                      buffer,
                      index,
                      Array.get(actual[buffer], index),
                      Array.get(expected[buffer], index),
                      Arrays.toString(scalars)));
        }
      }
    }
    return Optional.empty();
  }
}
