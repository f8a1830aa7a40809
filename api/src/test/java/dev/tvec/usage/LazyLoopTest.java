package dev.tvec.usage;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.tvec.Engine;
import dev.tvec.F64;
import dev.tvec.I32;
import java.util.Arrays;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;

/** Java loops that never ask for their state. */
class LazyLoopTest {
  @Test
  void theirPastIsLetGo() throws Exception {
    assertEquals("151 151 1 151", SmallHeap.run(Loops.class));
  }

  /**
   * The first round has no past, so it shows what a product and its total take. Until the loop is
   * spotted, the previous product runs again too, in a kernel of its own since all of it is read.
   */
  @Test
  void aRoundThatAsksForOneTotalComputesItsStateOnce() {
    int rows = 64;
    int[] cells = Expect.numbers(rows * rows, 0, 9);
    int[] expected = Expect.numbers(rows, 0, 9);
    I32 matrix = I32.wrap(cells).reshape(rows, rows);
    I32 state = I32.wrap(expected.clone());
    long first = 0;
    for (int round = 0; round < 8; round++) {
      int[] before = expected;
      expected = new int[rows];
      for (int i = 0; i < cells.length; i++) {
        expected[i / rows] += cells[i] * before[i % rows];
      }
      int total = Arrays.stream(expected).sum();
      I32 next = matrix.mul(state).addReduce(1);
      long kernels = Expect.kernels(() -> assertEquals(total, next.addReduce().item()));
      first = round == 0 ? kernels : first;
      assertEquals(round == 1 || round == 2 ? first + 1 : first, kernels, "round " + round);
      state = next;
    }
  }

  @Test
  void largeStatesNeitherFillTheHeapNorRecomputeTheirPast() throws Exception {
    assertEquals("60.0 true", SmallHeap.run(LargeStates.class));
  }

  /** A frame is a thirteenth of the heap, and the relaxed state more than an eighth. */
  static final class LargeStates {
    private LargeStates() {}

    public static void main(String[] arguments) {
      System.out.println(sumOfFrames() + " " + (plansOfARelaxation() <= 8));
    }

    private static double sumOfFrames() {
      double[] frame = new double[625_000];
      frame[0] = 1;
      F64 sum = F64.constant(0, frame.length);
      for (int i = 0; i < 60; i++) {
        sum = sum.add(F64.of(frame));
      }
      return sum.addReduce().item();
    }

    private static long plansOfARelaxation() {
      long before = Engine.current().stats().cacheMisses();
      F64 u = F64.constant(1, 1_075_000).eval();
      for (int i = 0; i < 30; i++) {
        u = u.add(u.shiftPermute(1)).add(u.shiftPermute(-1)).div(3);
        u.maxReduce().item();
      }
      return Engine.current().stats().cacheMisses() - before;
    }
  }

  /** Their past would fill the heap. */
  static final class Loops {
    private static final int LENGTH = 1 << 17;

    private Loops() {}

    public static void main(String[] arguments) {
      int freshOnTheLeft = last(sum -> ones().add(sum));
      int freshIsLarger = last(sum -> ones().mul(ones()).add(sum));
      int packed = last(kept -> kept.pack(kept.gt(0)));
      I32 weights = I32.constant(1, 128);
      for (int i = 0; i < 150; i++) {
        I32 batch = ones().reshape(-1, 128);
        I32 errors = batch.mul(weights).addReduce(1).signum();
        weights = weights.add(batch.transpose().mul(errors).maxReduce(1));
      }
      int trained = weights.maxReduce().item();
      System.out.println(freshOnTheLeft + " " + freshIsLarger + " " + packed + " " + trained);
    }

    private static int last(UnaryOperator<I32> round) {
      I32 state = ones();
      for (int i = 0; i < 150; i++) {
        state = round.apply(state);
      }
      return state.copyOut()[LENGTH - 1];
    }

    private static I32 ones() {
      int[] ones = new int[LENGTH];
      Arrays.fill(ones, 1);
      return I32.wrap(ones);
    }
  }
}
