package dev.tvec.llo.address;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.tvec.ir.Operation.Edge;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class PolylineTest {
  private static long valueAt(Polyline line, long i) {
    return line.offset(line.pieceAt(i)) + line.slope(line.pieceAt(i)) * i;
  }

  private static long shifted(Edge edge, long length, long position) {
    long period = Math.max(1, 2 * length - 2);
    return switch (edge) {
      case ZERO, CLAMP -> Math.clamp(position, 0, length - 1);
      case WRAP -> Math.floorMod(position, length);
      case MIRROR -> Math.min(Math.floorMod(position, period), Math.floorMod(-position, period));
    };
  }

  @ParameterizedTest
  @EnumSource
  void aReversedSliceOfTwoShiftsReadsWhatPlainJavaDoes(Edge edge) {
    for (long length = 1; length <= 9; length++) {
      for (long first = -20; first <= 20; first++) {
        for (long second = -11; second <= 11; second++) {
          long count = (length + 1) / 2;
          Polyline line =
              Polyline.affine(count, length - 1, -2)
                  .then(Polyline.shift(edge, length, first, length))
                  .then(Polyline.shift(edge, length, second, length));
          for (long i = 0; i < count; i++) {
            long inner = shifted(edge, length, length - 1 - 2 * i + first);
            assertEquals(shifted(edge, length, inner + second), valueAt(line, i));
          }
        }
      }
    }
  }
}
