package dev.tvec.ir;

import static dev.tvec.ir.Dims.UNKNOWN;

import dev.tvec.ir.Operation.Apply;
import dev.tvec.ir.Operation.Broadcast;
import dev.tvec.ir.Operation.Check;
import dev.tvec.ir.Operation.Collective;
import dev.tvec.ir.Operation.Concat;
import dev.tvec.ir.Operation.Constant;
import dev.tvec.ir.Operation.Copy;
import dev.tvec.ir.Operation.Counter;
import dev.tvec.ir.Operation.Distribute;
import dev.tvec.ir.Operation.Failed;
import dev.tvec.ir.Operation.Gather;
import dev.tvec.ir.Operation.Index;
import dev.tvec.ir.Operation.Loop;
import dev.tvec.ir.Operation.MatMul;
import dev.tvec.ir.Operation.Pack;
import dev.tvec.ir.Operation.Pad;
import dev.tvec.ir.Operation.Parameter;
import dev.tvec.ir.Operation.Pending;
import dev.tvec.ir.Operation.Random;
import dev.tvec.ir.Operation.Reduce;
import dev.tvec.ir.Operation.Replace;
import dev.tvec.ir.Operation.Reshape;
import dev.tvec.ir.Operation.Result;
import dev.tvec.ir.Operation.Scan;
import dev.tvec.ir.Operation.Scatter;
import dev.tvec.ir.Operation.SegmentShift;
import dev.tvec.ir.Operation.Shift;
import dev.tvec.ir.Operation.Slice;
import dev.tvec.ir.Operation.Sort;
import dev.tvec.ir.Operation.State;
import dev.tvec.ir.Operation.Stored;
import dev.tvec.ir.Operation.Transpose;
import dev.tvec.ir.Operation.Tuple;
import dev.tvec.ir.Operation.Windows;
import dev.tvec.mm.Storage;
import java.util.Arrays;

/** The shape of each operation's result. A check that needs an unknown length waits for it. */
public final class Shapes {
  private Shapes() {}

  static Dims infer(Operation operation, Node[] operands) {
    // Nearly every node is one of these three, and a short program never links the switch.
    if (operation instanceof Apply apply) {
      Dims dims = operands[0].dims();
      for (int i = 1; i < operands.length; i++) {
        Dims other = operands[i].dims();
        if (other.rank() > 0 && !dims.equals(other)) {
          dims = dims.rank() == 0 ? other : broadcast(apply.operator().label(), dims, other);
        }
      }
      return dims;
    } else if (operation instanceof Constant) {
      return Dims.SCALAR;
    } else if (operation instanceof Stored stored) {
      return stored.dims();
    }
    return inferAny(operation, operands);
  }

  private static Dims inferAny(Operation operation, Node[] operands) {
    Dims first = operands.length == 0 ? Dims.SCALAR : operands[0].dims();
    return switch (operation) {
      case Apply _, Constant _, Stored _ -> infer(operation, operands);
      case Counter _ -> Dims.SCALAR;
      case Copy _, Check _, Shift _, SegmentShift _, State _, Replace _, Sort _, Tuple _ -> first;
      case Index index -> Dims.of(index.length());
      case Random random -> random.dims();
      case Failed failed -> failed.dims();
      case Parameter parameter -> parameter.dims();
      case Reshape reshape -> reshape.dims();
      case Broadcast broadcast -> broadcast.dims();
      case Gather _ -> operands[1].dims();
      case Distribute distribute -> Dims.of(distribute.total());
      case Pack pack -> Dims.of(pack.count());
      case Slice slice -> first.with(slice.axis(), slice.count());
      case Transpose transpose -> transposed(first, transpose);
      case Pad pad -> first.with(pad.axis(), pad.before() + first.get(pad.axis()) + pad.after());
      case Windows windows ->
          first.with(windows.axis(), windows.count()).inserting(first.rank(), windows.width());
      case Concat concat -> {
        Dims dims = first;
        for (int i = 1; i < operands.length; i++) {
          dims = concatenated(dims, operands[i].dims(), concat.axis());
        }
        yield dims;
      }
      case Reduce reduce -> reduced(reduce.scope(), common("reduce", reduce, operands), operands);
      case Scan scan -> common("scan", scan, operands);
      case Scatter _ -> {
        requireEqual("scatter", first, operands[1].dims());
        yield operands[2].dims();
      }
      case Operation.Order order ->
          order.question().answers() > 1
              ? operands[2].dims().inserting(0, order.question().answers())
              : operands[2].dims();
      case MatMul product -> product(product, first, operands[1].dims());
      case Loop _ -> operands[2].dims();
      case Pending pending -> pending.results().getFirst().dims();
      case Result result -> component(operands[0].form(), result.index());
    };
  }

