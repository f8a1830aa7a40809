package dev.tvec.examples;

import dev.tvec.F32;
import dev.tvec.I64;
import dev.tvec.Rng;
import java.util.Arrays;
import java.util.Comparator;
import java.util.PriorityQueue;

/** Finds the ten embeddings that have the greatest cosine with a query. */
final class Similarity {
  private static final int WIDTH = 128;
  private static final int BEST = 10;

  private Similarity() {}

  private static I64 nearest(F32 items, F32 query) {
    F32 cosines = items.matmul(query).div(items.mul(items).addReduce(1).sqrt());
    return cosines.topIndex(BEST);
  }

  private static double cosine(float[] items, int item, float[] query) {
    float product = 0;
    float square = 0;
    for (int i = 0; i < WIDTH; i++) {
      product += items[item * WIDTH + i] * query[i];
      square += items[item * WIDTH + i] * items[item * WIDTH + i];
    }
    return product / Math.sqrt(square);
  }

  /** The greatest cosines, best first. */
  private static double[] plainNearest(float[] items, float[] query) {
    PriorityQueue<Double> best = new PriorityQueue<>();
    for (int item = 0; item < items.length / WIDTH; item++) {
      double cosine = cosine(items, item, query);
      if (best.size() < BEST || cosine > best.element()) {
        best.add(cosine);
      }
      if (best.size() > BEST) {
        best.remove();
      }
    }
    return best.stream().sorted(Comparator.reverseOrder()).mapToDouble(each -> each).toArray();
  }

  static void run(Arguments arguments) {
    int count = arguments.count(0, 200_000, 1, Integer.MAX_VALUE / WIDTH - 1);
    Rng rng = new Rng(1);
    float[] items = rng.normalF32(count, WIDTH).copyOut();
    F32 direction = rng.normalF32(WIDTH);
    float[] query = direction.div(direction.dot(direction).sqrt()).copyOut();
    System.out.printf("Searching %,d embeddings of %d numbers%n", count, WIDTH);
    long[] ours =
        Timed.tvec(() -> nearest(F32.wrap(items).reshape(count, WIDTH), F32.wrap(query)).copyOut())
            .result();
    double[] expected = Timed.plain(() -> plainNearest(items, query)).result();
    System.out.println("The nearest are " + Arrays.toString(ours));
    // Near ties may change places, so the check is on the cosines.
    double[] found =
        Arrays.stream(ours).mapToDouble(item -> cosine(items, (int) item, query)).toArray();
    CrossCheck.close("cosine", found, expected, 1e-5);
  }
}
