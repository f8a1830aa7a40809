package dev.tvec.vip.interpreter;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import dev.tvec.spi.Code;
import dev.tvec.spi.LaneType;
import dev.tvec.spi.Value;
import dev.tvec.vip.KernelBuilder;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ShortTilesTest {
  @Test
  void tilesMayWidenInTheMiddleOfACall() {
    KernelBuilder builder = new KernelBuilder();
    int data = builder.buffer(LaneType.I32);
    Value count = builder.parameter(LaneType.I32, 0, 64);
    Value addend = builder.parameter(LaneType.I32, 0, 64);
    Value zero = builder.integer(0);
    builder.lanes(
        count,
        false,
        () -> builder.store(data, zero, builder.add(builder.load(data, zero), addend)));
    Code code = InterpreterBackend.interpret(builder.build("add"));
    for (int tiles = 3; tiles >= 0; tiles--) {
      RegisterFile.shortTiles = tiles;
      int[] values = IntStream.range(0, 2500).toArray();
      code.run(new Object[] {values}, new long[] {values.length, 100 + tiles});
      assertArrayEquals(IntStream.range(100 + tiles, 2600 + tiles).toArray(), values);
    }
  }
}
