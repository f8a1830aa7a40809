package dev.tvec.usage;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.tvec.I32;
import java.util.Arrays;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;

/** Java loops that never evaluate, and whose past would fill the heap. */
class LazyLoopTest {
  @Test
  void theirPastIsLetGo() throws Exception {
    assertEquals("151 151 1 151", SmallHeap.run(Loops.class));
  }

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
