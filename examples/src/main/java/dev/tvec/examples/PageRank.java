package dev.tvec.examples;

import dev.tvec.F64;
import dev.tvec.I32;
import dev.tvec.Nesting;
import dev.tvec.TVecs;
import java.util.Arrays;
import java.util.SplittableRandom;

/** Ranks the pages of a random web. Summing by key takes the place of {@code sum[key] += value}. */
final class PageRank {
  private static final double DAMPING = 0.85;
  private static final int ROUNDS = 30;
  private static final int LINKS_PER_PAGE = 8;

  private PageRank() {}

  private static F64 rank(I32 from, I32 to, int pages) {
    Nesting byTarget = Nesting.byKey(to, pages);
    F64 linksOut =
        F64.constant(1, from.length()).applyNesting(Nesting.byKey(from, pages)).addReduce();
    return TVecs.loop(
        ROUNDS,
        F64.constant(1.0 / pages, pages),
        (_, rank) -> {
          F64 received = rank.div(linksOut).gather(from).applyNesting(byTarget).addReduce();
          // A page without links shares its rank with all pages.
          F64 stranded = linksOut.eq(0).select(rank, rank.scalar(0)).addReduce();
          return received.add(stranded.div(pages)).mul(DAMPING).add((1 - DAMPING) / pages);
        });
  }

  static void run(Arguments arguments) {
    int pages = arguments.count(0, 200_000, 1, 200_000_000);
    SplittableRandom random = new SplittableRandom(1);
    int[] from = random.ints((long) LINKS_PER_PAGE * pages, 0, pages).toArray();
    int[] to = random.doubles(from.length).mapToInt(u -> (int) (u * u * u * pages)).toArray();

    System.out.printf(
        "Ranking %,d pages with %,d links in %d rounds%n", pages, from.length, ROUNDS);
    F64 rank = Timed.tvec(() -> rank(I32.wrap(from), I32.wrap(to), pages).eval()).result();
    double[] expected = Timed.plain(() -> plainRank(from, to, pages)).result();
    System.out.printf("Page %d leads with %.6f%n", rank.maxIndex().item(), rank.maxReduce().item());
    CrossCheck.close("rank", rank.copyOut(), expected, 1e-12);
  }

  private static double[] plainRank(int[] from, int[] to, int pages) {
    int[] linksOut = new int[pages];
    for (int page : from) {
      linksOut[page]++;
    }
    double[] rank = new double[pages];
    Arrays.fill(rank, 1.0 / pages);
    for (int round = 0; round < ROUNDS; round++) {
      double[] received = new double[pages];
      for (int link = 0; link < from.length; link++) {
        received[to[link]] += rank[from[link]] / linksOut[from[link]];
      }
      double stranded = 0;
      for (int page = 0; page < pages; page++) {
        stranded += linksOut[page] == 0 ? rank[page] : 0;
      }
      for (int page = 0; page < pages; page++) {
        rank[page] = (received[page] + stranded / pages) * DAMPING + (1 - DAMPING) / pages;
      }
    }
    return rank;
  }
}
