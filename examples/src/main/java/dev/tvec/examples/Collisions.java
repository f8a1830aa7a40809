package dev.tvec.examples;

import dev.tvec.Bool;
import dev.tvec.F64;
import dev.tvec.I32;
import dev.tvec.Nesting;
import dev.tvec.TVecs;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/** Tests each sphere against its own ragged list of candidates, and packs those that touch. */
final class Collisions {
  private static final double LARGEST_RADIUS = 1;

  private record Spheres(F64 x, F64 y, F64 z, F64 radius) {
    Spheres gather(I32 index) {
      return new Spheres(x.gather(index), y.gather(index), z.gather(index), radius.gather(index));
    }

    Spheres distribute(Nesting lists) {
      return new Spheres(
          x.distribute(lists), y.distribute(lists), z.distribute(lists), radius.distribute(lists));
    }
  }

  /** Both have a segment for each body: whom it touches, and how deeply. */
  private record Contacts(I32 other, F64 depth) {}

  private Collisions() {}

  private static Contacts collide(Spheres bodies, I32 candidates) {
    Spheres a = bodies.distribute(candidates.nesting());
    Spheres b = bodies.gather(candidates);
    F64 dx = a.x().sub(b.x());
    F64 dy = a.y().sub(b.y());
    F64 dz = a.z().sub(b.z());
    F64 depth = a.radius().add(b.radius()).sub(dx.mul(dx).add(dy.mul(dy)).add(dz.mul(dz)).sqrt());
    Bool touching = depth.gt(0);
    Contacts contacts = new Contacts(candidates.pack(touching), depth.pack(touching));
    TVecs.evalAll(contacts.other(), contacts.depth());
    return contacts;
  }

  static void run(Arguments arguments) {
    int count = arguments.count(0, 200_000, 1, 50_000_000);
    SplittableRandom random = new SplittableRandom(1);
    double[] x = random.doubles(count, 0, count / 12.0).sorted().toArray();
    double[] y = random.doubles(count, 0, 8).toArray();
    double[] z = random.doubles(count, 0, 8).toArray();
    double[] radius = random.doubles(count, 0, LARGEST_RADIUS).toArray();
    int[][] lists = sweep(x, radius);
    Spheres bodies = new Spheres(F64.wrap(x), F64.wrap(y), F64.wrap(z), F64.wrap(radius));
    I32 candidates = I32.nested(lists);

    System.out.printf("Testing %,d candidate pairs of %,d spheres%n", candidates.length(), count);
    Contacts contacts = Timed.tvec(() -> collide(bodies, candidates)).result();
    Contacts expected = Timed.plain(() -> plainCollide(x, y, z, radius, lists)).result();
    System.out.printf(
        "%,d pairs touch; the most in one list is %d%n",
        contacts.other().length(), contacts.other().nesting().lengths().maxReduce().item());
    CrossCheck.equal("offset", offsets(contacts), offsets(expected));
    CrossCheck.equal("other", contacts.other().copyOut(), expected.other().copyOut());
    CrossCheck.close("depth", contacts.depth().copyOut(), expected.depth().copyOut(), 0);
  }

  private static int[] offsets(Contacts contacts) {
    return contacts.other().nesting().offsets().toI32().copyOut();
  }

  /** The broad phase: for each body, the later ones that are near enough along the sorted x. */
  private static int[][] sweep(double[] x, double[] radius) {
    int[][] lists = new int[x.length][];
    for (int body = 0; body < x.length; body++) {
      double reach = x[body] + radius[body] + LARGEST_RADIUS;
      lists[body] = IntStream.range(body + 1, x.length).takeWhile(i -> x[i] < reach).toArray();
    }
    return lists;
  }

  private static Contacts plainCollide(
      double[] x, double[] y, double[] z, double[] radius, int[][] lists) {
    int[] offsets = new int[lists.length + 1];
    int[] others = new int[lists.length];
    double[] depths = new double[lists.length];
    int count = 0;
    for (int a = 0; a < lists.length; a++) {
      for (int b : lists[a]) {
        double dx = x[a] - x[b];
        double dy = y[a] - y[b];
        double dz = z[a] - z[b];
        double depth = radius[a] + radius[b] - Math.sqrt(dx * dx + dy * dy + dz * dz);
        if (depth > 0) {
          if (count == others.length) {
            others = Arrays.copyOf(others, 2 * count);
            depths = Arrays.copyOf(depths, 2 * count);
          }
          others[count] = b;
          depths[count++] = depth;
        }
      }
      offsets[a + 1] = count;
    }
    Nesting bodies = Nesting.ofOffsets(I32.wrap(offsets));
    return new Contacts(
        I32.wrap(others).slice(0, count).applyNesting(bodies),
        F64.wrap(depths).slice(0, count).applyNesting(bodies));
  }
}