  /** NumPy's rule. An unknown length beside a known one other than 1 must turn out to fit it. */
  public static Dims broadcast(String operator, Dims left, Dims right) {
    long[] lengths = new long[Math.max(left.rank(), right.rank())];
    for (int back = 1; back <= lengths.length; back++) {
      long a = back <= left.rank() ? left.get(left.rank() - back) : 1;
      long b = back <= right.rank() ? right.get(right.rank() - back) : 1;
      if (a != 1 && b != 1 && differ(a, b)) {
        throw mismatch(operator, left, right, "do not broadcast");
      }
      lengths[lengths.length - back] = a == 1 || (a == UNKNOWN && b != 1) ? b : a;
    }
    return Dims.of(lengths);
  }

  /** Refuses two shapes that are known to differ. */
  public static void requireEqual(String operator, Dims left, Dims right) {
    if (differOutside(left, right, -1)) {
      throw mismatch(operator, left, right, "must be equal");
    }
  }

  public static IllegalArgumentException mismatch(
      String operator, Dims left, Dims right, String complaint) {
    return new IllegalArgumentException(
        operator + ": the shapes " + left + " and " + right + " " + complaint);
  }

  private static Dims common(String operator, Collective collective, Node[] operands) {
    Dims dims = operands[0].dims();
    for (int i = 1; i < collective.combiner().width(); i++) {
      requireEqual(operator, dims, operands[i].dims());
    }
    if (collective.scope() instanceof Scope.Keys) {
      requireEqual(operator, dims, operands[operands.length - 1].dims());
    }
    return dims;
  }

  private static Dims reduced(Scope scope, Dims dims, Node[] operands) {
    return switch (scope) {
      case Scope.All _ -> Dims.SCALAR;
      case Scope.Axis axis -> dims.without(axis.axis());
      case Scope.Keys keys -> Dims.of(keys.count());
      case Scope.KeyedRows rows -> dims.with(0, rows.count());
      case Scope.Segments _ -> {
        long offsets = operands[operands.length - 1].dims().length();
        yield Dims.of(offsets == UNKNOWN ? UNKNOWN : offsets - 1);
      }
    };
  }

  private static Dims transposed(Dims dims, Transpose transpose) {
    long[] lengths = new long[dims.rank()];
    for (int axis = 0; axis < lengths.length; axis++) {
      lengths[axis] = dims.get(transpose.axes().get(axis));
    }
    return Dims.of(lengths);
  }

  private static Dims concatenated(Dims left, Dims right, int axis) {
    if (differOutside(left, right, axis)) {
      throw mismatch("concat", left, right, "may differ only along axis " + axis);
    }
    boolean unknown = left.get(axis) == UNKNOWN || right.get(axis) == UNKNOWN;
    return left.with(axis, unknown ? UNKNOWN : left.get(axis) + right.get(axis));
  }

  private static Dims product(MatMul product, Dims left, Dims right) {
    int kept = left.rank() - product.inner();
    int skipped = product.batch() + product.inner();
    long[] lengths = Arrays.copyOf(left.toArray(), kept + right.rank() - skipped);
    System.arraycopy(right.toArray(), skipped, lengths, kept, right.rank() - skipped);
    return Dims.of(lengths);
  }

  private static Dims component(Form tuple, int index) {
    if (tuple.operation() instanceof Pending pending) {
      return pending.results().get(index).dims();
    }
    return tuple.operation() instanceof Tuple ? tuple.operand(index).dims() : tuple.dims();
  }

  private static boolean differOutside(Dims left, Dims right, int free) {
    boolean differ = left.rank() != right.rank();
    for (int axis = 0; !differ && axis < left.rank(); axis++) {
      differ = axis != free && differ(left.get(axis), right.get(axis));
    }
    return differ;
  }

  private static boolean differ(long a, long b) {
    return a != b && a != UNKNOWN && b != UNKNOWN;
  }

  /** Refuses a destination of another length. */
  public static void requireFills(Dims dims, Storage into) {
    if (into.length() != dims.length()) {
      throw new IllegalArgumentException(
          "copyOut: the shape "
              + dims
              + " has "
              + dims.length()
              + " elements, but the destination is "
              + into);
    }
  }
}
