package dev.tvec.llo.schedule;

import static java.util.Objects.requireNonNull;

import dev.tvec.hlo.Path;
import dev.tvec.hlo.Stage.Output;
import dev.tvec.ir.Dims;
import dev.tvec.ir.Form;
import dev.tvec.ir.Operation;
import dev.tvec.ir.Operation.Broadcast;
import dev.tvec.ir.Operation.Concat;
import dev.tvec.ir.Operation.Edge;
import dev.tvec.ir.Operation.Pad;
import dev.tvec.ir.Operation.Replace;
import dev.tvec.ir.Operation.Reshape;
import dev.tvec.ir.Operation.Shift;
import dev.tvec.ir.Operation.Slice;
import dev.tvec.ir.Operation.Transpose;
import dev.tvec.ir.Operation.View;
import dev.tvec.ir.Operation.Windows;
import dev.tvec.ir.Term;
import dev.tvec.ir.Walk;
import dev.tvec.llo.address.Access;
import dev.tvec.llo.address.Polyline;
import dev.tvec.llo.body.Stream;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/** Follows a path with the lengths of one run, to the address that it ends at. */
final class Coordinates {
  private static final int NONE = -1;

  /** One coordinate of the current term, as a function of one axis of the stage or of none. */
  private record Coordinate(int axis, Polyline line) {
    static final Coordinate ZERO = new Coordinate(NONE, Polyline.ZERO);

    Coordinate then(Polyline outer) {
      return new Coordinate(axis, line.then(outer));
    }
  }

  private final Dims domain;
  private Dims dims;
  private Coordinate[] coordinates;

  /** Replaces the coordinates once a reshape has mixed them. */
  private @Nullable Access flat;

  private Coordinates(Dims domain, boolean uniform) {
    this.domain = domain;
    this.dims = domain;
    this.coordinates = zeros(domain);
    for (int axis = 0; axis < domain.rank() && !uniform; axis++) {
      coordinates[axis] = new Coordinate(axis, Polyline.affine(domain.get(axis), 0, 1));
    }
  }

  static Access of(Stream stream, Dims domain, Walk walk) {
    Deque<Path> steps = new ArrayDeque<>();
    Path root = stream.path();
    for (Path parent = root.parent(); parent != null; parent = root.parent()) {
      steps.push(root);
      root = parent;
    }
    Coordinates position = new Coordinates(domain, root.isUniform());
    while (!steps.isEmpty()) {
      Path step = steps.pop();
      Term view = step.view();
      Dims operand = walk.form(step.target().slot()).dims();
      if (view == null) {
        position.broadcastFrom(operand);
        continue;
      }
      Form form = walk.form(view.slot());
      if (form.dims().length() == 1) {
        position.moveTo(form.dims(), zeros(form.dims()));
      }
      if (steps.isEmpty() && stream.role() == Stream.Role.INSIDE) {
        return position.outside(form.operation(), operand);
      }
      position.enter((View) form.operation(), operand);
    }
    for (Output place = stream.output();
        place != null && place.part() != Output.WHOLE;
        place = place.within()) {
      position.placeIn(walk.form(place.whole().slot()), place.part());
    }
    return position.address();
  }

