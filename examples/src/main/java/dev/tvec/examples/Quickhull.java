package dev.tvec.examples;

import dev.tvec.Bool;
import dev.tvec.Border;
import dev.tvec.F64;
import dev.tvec.I64;
import dev.tvec.Nesting;
import dev.tvec.Rng;
import dev.tvec.TVecs;
import java.util.ArrayList;
import java.util.List;

/**
 * Finds a convex hull without recursion. The points outside each edge of the polygon so far form a
 * segment, and a round pushes every edge out to its farthest point.
 */
final class Quickhull {
  private final F64 x;
  private final F64 y;

  private Quickhull(F64 x, F64 y) {
    this.x = x;
    this.y = y;
  }

  /** The indices of the corners, clockwise from the leftmost. */
  private I64 hull() {
    I64 left = x.minIndex().expand(0);
    I64 right = x.maxIndex().expand(0);
    I64 points = I64.index(x.length()).applyNesting(Nesting.ofLengths(I64.of(x.length())));
    points = points.split(height(points, left, right).gt(0));
    I64 corners = left.concat(right);
    while (true) {
      I64 ends = corners.shiftPermute(Border.WRAP, 1);
      points = points.pack(height(points, corners, ends).gt(0));
      TVecs.evalAll(points, corners);
      if (points.length() == 0) {
        return corners;
      }
      I64 counts = points.nesting().lengths();
      I64 farthest = counts.addScanExclusive().add(height(points, corners, ends).maxIndex());
      I64 apex = counts.gt(0).select(points.flatten().gather(farthest, points.scalar(0)), corners);
      points = points.split(height(points, corners, apex).gt(0));
      corners = corners.expand(1).concat(1, apex.expand(1)).flatten();

      // An edge with nothing outside it has only repeated its corner.
      Bool distinct = corners.ne(corners.shiftPermute(Border.WRAP, 1));
      corners = corners.pack(distinct);
      points =
          points
              .flatten()
              .applyNesting(Nesting.ofLengths(points.nesting().lengths().pack(distinct)));
    }
  }

  /** How far each point lies to the left of its segment's edge, times that edge's length. */
  private F64 height(I64 points, I64 from, I64 to) {
    Nesting edges = points.nesting();
    F64 pointX = x.gather(points).sub(x.gather(from).distribute(edges));
    F64 pointY = y.gather(points).sub(y.gather(from).distribute(edges));
    F64 edgeX = x.gather(to).sub(x.gather(from)).distribute(edges);
    F64 edgeY = y.gather(to).sub(y.gather(from)).distribute(edges);
    return edgeX.mul(pointY).sub(edgeY.mul(pointX));
  }

  static void run(Arguments arguments) {
    int count = arguments.count(0, 1_000_000, 2, 1_000_000_000);
    Rng rng = new Rng(1);
    double[] x = rng.normalF64(count).copyOut();
    double[] y = rng.normalF64(count).copyOut();

    System.out.printf("Wrapping %,d points%n", count);
    int[] hull =
        Timed.tvec(() -> new Quickhull(F64.wrap(x), F64.wrap(y)).hull().toI32().copyOut()).result();
    int[] expected = Timed.plain(() -> plainHull(x, y)).result();
    System.out.printf("The hull has %d corners%n", hull.length);
    CrossCheck.equal("corner", hull, expected);
  }

  /** Gift wrapping: the next corner is the point that has no other to its left. */
  private static int[] plainHull(double[] x, double[] y) {
    int leftmost = 0;
    for (int i = 0; i < x.length; i++) {
      leftmost = x[i] < x[leftmost] ? i : leftmost;
    }
    List<Integer> corners = new ArrayList<>();
    int from = leftmost;
    do {
      corners.add(from);
      int to = (from + 1) % x.length;
      for (int i = 0; i < x.length; i++) {
        if ((x[to] - x[from]) * (y[i] - y[from]) > (y[to] - y[from]) * (x[i] - x[from])) {
          to = i;
        }
      }
      from = to;
    } while (from != leftmost);
    return corners.stream().mapToInt(Integer::intValue).toArray();
  }
}
