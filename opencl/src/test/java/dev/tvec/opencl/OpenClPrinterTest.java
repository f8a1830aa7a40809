package dev.tvec.opencl;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.tvec.spi.LaneType;
import dev.tvec.spi.Value;
import dev.tvec.vip.KernelBuilder;
import java.util.List;
import org.junit.jupiter.api.Test;

class OpenClPrinterTest {
  @Test
  void aLoopChangesItsVariablesAtOnceAndIntegersWrap() {
    KernelBuilder builder = new KernelBuilder();
    builder.buffer(LaneType.I32);
    int in = builder.buffer(LaneType.I64);
    int out = builder.buffer(LaneType.F32);
    Value item = builder.parameter(LaneType.I32, 0, 0);
    Value scale = builder.parameter(LaneType.F32, 0, 0);
    Value first = builder.load(in, item);
    List<Value> last =
        builder.repeat(
            builder.integer(0),
            item,
            List.of(first, first),
            (_, pair) -> List.of(pair.getLast(), builder.add(pair.getFirst(), pair.getLast())));
    builder.store(
        out, item, builder.multiply(builder.convert(last.getFirst(), LaneType.F32), scale));
    assertEquals(
        """
        #pragma OPENCL FP_CONTRACT OFF
        kernel void tvec(global int *restrict b0, global const long *restrict b1, global float *restrict b2, long a0, long a1) {
          if (get_global_id(0) >= a0) return;
          int v0 = get_global_id(0);
          float v1 = as_float((uint) a1);
          long v2 = b1[v0];
          int v3 = 0x0UL;
          long v5 = v2;
          long v6 = v2;
          for (int v4 = v3; v4 < v0; v4++) {
            long v7 = (ulong) v5 + (ulong) v6;
            long n5 = v6;
            long n6 = v7;
            v5 = n5;
            v6 = n6;
          }
          float v8 = (float) v5;
          float v9 = v8 * v1;
          b2[v0] = v9;
        }
        """,
        OpenClPrinter.print(builder.build("fibonacci")));
  }
}
