package dev.tvec.codecache;

import static dev.tvec.codecache.SmallKernels.check;
import static dev.tvec.codecache.SmallKernels.installed;
import static dev.tvec.codecache.SmallKernels.plugIn;
import static dev.tvec.codecache.SmallKernels.scaling;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotSame;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tvec.ir.Accuracy;
import dev.tvec.ir.Dump;
import dev.tvec.ir.Operator;
import dev.tvec.spi.Backend;
import dev.tvec.spi.Code;
import dev.tvec.spi.Kernel;
import dev.tvec.spi.LaneType;
import dev.tvec.spi.Value;
import dev.tvec.vip.KernelBuilder;
import dev.tvec.vip.math.Expansions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class KernelCacheTest {
  @Test
  void equalKernelsShareTheirCode() {
    try (KernelCache cache = new KernelCache("auto", 10, Dump.NONE)) {
      assertSame(cache.get(scaling(3)), cache.get(scaling(3)));
      assertNotSame(cache.get(scaling(3)), cache.get(scaling(4)));
      assertEquals("interpreter", cache.get(scaling(4)).tier());
      check(cache.get(scaling(4)), 4);
    }
  }

  @Test
  void keysAreEqualExactlyWhenKernelsAre() {
    List<Kernel> kernels = new ArrayList<>();
    for (int copy = 0; copy < 2; copy++) {
      for (Operator operator : List.of(Operator.SIN, Operator.COS, Operator.EXP, Operator.ABS)) {
        for (LaneType type : List.of(LaneType.F32, LaneType.F64)) {
          for (int variant = 0; variant < 8; variant++) {
            kernels.add(applying(operator, type, variant));
          }
        }
      }
    }
    for (Kernel one : kernels) {
      KernelKey key = new KernelKey(one);
      for (Kernel other : kernels) {
        assertEquals(one.equals(other), key.equals(new KernelKey(other)));
      }
    }
  }

  private static Kernel applying(Operator operator, LaneType type, int variant) {
    KernelBuilder builder = new KernelBuilder();
    int[] buffers = {builder.buffer(type), builder.buffer(type)};
    Value count = builder.parameter(LaneType.I32, variant & 1, 64);
    builder.lanes(
        count,
        (variant & 2) == 0,
        () -> {
          List<Value> operands = List.of(builder.load(buffers[0], count));
          Value result = Expansions.emit(builder, operator, Accuracy.values()[0], type, operands);
          builder.store(buffers[variant >> 2], count, result);
        });
    return builder.build("applying");
  }

  @Test
  void aNamedBackendRunsFromTheFirstCall() {
    for (String name : List.of("interpreter", "scalar", "vector", "vector128")) {
      try (KernelCache cache = new KernelCache(name, 10, Dump.NONE)) {
        assertEquals(name, cache.get(scaling(3)).tier());
        assertEquals(installed(name).vectorBits(), cache.vectorBits());
        check(cache.get(scaling(3)), 3);
      }
    }
  }

  @Test
  void aWrongNameIsRefusedWithTheRightOnes() {
    String message =
        assertThrows(IllegalArgumentException.class, () -> new KernelCache("gpu", 10, Dump.NONE))
            .getMessage();
    assertTrue(message.contains("'gpu'"), message);
    assertTrue(message.contains("auto, interpreter, scalar, vector"), message);
  }

  @Test
  void anotherBackendRunsWhatTheNamedOneDeclines() {
    Backend picky = plugIn("picky", _ -> Optional.empty());
    assertEquals("scalar", tierAmong(picky, installed("scalar")));
    assertEquals("interpreter", tierAmong(picky));
  }

  @Test
  void aBackendThatThrowsIsLoggedOnce() {
    Backend broken = plugIn("broken", _ -> Optional.of(Optional.<Code>empty().orElseThrow()));
    try (Log log = new Log()) {
      assertEquals("scalar", tierAmong(broken, installed("scalar")));
      assertEquals(1, log.messages.size());
      assertTrue(log.messages.getFirst().contains("'broken'"), log.messages::toString);
    }
  }

  @Test
  void dumpsEveryStageOfAColdKernel(@TempDir Path directory) throws IOException {
    try (KernelCache cache = new KernelCache("auto", 10, Dump.of("all", directory.toString()))) {
      check(cache.get(scaling(3)), 3);
    }
    try (Stream<Path> files = Files.list(directory)) {
      assertEquals(
          List.of("bytecode", "source", "vip"),
          files.map(file -> file.toString().replaceAll(".*\\.", "")).distinct().sorted().toList());
    }
  }

  @Test
  void theProfileCountsFewCallsExactlyAndManyRoughly() {
    try (KernelCache cache = new KernelCache("interpreter", 10, Dump.NONE)) {
      TieredKernel kernel = cache.get(scaling(3));
      cache.get(scaling(4));
      for (int call = 0; call < 7; call++) {
        check(kernel, 3);
      }
      List<String> lines = cache.profile().lines().toList();
      assertEquals(2, lines.size());
      assertTrue(lines.get(1).matches(" +7 +[0-9.]+ +interpreter +scaling"), lines::toString);
      Object[] buffers = {new int[1], new int[1]};
      long[] scalars = {1};
      for (int call = 0; call < 2_000_000; call++) {
        kernel.run(buffers, scalars, 1);
      }
      assertEquals(2e6, (double) kernel.usage.calls(), 1e6);
    }
  }

  /** Runs two kernels with the first backend named, and gives the tier that ran them. */
  private static String tierAmong(Backend... backends) {
    Backends choice = new Backends(backends[0].name(), List.of(backends));
    try (KernelCache cache = new KernelCache(choice, 10, Dump.NONE)) {
      check(cache.get(scaling(3)), 3);
      check(cache.get(scaling(4)), 4);
      return cache.get(scaling(4)).tier();
    }
  }
}
