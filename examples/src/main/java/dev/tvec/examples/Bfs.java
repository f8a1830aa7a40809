package dev.tvec.examples;

import dev.tvec.I32;
import dev.tvec.Nesting;
import dev.tvec.TVecs;
import java.util.Arrays;
import java.util.SplittableRandom;

/**
 * Searches a graph breadth first from vertex 0. A round touches only its frontier's edges, because
 * a traced loop scatters in place, so even a long path takes time in proportion to its length.
 */
final class Bfs {
  private static final int UNSEEN = -1;

  /** {@code finder} holds, for each vertex, which of its round's edges got to keep it. */
  private record Search(I32 frontier, I32 distance, I32 finder, I32 level) {}

  private Bfs() {}

  /** Vertex v's edges lead to {@code targets[offsets[v]]} up to {@code targets[offsets[v + 1]]}. */
  private static I32 distances(I32 offsets, I32 targets) {
    I32 unseen = I32.constant(UNSEEN, offsets.length() - 1);
    Search start =
        new Search(I32.of(0), I32.of(0).scatter(I32.of(0), unseen), unseen, I32.constant(1));
    return TVecs.loopWhile(
            start, s -> s.frontier().size(0).gt(0), s -> advance(s, offsets, targets))
        .distance();
  }

  private static Search advance(Search search, I32 offsets, I32 targets) {
    I32 first = offsets.gather(search.frontier());
    I32 degree = offsets.gather(search.frontier().add(1)).sub(first);
    I32 base = first.distribute(Nesting.ofLengths(degree));
    I32 reached = targets.gather(base.add(base.segmentIndex().toI32()).flatten());
    I32 fresh = reached.pack(search.distance().gather(reached).eq(UNSEEN));

    // Several edges may reach one vertex. Each signs it, and the one whose name stays keeps it.
    I32 name = fresh.indexAlong(0).toI32();
    I32 finder = name.scatter(fresh, search.finder());
    I32 frontier = fresh.pack(finder.gather(fresh).eq(name));
    I32 distance = search.level().scatter(frontier, search.distance());
    return new Search(frontier, distance, finder, search.level().add(1));
  }

  static void run(Arguments arguments) {
    int vertices = arguments.count(0, 1_000_000, 1, 200_000_000);
    boolean path = arguments.choice(1, "random", "path").equals("path");
    SplittableRandom random = new SplittableRandom(1);
    int[] offsets = new int[vertices + 1];
    for (int vertex = 0; vertex < vertices; vertex++) {
      offsets[vertex + 1] = offsets[vertex] + (path ? 1 : random.nextInt(1, 8));
    }
    int[] targets = new int[offsets[vertices]];
    Arrays.setAll(targets, edge -> path ? (edge + 1) % vertices : random.nextInt(vertices));

    System.out.printf("Searching %,d vertices and %,d edges%n", vertices, targets.length);
    I32 distance =
        Timed.tvec(() -> distances(I32.wrap(offsets), I32.wrap(targets)).eval()).result();
    int[] expected = Timed.plain(() -> plainDistances(offsets, targets)).result();
    System.out.printf(
        "Reached %,d vertices, the farthest at distance %,d%n",
        distance.ne(UNSEEN).count().item(), distance.maxReduce().item());
    CrossCheck.equal("distance", distance.copyOut(), expected);
  }

  private static int[] plainDistances(int[] offsets, int[] targets) {
    int[] distance = new int[offsets.length - 1];
    Arrays.fill(distance, 1, distance.length, UNSEEN);
    int[] queue = new int[distance.length];
    for (int head = 0, tail = 1; head < tail; head++) {
      int vertex = queue[head];
      for (int edge = offsets[vertex]; edge < offsets[vertex + 1]; edge++) {
        if (distance[targets[edge]] == UNSEEN) {
          distance[targets[edge]] = distance[vertex] + 1;
          queue[tail++] = targets[edge];
        }
      }
    }
    return distance;
  }
}
