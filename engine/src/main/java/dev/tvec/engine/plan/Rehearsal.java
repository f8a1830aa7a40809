package dev.tvec.engine.plan;

import dev.tvec.ir.Form;
import dev.tvec.ir.Operation;
import dev.tvec.ir.Walk;
import dev.tvec.mm.ElementType;
import dev.tvec.spi.Code;
import dev.tvec.spi.Kernel;
import dev.tvec.spi.LaneType;
import dev.tvec.spi.Value;
import dev.tvec.vip.KernelBuilder;
import dev.tvec.vip.interpreter.InterpreterBackend;
import dev.tvec.vip.math.Expansions;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Interprets a graph's operators on blank data. A JVM's first plan takes long to make, for all the
 * classes that it loads. Meanwhile another processor can have HotSpot compile the loops that the
 * plan will need.
 */
final class Rehearsal implements Runnable {
  /** Fewer elements are done before HotSpot would be. */
  private static final long FEWEST_ELEMENTS = 1 << 17;

  private static final int MOST_OPERATORS = 32;
  private static final AtomicBoolean HELD = new AtomicBoolean();

  private final Walk walk;

  Rehearsal(Walk walk) {
    this.walk = walk;
  }

  /** True once in a JVM at most. */
  static boolean isDue(Walk walk) {
    for (int slot = 0; slot < walk.size() && !HELD.get(); slot++) {
      if (walk.form(slot).operation() instanceof Operation.Apply
          && walk.form(slot).dims().length() >= FEWEST_ELEMENTS) {
        return !HELD.getAndSet(true);
      }
    }
    return false;
  }

  @Override
  public void run() {
    KernelBuilder builder = new KernelBuilder();
    Object[] buffers = new Object[LaneType.values().length];
    for (LaneType type : LaneType.values()) {
      buffers[builder.buffer(type)] = Array.newInstance(type.primitive(), Kernel.SAMPLE_LENGTH);
    }
    builder.lanes(builder.integer(Kernel.SAMPLE_LENGTH), false, () -> writeOperators(builder));
    Code code = InterpreterBackend.interpret(builder.build("rehearsal"));
    while (InterpreterBackend.isCold()) {
      code.run(buffers, new long[0]);
    }
  }

  private void writeOperators(KernelBuilder builder) {
    Set<List<Object>> seen = new HashSet<>();
    for (int slot = 0; slot < walk.size() && seen.size() < MOST_OPERATORS; slot++) {
      Form form = walk.form(slot);
      ElementType type = walk.node(slot).type();
      if (form.operation() instanceof Operation.Apply apply
          && form.dims().rank() > 0
          && seen.add(
              List.of(apply.operator(), type, form.operand(form.arity() - 1).dims().rank() == 0))) {
        List<Value> operands = new ArrayList<>();
        for (int i = 0; i < form.arity(); i++) {
          LaneType lanes = KernelBuilder.laneType(form.operand(i).type());
          operands.add(
              form.operand(i).dims().rank() == 0
                  ? builder.constant(lanes, 0)
                  : builder.load(lanes.ordinal(), builder.integer(0)));
        }
        Expansions.emit(
            builder, apply.operator(), apply.accuracy(), KernelBuilder.laneType(type), operands);
      }
    }
  }
}
