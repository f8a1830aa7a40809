package dev.tvec.differential;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/** A dense, nested or keyed shape of the naive evaluator, and the index arithmetic on it. */
final class Shape {
  /** In place of an axis: all elements, each segment or each key. */
  static final int NO_AXIS = -1;

  static final Shape SCALAR = dense();

  /** Of a nested or keyed shape, only the number of elements. */
  final int[] dims;

  /** The offsets of each level, innermost first. */
  final List<int[]> levels;

  final int[] keys;

  /** Negative unless it is keyed. */
  final int keyCount;

  private Shape(int[] dims, List<int[]> levels, int[] keys, int keyCount) {
    this.dims = dims;
    this.levels = levels;
    this.keys = keys;
    this.keyCount = keyCount;
  }

  static Shape dense(int... dims) {
    return new Shape(dims, List.of(), new int[0], -1);
  }

  static Shape keyed(int[] keys, int keyCount) {
    return new Shape(new int[] {keys.length}, List.of(), keys, keyCount);
  }

  /** One more level on the inside, whose segments are this shape's elements. */
  Shape refined(int[] lengths) {
    int[] offsets = new int[lengths.length + 1];
    for (int i = 0; i < lengths.length; i++) {
      offsets[i + 1] = offsets[i] + lengths[i];
    }
    List<int[]> more = new ArrayList<>(levels);
    more.addFirst(offsets);
    return new Shape(new int[] {offsets[lengths.length]}, more, new int[0], -1);
  }

  /** One more level on the outside, whose segments group the outermost ones. */
  Shape inside(Shape outer) {
    List<int[]> more = new ArrayList<>(levels);
    more.addAll(outer.levels);
    return new Shape(dims, more, keys, -1);
  }

  int rank() {
    return dims.length;
  }

  int count() {
    double count = 1;
    for (int length : dims) {
      count *= length;
    }
    return (int) count;
  }

  boolean isNested() {
    return !levels.isEmpty();
  }

  boolean isKeyed() {
    return keyCount >= 0;
  }

  boolean isDense() {
    return !isNested() && !isKeyed();
  }

  boolean isFlat() {
    return isDense() && rank() == 1;
  }

  int[] lengths() {
    return Arrays.stream(groups(NO_AXIS)).mapToInt(group -> group.length).toArray();
  }

  Shape with(int axis, int length) {
    int[] changed = dims.clone();
    changed[axis] = length;
    return dense(changed);
  }

  /** The shape of one value for each of {@link #groups}. */
  Shape reduced(int axis) {
    if (isKeyed()) {
      return dense(keyCount);
    } else if (isNested()) {
      int[] segments = {levels.getFirst().length - 1};
      return new Shape(segments, levels.subList(1, levels.size()), keys, -1);
    }
    return axis == NO_AXIS
        ? SCALAR
        : dense(IntStream.range(0, rank()).filter(i -> i != axis).map(i -> dims[i]).toArray());
  }

  /** The positions that a collective combines, in order. */
  int[][] groups(int axis) {
    int[][] groups = new int[reduced(axis).count()][];
    if (isKeyed()) {
      int[] sizes = new int[keyCount];
      Arrays.stream(keys).forEach(key -> sizes[key]++);
      Arrays.setAll(groups, key -> new int[sizes[key]]);
      for (int i = keys.length - 1; i >= 0; i--) {
        groups[keys[i]][--sizes[keys[i]]] = i;
      }
    } else if (axis == NO_AXIS) {
      int[] offsets = isNested() ? levels.getFirst() : new int[] {0, count()};
      Arrays.setAll(groups, g -> table(offsets[g + 1] - offsets[g], i -> offsets[g] + i));
    } else {
      int step = stride(axis);
      int length = dims[axis];
      Arrays.setAll(groups, g -> table(length, i -> (g / step * length + i) * step + g % step));
    }
    return groups;
  }

  private int stride(int axis) {
    return Arrays.stream(dims, axis + 1, rank()).reduce(1, (a, b) -> a * b);
  }

  /** What {@code length} coordinates on {@code axis} add to a position; negative for none. */
  int[] offsets(int axis, int length, IntUnaryOperator coordinate) {
    int stride = Math.max(1, stride(axis));
    return table(length, i -> coordinate.applyAsInt(i) * stride);
  }

  /** The positions of a view that changes only one axis. */
  int[] along(int axis, int length, IntUnaryOperator coordinate) {
    return positions(
        rank(), a -> a == axis ? offsets(a, length, coordinate) : offsets(a, dims[a], i -> i));
  }

  /** Every sum of one offset from each axis, row-major; -1 where one of them is negative. */
  static int[] positions(int rank, IntFunction<int[]> offsets) {
    int[] all = {0};
    for (int axis = 0; axis < rank; axis++) {
      int[] outer = all;
      int[] inner = offsets.apply(axis);
      all = new int[outer.length * inner.length];
      int next = 0;
      for (int a : outer) {
        for (int b : inner) {
          all[next++] = a < 0 || b < 0 ? -1 : a + b;
        }
      }
    }
    return all;
  }

  /** The position that each element of {@code wider} reads. */
  int[] spreadOver(Shape wider) {
    int extra = wider.rank() - rank();
    return positions(
        wider.rank(),
        a ->
            a < extra || dims[a - extra] == 1
                ? new int[wider.dims[a]]
                : offsets(a - extra, wider.dims[a], i -> i));
  }

  Optional<Shape> broadcast(Shape other) {
    if (rank() < other.rank()) {
      return other.broadcast(this);
    } else if (other.rank() == 0 || equals(other)) {
      return Optional.of(this);
    } else if (!isDense() || !other.isDense()) {
      return Optional.empty();
    }
    int[] wide = dims.clone();
    for (int i = 0, at = rank() - other.rank(); i < other.rank(); i++, at++) {
      if (wide[at] == 1) {
        wide[at] = other.dims[i];
      } else if (other.dims[i] != 1 && other.dims[i] != wide[at]) {
        return Optional.empty();
      }
    }
    return Optional.of(dense(wide));
  }

  boolean covers(Shape other) {
    return broadcast(other).filter(this::equals).isPresent();
  }

  static int[] table(int length, IntUnaryOperator entry) {
    int[] table = new int[length];
    Arrays.setAll(table, entry);
    return table;
  }

  static long[] longs(int... values) {
    return Arrays.stream(values).asLongStream().toArray();
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof Shape shape
        && Arrays.equals(dims, shape.dims)
        && Arrays.deepEquals(levels.toArray(), shape.levels.toArray())
        && Arrays.equals(keys, shape.keys)
        && keyCount == shape.keyCount;
  }

  @Override
  public int hashCode() {
    return Arrays.hashCode(dims);
  }

  @Override
  public String toString() {
    return Arrays.toString(dims)
        + (isKeyed() ? " with " + keyCount + " keys" : "")
        + (isNested()
            ? " in " + levels.stream().map(o -> o.length - 1).toList() + " segments"
            : "");
  }
}
