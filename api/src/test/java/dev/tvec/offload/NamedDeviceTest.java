package dev.tvec.offload;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tvec.Border;
import dev.tvec.Engine;
import dev.tvec.F32;
import dev.tvec.I32;
import dev.tvec.Nesting;
import dev.tvec.Rng;
import dev.tvec.TVecs;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A named device runs all that it can, with the processor's bits and with few transfers. */
class NamedDeviceTest {
  private static final float[] VALUES = new Rng(1).normalF32(21_000).copyOut();
  private static final int BYTES = VALUES.length * Float.BYTES;
  private static final F32 X = F32.wrap(VALUES);
  private static final F32 GRID = X.reshape(150, 140);
  private static final Nesting SEGMENTS =
      Nesting.ofLengths(I32.of(0, 3, 17, 95, 96, 0, 1030, 9000, 10_759, 0));

  private final ModelledDevice device = ModelledDriver.next = new ModelledDevice();
  private final Engine engine = Engine.builder().device("Model").build();

  @AfterEach
  void close() {
    ModelledDriver.next = null;
    engine.close();
    assertEquals(0, device.allocated);
  }

  /** A program, which is built anew for each side. */
  record Case(String name, Supplier<F32> program) {
    @Override
    public String toString() {
      return name;
    }
  }

  private static F32 diffused(F32 start, int rounds) {
    return TVecs.loop(
        rounds,
        start,
        (_, u) ->
            u.shiftPermute(Border.WRAP, 1, 0).add(u.shiftPermute(Border.MIRROR, 0, -2)).mul(0.5f));
  }

  static List<Case> covered() {
    return List.of(
        new Case("math", () -> X.exp().add(X.sin()).div(X.abs().sqrt())),
        new Case(
            "stencil", () -> GRID.shiftPermute(1, -1).add(GRID.shiftPermute(Border.CLAMP, -3, 0))),
        new Case("gather", () -> X.gather(I32.index(5000).mul(7919).rem(VALUES.length))),
        new Case("draws", () -> new Rng(2).normalF32(999).add(new Rng(3).uniformF64(999).toF32())),
        new Case("loop", () -> TVecs.loopWhile(X.abs(), x -> x.lt(100), x -> x.mul(1.5f).add(1))),
        new Case(
            "invariant inner loop",
            () ->
                TVecs.loop(
                    2, X, (_, x) -> x.add(TVecs.loop(3, X, (round, y) -> y.add(round.toF32()))))),
        new Case("rounds", () -> diffused(GRID, 3)),
        new Case("sum", () -> X.mul(X).addReduce()),
        new Case("sums of columns", () -> X.reshape(2100, 10).addReduce(0)),
        new Case("sums of short rows", () -> X.reshape(700, 30).addReduce(1)),
        new Case("scan", X::addScan),
        new Case("scan of columns", () -> GRID.addScan(0)),
        new Case("sums by segment", () -> X.applyNesting(SEGMENTS).addReduce()),
        new Case("scan by segment", () -> X.applyNesting(SEGMENTS).addScan().shiftPermute(1)),
        new Case("product", () -> GRID.slice(0, 0, 37).matmul(GRID.slice(0, 1, 30).transpose())));
  }

  private void hasTheProcessorsBits(Supplier<F32> program) {
    assertArrayEquals(program.get().copyOut(), engine.call(() -> program.get().copyOut()));
  }

  @ParameterizedTest
  @MethodSource("covered")
  void itRunsAllOf(Case each) {
    hasTheProcessorsBits(each.program());
    assertTrue(engine.stats().kernelsOffloaded() > 0);
    assertEquals(engine.stats().kernelsRun(), engine.stats().kernelsOffloaded());
  }

  @Test
  void theProcessorRunsTheRestAndExplainSaysWhy() {
    Supplier<F32> program = () -> X.exp().sort().log().addReduce();
    String plan = engine.call(() -> program.get().explain());
    assertTrue(plan.contains("on the processor: a device does not sort"), plan);
    assertTrue(plan.contains("on modelled: it is the named device"), plan);
    hasTheProcessorsBits(program);
    assertEquals(engine.stats().kernelsRun() - 1, engine.stats().kernelsOffloaded());
  }

