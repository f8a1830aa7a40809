package dev.tvec.offload;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tvec.Engine;
import dev.tvec.F32;
import dev.tvec.Rng;
import dev.tvec.TVecs;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * With {@code auto} the cost model places the stages, and no trouble with a device changes a
 * result. The models are so far from any processor that its measured rates cannot turn a choice.
 */
class AutoDeviceTest {
  private static final F32 X = F32.wrap(new Rng(1).uniformF32(1 << 17).copyOut());

  private final ModelledDevice device = ModelledDriver.next = new ModelledDevice();
  private final Warnings warnings = new Warnings();
  private Engine engine;

  @AfterEach
  void close() {
    engine.close();
    warnings.close();
    ModelledDriver.next = null;
  }

  private void start() {
    engine = Engine.builder().device("auto").backend("interpreter").threads(2).build();
  }

  /** It also waits until the device is ready for the program. */
  private String explain(Supplier<F32> program) {
    return engine.call(() -> program.get().explain());
  }

  private long offloadedBy(Supplier<F32> program) {
    long before = engine.stats().kernelsOffloaded();
    assertArrayEquals(program.get().copyOut(), engine.call(() -> program.get().copyOut()));
    return engine.stats().kernelsOffloaded() - before;
  }

  private static F32 monteCarlo() {
    return new Rng(5).normalF32(1 << 17).mul(0.2f).exp().sub(1).max(0).addReduce();
  }

  private static F32 triad() {
    return X.mul(3).add(X.shiftPermute(1));
  }

  private static F32 stepped(long rounds) {
    return TVecs.loop(rounds, X, (_, u) -> u.shiftPermute(1).add(u).mul(0.5f));
  }

  @Test
  void aFastDeviceBehindASlowBusTakesMonteCarloAndLeavesATriad() {
    device.busBytesPerSecond = 1e6;
    start();
    assertTrue(explain(AutoDeviceTest::monteCarlo).contains("on modelled: it should take"));
    assertEquals(1, offloadedBy(AutoDeviceTest::monteCarlo));
    assertTrue(explain(AutoDeviceTest::triad).contains("on the processor: it should take"));
    assertEquals(0, offloadedBy(AutoDeviceTest::triad));
    assertEquals(List.of(), warnings.messages);
  }

  @Test
  void aPlanIsSplitWhereLittleCrosses() {
    device.busBytesPerSecond = 1e6;
    start();
    Supplier<F32> both = () -> triad().div(monteCarlo());
    explain(both);
    assertEquals(1, offloadedBy(both));
  }

  @Test
  void aFastBusTakesTheTriadButNotSmallWork() {
    start();
    explain(AutoDeviceTest::triad);
    assertEquals(1, offloadedBy(AutoDeviceTest::triad));
    assertTrue(
        explain(() -> F32.of(1, 2).exp()).contains("on the processor: the work is too small"));
  }

  @Test
  void aSlowDeviceGetsNothing() {
    device.instructionsPerSecond = 1e5;
    start();
    explain(AutoDeviceTest::monteCarlo);
    assertEquals(0, offloadedBy(AutoDeviceTest::monteCarlo));
  }

  @Test
  void theRoundsOfALoopShareItsTransfers() {
    device.busBytesPerSecond = 1e6;
    start();
    Function<Long, Supplier<F32>> once =
        most ->
            () ->
                TVecs.loop(
                    most, X, (round, u) -> u.shiftPermute(1).add(X.gather(round.add(X.length()))));
    // The first round faults, so the loop shows where it runs without running for long.
    for (long rounds : new long[] {2, 1L << 40}) {
      for (int attempt = 0; attempt < 2; attempt++) {
        explain(AutoDeviceTest::triad);
        device.uploaded = 0;
        assertThrows(IndexOutOfBoundsException.class, () -> explain(once.apply(rounds)));
      }
      assertEquals(rounds > 2, device.uploaded >= X.length() * Float.BYTES);
    }
  }

  @Test
  void theProcessorWorksWhileAKernelIsBuilt() {
    start();
    explain(AutoDeviceTest::monteCarlo);
    device.compiler.acquireUninterruptibly();
    assertEquals(0, offloadedBy(AutoDeviceTest::triad));
    device.compiler.release();
    explain(AutoDeviceTest::triad);
    assertEquals(1, offloadedBy(AutoDeviceTest::triad));
  }

  @ParameterizedTest
  @ValueSource(strings = {"no GPU", "could not build", "is full", "is lost"})
  void troubleMeansOneWarningAndTheProcessorsResult(String trouble) {
    device.isGpu = !trouble.equals("no GPU");
    start();
    explain(AutoDeviceTest::monteCarlo);
    device.buildsFail = trouble.equals("could not build");
    device.isFull = trouble.equals("is full");
    device.life = trouble.equals("is lost") ? 0 : Long.MAX_VALUE;
    for (int call = 0; call < 2; call++) {
      explain(AutoDeviceTest::triad);
      assertEquals(0, offloadedBy(AutoDeviceTest::triad));
    }
    assertEquals(1, warnings.messages.size());
    assertTrue(warnings.messages.getFirst().contains(trouble), warnings.messages.getFirst());
  }

  @Test
  void aLoopStartsAgainIfItsStateIsLost() {
    start();
    explain(() -> stepped(2));
    device.life = 4;
    assertTrue(offloadedBy(() -> stepped(9)) >= 3);
    assertEquals(1, warnings.messages.size());
  }
}
