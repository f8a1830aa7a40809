package dev.tvec.llo.schedule;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;

class SharingTest {
  private static long blockLength(long positions, double cost, int threads, boolean even) {
    return Sharing.blockLength(positions, positions * cost, threads, even);
  }

  @Test
  void evenWorkGetsLargerBlocksWhateverItsLength() {
    assertEquals(16_384, blockLength(256 * 256, 75, 2, true));
    assertEquals(16_384, blockLength(250 * 250, 75, 2, true));
    assertEquals(16_384, blockLength(300 * 300, 75, 2, true));
  }

  @Test
  void blocksStaySmallWhereBalanceNeedsThem() {
    assertEquals(2048, blockLength(256 * 256, 75, 2, false));
    assertEquals(512, blockLength(33_792, 1000, 16, true));
  }
}