  private void enter(View view, Dims operand) {
    Coordinate[] next = coordinates.clone();
    switch (view) {
      case Reshape _ -> {
        next = zeros(operand);
        if (flat != null || !dims.equalsIgnoringUnits(operand)) {
          flat = address();
        }
        for (int from = 0, to = 0; flat == null && to < operand.rank(); to++) {
          while (operand.get(to) != 1 && dims.get(from) == 1) {
            from++;
          }
          next[to] = operand.get(to) == 1 ? Coordinate.ZERO : coordinates[from++];
        }
      }
      case Broadcast _ -> throw new AssertionError("a path spells a broadcast without its view");
      case Transpose transpose -> {
        for (int axis = 0; axis < next.length; axis++) {
          next[transpose.axes().get(axis)] = coordinates[axis];
        }
      }
      case Slice slice -> {
        int axis = slice.axis();
        if (flat != null) {
          flat = new Access(flat.base() + slice.from() * operand.stride(axis), flat.axes());
        } else {
          next[axis] = next[axis].then(Polyline.affine(slice.count(), slice.from(), slice.step()));
        }
      }
      case Shift _, Pad _ -> {
        Edge edge = view instanceof Pad pad ? pad.edge() : ((Shift) view).edge();
        for (int axis = 0; axis < next.length; axis++) {
          next[axis] =
              next[axis].then(
                  Polyline.shift(edge, operand.get(axis), offsetOf(view, axis), dims.get(axis)));
        }
      }
      case Windows windows -> {
        Coordinate[] scaled = new Coordinate[dims.rank()];
        for (int axis = 0; axis < scaled.length; axis++) {
          long stride =
              operand.stride(axis < operand.rank() ? axis : windows.axis())
                  * (axis == windows.axis() ? windows.step() : 1);
          scaled[axis] = new Coordinate(next[axis].axis(), next[axis].line().times(stride));
        }
        flat = sum(scaled);
        next = zeros(operand);
      }
    }
    moveTo(operand, next);
  }

  private void broadcastFrom(Dims operand) {
    Coordinate[] next = zeros(operand);
    for (int axis = 0; axis < next.length; axis++) {
      if (operand.get(axis) != 1) {
        next[axis] = coordinates[axis + dims.rank() - operand.rank()];
      }
    }
    moveTo(operand, next);
  }

  private void placeIn(Form whole, int part) {
    if (whole.operation() instanceof Concat concat) {
      long count = dims.get(concat.axis());
      long from = 0;
      for (int i = 0; i < part; i++) {
        from += whole.operand(i).dims().get(concat.axis());
      }
      enter(new Slice(concat.axis(), from, count, 1), whole.dims());
    } else if (part == 1) {
      enter(((Replace) whole.operation()).slice(), whole.dims());
    }
  }

  private void moveTo(Dims operand, Coordinate[] next) {
    dims = operand;
    coordinates = next;
  }

  private static long offsetOf(Operation shift, int axis) {
    return shift instanceof Pad pad
        ? (axis == pad.axis() ? -pad.before() : 0)
        : ((Shift) shift).offsets().get(axis);
  }

  private Access outside(Operation shift, Dims operand) {
    Coordinate[] flags = new Coordinate[dims.rank()];
    for (int axis = 0; axis < flags.length; axis++) {
      flags[axis] =
          coordinates[axis].then(
              Polyline.outside(operand.get(axis), offsetOf(shift, axis), dims.get(axis)));
    }
    return sum(flags);
  }

  private Access address() {
    if (flat != null) {
      return requireNonNull(flat);
    }
    Coordinate[] scaled = new Coordinate[dims.rank()];
    for (int axis = 0; axis < scaled.length; axis++) {
      Coordinate each = coordinates[axis];
      scaled[axis] = new Coordinate(each.axis(), each.line().times(dims.stride(axis)));
    }
    return sum(scaled);
  }

  /** No two coordinates follow the same axis. */
  private Access sum(Coordinate[] terms) {
    long base = 0;
    Polyline[] axes = new Polyline[domain.rank()];
    for (Coordinate term : terms) {
      if (term.axis() == NONE) {
        base += term.line().offset(0);
      } else {
        axes[term.axis()] = term.line();
      }
    }
    for (int axis = 0; axis < axes.length; axis++) {
      axes[axis] = axes[axis] == null ? Polyline.affine(domain.get(axis), 0, 0) : axes[axis];
    }
    return new Access(base, axes);
  }

  private static Coordinate[] zeros(Dims dims) {
    Coordinate[] zeros = new Coordinate[dims.rank()];
    Arrays.fill(zeros, Coordinate.ZERO);
    return zeros;
  }
}
