package dev.tvec.examples;

import dev.tvec.Border;
import dev.tvec.I32;
import dev.tvec.I64;
import dev.tvec.Nesting;
import dev.tvec.TVecs;
import java.util.Arrays;
import java.util.SplittableRandom;

/**
 * Quicksort without recursion: each partition is a segment, and a round splits them all at once. It
 * shows how to flatten divide and conquer; to sort, call {@code sort()}.
 */
final class Quicksort {
  private Quicksort() {}

  private static I32 sort(I32 values) {
    I64 lengths = I64.of(values.length());
    while (values.lt(values.shiftPermute(Border.CLAMP, -1)).any().item()) {
      Nesting partitions = Nesting.ofLengths(lengths);
      I32 nested = values.applyNesting(partitions);
      I32 pivot = values.gather(lengths.addScanExclusive().add(lengths.div(2)));
      // The pivot goes left unless it is the greatest, so that unequal values always get apart.
      I64 bound = pivot.toI64().add(pivot.lt(nested.maxReduce()).toI64());
      I32 halves = nested.split(nested.toI64().lt(bound.distribute(partitions)));
      I64 halfLengths = halves.nesting().lengths();
      values = halves.flatten();
      lengths = halfLengths.pack(halfLengths.gt(0));
      TVecs.evalAll(values, lengths);
    }
    return values;
  }

  static void run(Arguments arguments) {
    int count = arguments.count(0, 200_000);
    int[] values = new SplittableRandom(1).ints(count, 0, count).toArray();

    System.out.printf("Sorting %,d integers%n", count);
    int[] sorted = Timed.tvec(() -> sort(I32.wrap(values)).copyOut()).result();
    int[] expected = Timed.plain(() -> Arrays.stream(values).sorted().toArray()).result();
    System.out.println(
        "They start with " + Arrays.toString(Arrays.copyOf(sorted, Math.min(count, 10))));
    CrossCheck.equal("sorted", sorted, expected);
  }
}
