package dev.tvec.codegen;

import static dev.tvec.spi.LaneType.BOOL;
import static dev.tvec.spi.LaneType.F32;
import static dev.tvec.spi.LaneType.F64;
import static dev.tvec.spi.LaneType.I64;
import static dev.tvec.spi.LaneType.I8;
import static dev.tvec.spi.Opcode.ABS;
import static dev.tvec.spi.Opcode.ADD;
import static dev.tvec.spi.Opcode.DIV;
import static dev.tvec.spi.Opcode.LT;
import static dev.tvec.spi.Opcode.REM;
import static org.junit.jupiter.api.Assertions.assertEquals;

import com.sun.management.ThreadMXBean;
import dev.tvec.codegen.scalar.ScalarBackend;
import dev.tvec.codegen.vector.Vector128Backend;
import dev.tvec.codegen.vector.WidestVectorBackend;
import dev.tvec.spi.Backend;
import dev.tvec.spi.Code;
import dev.tvec.spi.Kernel;
import dev.tvec.vip.interpreter.InterpreterBackend;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** What the tests run in a JVM with other flags. It prints one line for each kernel. */
final class Child {
  private static final int MOST_ROUNDS = 100;

  private Child() {}

  static String run(List<String> flags) throws IOException, InterruptedException {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(flags);
    command.addAll(List.of("-cp", System.getProperty("java.class.path"), Child.class.getName()));
    Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
    String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
    assertEquals(0, process.waitFor(), output);
    return output;
  }

  static List<Kernel> kernels() {
    return List.of(
        Kernels.convert(I8, F64),
        Kernels.convert(F64, I64),
        Kernels.convert(I64, F32),
        Kernels.convert(BOOL, F32),
        Kernels.opcode(LT, F32),
        Kernels.opcode(ABS, I64),
        Kernels.opcode(DIV, I64),
        Kernels.opcode(REM, I8),
        Kernels.logarithmOfExponential(),
        Kernels.wideSum(),
        Kernels.fibonacci(F32),
        Kernels.fibonacci(F64));
  }

  public static void main(String[] arguments) {
    Backend backend = new WidestVectorBackend();
    if (backend.obstacle().isPresent()) {
      Kernel kernel = Kernels.opcode(ADD, F32);
      System.out.println(backend.obstacle().get());
      System.out.println("vector compiles: " + backend.compile(kernel, (_, _) -> {}).isPresent());
      System.out.println("scalar agrees: " + agrees(kernel, compile(new ScalarBackend(), kernel)));
      return;
    }
    // Other species come first, to spoil the type profiles inside the Vector API.
    for (Kernel kernel : kernels()) {
      compile(new Vector128Backend(), kernel).run(Kernels.buffers(kernel), new long[] {1000});
    }
    for (Kernel kernel : kernels()) {
      Code code = compile(backend, kernel);
      System.out.println(
          kernel.name()
              + ": boxed "
              + staysBoxed(kernel, code)
              + ", agrees "
              + agrees(kernel, code));
    }
  }

  private static Code compile(Backend backend, Kernel kernel) {
    return backend.compile(kernel, (_, _) -> {}).orElseThrow();
  }

  private static boolean staysBoxed(Kernel kernel, Code code) {
    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    Object[] buffers = Kernels.buffers(kernel);
    long[] count = new long[1];
    for (int round = 0; round < MOST_ROUNDS; round++) {
      long before = threads.getCurrentThreadAllocatedBytes();
      for (count[0] = 1; count[0] <= 100; count[0] += 11) {
        code.run(buffers, count);
      }
      if (threads.getCurrentThreadAllocatedBytes() == before) {
        return false;
      }
    }
    return true;
  }

  private static boolean agrees(Kernel kernel, Code code) {
    Object[] actual = Kernels.buffers(kernel);
    Object[] expected = Kernels.buffers(kernel);
    code.run(actual, new long[] {100});
    compile(new InterpreterBackend(), kernel).run(expected, new long[] {100});
    return Arrays.deepEquals(expected, actual);
  }
}
