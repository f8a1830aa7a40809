package dev.tvec.usage;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tvec.Border;
import dev.tvec.F64;
import dev.tvec.I32;
import dev.tvec.TVec;
import dev.tvec.TVecs;
import java.lang.foreign.Arena;
import java.lang.foreign.ValueLayout;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What {@code explain()} says of passes that are slower than they could be. */
class SlowerNotesTest {
  private static final int SIDE = 200;

  private final F64 flat = F64.wrap(new double[SIDE * SIDE]);
  private final F64 matrix = flat.reshape(SIDE, SIDE);

  private static void notes(TVec<?> vector, String... expected) {
    String plan = vector.explain();
    List<String> notes =
        plan.lines().map(String::strip).filter(line -> line.startsWith("slower:")).toList();
    assertEquals(Arrays.stream(expected).map("slower: it "::concat).toList(), notes, plan);
  }

  @Test
  void passesThatFollowTheirDataHaveNone() {
    notes(flat.mul(2).addReduce());
    notes(matrix.transpose().matmul(flat.slice(0, SIDE)));
    notes(matrix.add(matrix.shiftPermute(Border.CLAMP, 1, -1)));
    notes(flat.gather(I32.wrap(new int[SIDE])).add(1));
  }

  @Test
  void operandsThatLieInDifferentOrders() {
    notes(matrix.add(matrix.transpose()), "reads strided elements by a copy");
  }

  @Test
  void memoryOutsideTheHeap() {
    try (Arena arena = Arena.ofConfined()) {
      F64 outside = F64.wrap(arena.allocate(ValueLayout.JAVA_DOUBLE, SIDE));
      notes(outside.mul(2), "reads a MemorySegment through scratch");
      notes(
          outside.gather(I32.wrap(new int[SIDE])),
          "gathers from a MemorySegment, or from nothing, between kernels");
    }
  }

  @Test
  void aFoldThatCannotTakeItsProducer() {
    notes(
        flat.mul(2).reduce(flat.scalar(0), (left, right) -> left.add(right).add(left.mul(right))),
        "passes its values to the fold through scratch");
  }

  @Test
  void aLoopWhoseRoundTakesSeveralKernels() {
    try (Arena arena = Arena.ofConfined()) {
      I32 links = I32.wrap(arena.allocate(ValueLayout.JAVA_INT, SIDE));
      String plan = TVecs.loop(5, I32.index(SIDE), (_, at) -> links.gather(at)).explain();
      assertTrue(plan.contains("slower: it keeps a loop's state in scratch"), plan);
    }
  }

  @Test
  void aNoteStandsUnderThePassThatItIsAbout() {
    F64 total = matrix.addReduce();
    String plan = matrix.transpose().add(matrix).div(total).explain();
    assertTrue(plan.startsWith("2 kernels"), plan);
    assertTrue(plan.indexOf("slower:") > plan.indexOf("kernel 2"), plan);
  }
}
