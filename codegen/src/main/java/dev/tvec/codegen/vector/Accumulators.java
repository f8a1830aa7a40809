package dev.tvec.codegen.vector;

import static java.util.Objects.requireNonNull;

import dev.tvec.codegen.vector.MethodWriter.Local;
import dev.tvec.spi.Instruction;
import dev.tvec.spi.Instruction.Reduce;
import dev.tvec.spi.LaneType;
import dev.tvec.spi.Value;
import dev.tvec.vip.Instructions;
import dev.tvec.vip.Totals;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import net.bytebuddy.jar.asm.Opcodes;
import org.jspecify.annotations.Nullable;

/**
 * The totals of a body's reductions, in vector registers.
 *
 * <p>Where the totals fill several registers, those form a queue: a group adds to the first, which
 * then goes last. So the body needs no unrolling. Combining by halves gives the same result however
 * far the queue has turned.
 */
final class Accumulators {
  private final ScalarEmitter scalars;
  private final MethodWriter method;
  private final VectorApi api;
  private final int lanes;
  private final Map<Reduce, List<Local>> queues = new LinkedHashMap<>();

  /** Emits the start of the totals. */
  Accumulators(ScalarEmitter scalars, VectorForm form) {
    this.scalars = scalars;
    this.method = scalars.method;
    this.lanes = form.lanes();
    this.api = new VectorApi(method, scalars.owner.fields, lanes);
    for (Reduce reduce : Instructions.reductions(form.body())) {
      List<Local> queue = new ArrayList<>();
      while (queue.size() < (Totals.rounds(reduce) ? Reduce.WIDTH / lanes : 1)) {
        pushIdentity(reduce);
        queue.add(keep(reduce));
      }
      queues.put(reduce, queue);
    }
  }

  /** Takes a group's values. {@code repeated} holds how many of them have counted already. */
  void add(Reduce reduce, @Nullable Local repeated) {
    LaneType type = reduce.result().type();
    Local values = keep(reduce);
    if (repeated != null) {
      method.load(repeated);
      method.unless(Opcodes.IFEQ, () -> dropRepeated(reduce, values, repeated));
    }
    List<Local> queue = requireNonNull(queues.get(reduce));
    push(reduce, queue.getFirst());
    api.combine(type, reduce.opcode(), () -> push(reduce, values));
    for (int i = 1; i < queue.size(); i++) {
      method.load(queue.get(i));
      // C2 removes the box at a merge only if an operation made each input.
      api.reinterpret(type, type);
      method.store(queue.get(i - 1));
    }
    method.store(queue.getLast());
  }

  /** Moves the new values to the first lanes, and fills the others with the identity. */
  private void dropRepeated(Reduce reduce, Local values, Local repeated) {
    LaneType type = reduce.result().type();
    method.load(values);
    api.store(type, spill(type, () -> method.push(0)));
    pushIdentity(reduce);
    api.store(type, spill(type, () -> method.push(lanes)));
    api.load(type, spill(type, () -> method.load(repeated)));
    method.store(values);
  }

  private Runnable spill(LaneType type, Runnable index) {
    return () -> {
      scalars.pushSpill(type);
      index.run();
    };
  }

  /** Defines each reduction's result. */
  void finish() {
    queues.forEach(
        (reduce, queue) -> {
          Local total = queue.getFirst();
          for (int half = queue.size() / 2; half > 0; half /= 2) {
            for (int i = half - 1; i >= 0; i--) {
              Local upper = queue.get(i + half);
              total = combine(reduce, queue.get(i), () -> push(reduce, upper));
              queue.set(i, total);
            }
          }
          finishLanes(reduce, total);
        });
  }

  private void finishLanes(Reduce reduce, Local vector) {
    LaneType type = reduce.result().type();
    Local total = vector;
    for (int half = lanes / 2; half > 1; half /= 2) {
      int[] partners = new int[lanes];
      for (int lane = 0; lane < lanes; lane++) {
        partners[lane] = lane ^ half;
      }
      Local before = total;
      total =
          combine(
              reduce,
              before,
              () -> {
                push(reduce, before);
                api.rearrange(type, partners);
              });
    }
    List<Value> pair = new ArrayList<>();
    for (int lane = 0; lane < 2; lane++) {
      push(reduce, total);
      api.lane(type, lane);
      pair.add(scalars.owner.newValue(type, false));
      scalars.defineVariable(pair.getLast());
    }
    scalars.emit(new Instruction.Compute(reduce.result(), reduce.opcode(), pair));
  }

  private Local combine(Reduce reduce, Local left, Runnable right) {
    push(reduce, left);
    api.combine(reduce.result().type(), reduce.opcode(), right);
    return keep(reduce);
  }

  private void pushIdentity(Reduce reduce) {
    LaneType type = reduce.result().type();
    api.broadcast(type, () -> method.push(type, Totals.identity(reduce.opcode(), type)));
  }

  private void push(Reduce reduce, Local vector) {
    method.load(vector);
    api.sharpen(reduce.result().type());
  }

  private Local keep(Reduce reduce) {
    return method.keep(VectorApi.vectorOf(reduce.result().type()));
  }
}