  @Test
  void aTypeWithOtherBitsStaysOnTheProcessor() {
    device.hasDoubles = false;
    Supplier<F32> program = () -> X.toF64().exp().toF32();
    assertTrue(engine.call(() -> program.get().explain()).contains("the device has no F64"));
    hasTheProcessorsBits(program);
    assertEquals(0, engine.stats().kernelsOffloaded());
  }

  @Test
  void aFaultHasTheProcessorsMessage() {
    Runnable program = () -> X.gather(I32.index(5000).mul(5)).copyOut();
    assertEquals(
        assertThrows(IndexOutOfBoundsException.class, program::run).getMessage(),
        assertThrows(IndexOutOfBoundsException.class, () -> engine.run(program)).getMessage());
  }

  @Test
  void aVeryLongLoopGoesBackToTheProcessor() {
    int end = (1 << 20) + 5;
    assertArrayEquals(
        new int[] {end, end},
        engine.call(
            () -> TVecs.loopWhile(I32.of(0, end - 9), i -> i.lt(end), i -> i.add(1)).copyOut()));
    assertTrue(engine.stats().kernelsOffloaded() < engine.stats().kernelsRun());
  }

  @Test
  void aResultMayOverwriteItsInput() {
    float[] both = VALUES.clone();
    engine.run(() -> F32.wrap(both).shiftPermute(-1).add(1).copyOut(both));
    assertArrayEquals(X.shiftPermute(-1).add(1).copyOut(), both);
  }

  @Test
  void dataStaysBetweenStages() {
    hasTheProcessorsBits(() -> X.sub(X.addReduce()).addScan().maxReduce());
    assertEquals(BYTES, device.uploaded);
    assertEquals(Float.BYTES, device.downloaded);
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 12})
  void aLoopsTransfersAndMemoryDoNotGrowWithItsRounds(int rounds) {
    hasTheProcessorsBits(() -> diffused(GRID, rounds));
    // Before the loop its start is copied, and after it its result.
    assertTrue(device.uploaded <= 3L * BYTES && device.downloaded <= 3L * BYTES);
    assertTrue(device.allocations <= 4, device.allocations + " allocations");
  }

  @Test
  void anEvaluatedVectorStaysAndWrappedMemoryIsReadAgain() {
    float[] changing = VALUES.clone();
    engine.run(
        () -> {
          F32 doubled = F32.wrap(changing).mul(2).eval();
          assertEquals(2 * VALUES[0], doubled.add(0.0f).copyOut()[0]);
          assertEquals(BYTES, device.uploaded);
          changing[0] = 7;
          assertEquals(14, F32.wrap(changing).mul(2).copyOut()[0]);
        });
  }

  @Test
  void itsMemoryIsBounded() {
    device.bytes = 8L * BYTES;
    List<F32> held = new ArrayList<>();
    for (int i = 1; i < 9; i++) {
      int factor = i;
      held.add(engine.call(() -> X.mul(factor + 0.5f)));
      assertTrue(device.allocated <= device.bytes / 2);
    }
    assertEquals(8, engine.stats().kernelsOffloaded());
    hasTheProcessorsBits(() -> held.getFirst().add(held.getLast()));
    assertTrue(
        engine
            .call(() -> X.broadcastTo(5, VALUES.length).exp().explain())
            .contains("does not fit"));
  }

  @Test
  void aBrokenOneIsAnError() {
    device.buildsFail = true;
    String message =
        assertThrows(IllegalStateException.class, () -> engine.run(() -> X.exp().copyOut()))
            .getMessage();
    assertEquals("tvec.device: modelled could not build map", message);
  }

  @Test
  void aMissingOneIsAnErrorThatListsThoseThereAre() {
    assertEquals(
        "tvec.device: there is no device '1'; the devices are 0 (modelled)",
        assertThrows(IllegalArgumentException.class, Engine.builder().device("1")::build)
            .getMessage());
    assertThrows(IllegalArgumentException.class, Engine.builder().device(" ")::build);
  }
}
