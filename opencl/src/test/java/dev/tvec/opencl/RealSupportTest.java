package dev.tvec.opencl;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tvec.spi.LaneType;
import org.junit.jupiter.api.Test;

class RealSupportTest {
  @Test
  void aDeviceGetsOnlyTheTypesThatItComputesAsJavaDoes() {
    RealSupport exact = new RealSupport(0xBF, 0x3F);
    assertNull(exact.obstacle(LaneType.F32));
    assertNull(exact.obstacle(LaneType.F64));
    assertTrue(exact.options().contains("-cl-fp32-correctly-rounded-divide-sqrt"));

    RealSupport loose = new RealSupport(0x3F, 0);
    assertNull(loose.obstacle(LaneType.I64));
    assertEquals("the device does not round F32 division correctly", loose.obstacle(LaneType.F32));
    assertEquals("the device has no IEEE F64", loose.obstacle(LaneType.F64));
    assertEquals(
        "the device flushes F32 subnormals to zero",
        new RealSupport(0xBE, 0).obstacle(LaneType.F32));
  }
}
