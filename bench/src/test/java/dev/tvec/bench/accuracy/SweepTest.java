package dev.tvec.bench.accuracy;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tvec.ir.Accuracy;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class SweepTest {
  @ParameterizedTest
  @EnumSource(names = {"LOG", "TANH", "POW", "ERFC", "NORMAL_CDF", "NORMAL_QUANTILE", "LOG_GAMMA"})
  void aThinSweepKeepsEveryTolerance(MathFunction function) {
    List<Worst> levels = new ArrayList<>(Sampling.measure(function, false, 4096));
    levels.addAll(
        function.isBinary() || function.isSpecialFunction()
            ? Sampling.measure(function, true, 4096)
            : FloatSweep.measure(function, 0, 32_400));
    for (Worst level : levels) {
      assertTrue(level.isTolerable(), level.place(function) + " is off by " + level);
    }
  }

  @Test
  void theTolerancesReachEveryLevel() {
    assertEquals(
        List.of(Accuracy.values()),
        Arrays.stream(Worst.TOLERANCES).mapToObj(Accuracy::within).toList());
  }
}
