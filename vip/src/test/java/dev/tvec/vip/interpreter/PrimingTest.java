package dev.tvec.vip.interpreter;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertSame;

import dev.tvec.ir.Operator;
import dev.tvec.spi.LaneType;
import dev.tvec.spi.Opcode;
import org.junit.jupiter.api.Test;

class PrimingTest {
  private static final class Counting extends Unit {
    long lanes;
    long emptyCalls;

    @Override
    void run(Decoded step, RegisterFile frame) {
      lanes += frame.lanes;
      emptyCalls += frame.lanes == 0 ? 1 : 0;
    }
  }

  @Test
  void aNewLoopGetsEmptyCallsForAWhileAndEachLaneOnce() {
    Counting loop = new Counting();
    Decoded step = new Decoded(DecodedKernel.Action.TILE_COMPUTE, 0, 0, 0);
    step.unit = assertInstanceOf(Priming.class, Priming.of(loop));
    RegisterFile frame = new RegisterFile(-1);
    frame.lanes = 1024;
    for (int tile = 0; tile < 2000; tile++) {
      step.unit.run(step, frame);
    }
    assertEquals(2000 * 1024, loop.lanes);
    assertEquals(1024 * 32, loop.emptyCalls);
    assertSame(loop, step.unit);
    assertSame(loop, Priming.of(loop));
  }

  @Test
  void rehearsedLoopsNeedNoMore() {
    Rehearsal.expect(Operator.EXP, false);
    for (LaneType real : new LaneType[] {LaneType.F32, LaneType.F64}) {
      new Rehearsal(real).run();
      Unit last =
          Loops.of(Opcode.CONVERT, real == LaneType.F32 ? LaneType.I32 : LaneType.I64, real, 0);
      assertSame(last, Priming.of(last));
    }
  }
}
