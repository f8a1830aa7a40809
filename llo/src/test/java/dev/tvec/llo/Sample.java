package dev.tvec.llo;

import static dev.tvec.ir.Operator.ADD;
import static dev.tvec.mm.ElementType.F64;

import dev.tvec.ir.CombinerCode;
import dev.tvec.ir.Dims;
import dev.tvec.ir.Node;
import dev.tvec.ir.Nodes;
import dev.tvec.ir.Operation;
import dev.tvec.ir.Operation.Edge;
import dev.tvec.ir.Scope;
import dev.tvec.mm.Storage;
import java.util.List;
import java.util.SplittableRandom;

/** Small graphs over F64, and the same in plain Java. */
public final class Sample {
  private Sample() {}

  /** Holds small whole numbers, so that its sums are exact in any order. */
  public static Node input(long... lengths) {
    Dims dims = Dims.of(lengths);
    double[] values =
        new SplittableRandom(dims.length()).ints(dims.length(), -9, 10).asDoubleStream().toArray();
    return Nodes.stored(Storage.ofArray(F64, values), dims, true);
  }

  public static double[] valuesOf(Node input) {
    return (double[]) ((Operation.Stored) input.form().operation()).storage().array();
  }

  public static Node constant(double value) {
    return Nodes.constant(F64, F64.bitsOfReal(value));
  }

  public static Node transposed(Node matrix) {
    return Nodes.view(new Operation.Transpose(List.of(1, 0)), matrix);
  }

  public static Node sum(Node node, Scope scope) {
    Operation.Reduce reduce = new Operation.Reduce(CombinerCode.of(ADD, F64), scope);
    return Nodes.collective(reduce, List.of(node, constant(0))).getFirst();
  }

  public static Node runningSum(Node node, int axis) {
    Operation.Scan scan =
        new Operation.Scan(CombinerCode.of(ADD, F64), new Scope.Axis(axis), false);
    return Nodes.collective(scan, List.of(node, constant(0))).getFirst();
  }

  /** Adds each element's four neighbours to it, {@code rounds} times. */
  public static Node stencil(Node matrix, Edge edge, int rounds) {
    Node field = matrix;
    for (int round = 0; round < rounds; round++) {
      Node before = field;
      for (long step : new long[] {-1, 1}) {
        for (List<Long> offsets : List.of(List.of(step, 0L), List.of(0L, step))) {
          field = Nodes.apply(ADD, field, Nodes.view(new Operation.Shift(edge, offsets), before));
        }
      }
    }
    return field;
  }

  /** What {@link #stencil} computes from an input. */
  public static double[] plainStencil(Node input, Edge edge, int rounds) {
    int rows = (int) input.dims().get(0);
    int columns = (int) input.dims().get(1);
    double[] field = valuesOf(input);
    for (int round = 0; round < rounds; round++) {
      double[] before = field;
      field = before.clone();
      for (int i = 0; i < field.length; i++) {
        for (int step = -1; step <= 1; step += 2) {
          int row = inside(edge, i / columns + step, rows);
          int column = inside(edge, i % columns + step, columns);
          field[i] += row < 0 ? 0 : before[row * columns + i % columns];
          field[i] += column < 0 ? 0 : before[i / columns * columns + column];
        }
      }
    }
    return field;
  }

  /** For a coordinate at most one step outside; negative where a zero is read. */
  private static int inside(Edge edge, int coordinate, int length) {
    return switch (edge) {
      case ZERO -> coordinate < length ? coordinate : -1;
      case CLAMP -> Math.clamp(coordinate, 0, length - 1);
      case WRAP -> Math.floorMod(coordinate, length);
      case MIRROR -> coordinate < length ? Math.abs(coordinate) : length - 2;
    };
  }
}
