package dev.tvec.codegen.vector;

import dev.tvec.codegen.Instructions;
import dev.tvec.codegen.vector.MethodWriter.Local;
import dev.tvec.spi.Instruction;
import dev.tvec.spi.Instruction.Lanes;
import dev.tvec.spi.Instruction.Load;
import dev.tvec.spi.Instruction.Store;
import dev.tvec.spi.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import net.bytebuddy.jar.asm.Opcodes;
import net.bytebuddy.jar.asm.Type;
import org.jspecify.annotations.Nullable;

/** Emits the loops of one {@link Lanes}: whole vectors, and then whatever is left. */
final class LanesEmitter {
  /** Up to this size, the loop itself is much of any body's cost. */
  private static final int GREATEST_COPIED_SIZE = 16;

  /** Two copies of many more loads would be too much for C1, and for the length of a method. */
  private static final int MOST_COPIED_LOADS = 28;

  /** C2 refuses to compile a method with about twice as many, and also its caller. */
  private static final int MOST_PARAMETERS = 30;

  private final ScalarEmitter scalars;
  private final MethodWriter method;
  private final KernelEmitter owner;
  private final Lanes lanes;

  LanesEmitter(ScalarEmitter scalars, Lanes lanes) {
    this.scalars = scalars;
    this.method = scalars.method;
    this.owner = scalars.owner;
    this.lanes = lanes;
  }

  void emit() {
    Long known = owner.constants.get(lanes.count().id());
    Optional<VectorForm> chosen =
        VectorForm.of(owner, lanes.body(), known == null ? Integer.MAX_VALUE : known.intValue());
    if (chosen.isEmpty()) {
      scalarFrom(start());
      return;
    }
    VectorForm form = chosen.get();
    boolean exact = form.reach() == form.lanes();
    if (exact && known != null && known % form.lanes() == 0) {
      int groups = known.intValue() / form.lanes();
      withoutTail(form.interleaved(owner, lanes.count(), Integer.lowestOneBit(groups)), known);
    } else if (exact && lanes.repeatable()) {
      scalars.push(lanes.count());
      method.push(form.lanes());
      method.branch(
          Opcodes.IF_ICMPLT,
          () -> scalarFrom(start()),
          () -> overlapping(form.interleaved(owner, lanes.count(), Integer.MAX_VALUE)));
    } else {
      Local position = wholeGroups(form);
      ifUnfinished(position, () -> scalarFrom(position));
    }
  }

  private Local start() {
    method.push(0);
    return method.keep(Type.INT_TYPE);
  }

  private void withoutTail(VectorForm form, long count) {
    if (count == form.step()) {
      group(form, null);
    } else {
      wholeGroups(form);
    }
  }

  private void group(VectorForm form, @Nullable Local position) {
    new VectorEmitter(scalars, form, position).emitAll(form.body());
  }

  /** Returns the first position that is left. */
  private Local wholeGroups(VectorForm form) {
    Local position = start();
    Local limit = countLess(form.reach() - 1);
    method.loop(position, () -> method.load(limit), form.step(), _ -> group(form, position));
    return position;
  }

  /** The last group ends at the count, and so repeats some positions of the one before it. */
  private void overlapping(VectorForm form) {
    Local last = countLess(form.step());
    if (deservesCopy(form)) {
      Local position = start();
      method.loop(position, () -> method.load(last), form.step(), _ -> group(form, position));
      group(form, last);
      return;
    }
    method.load(last);
    method.push(0);
    method.invokeStatic(Math.class, "max", Type.INT_TYPE, Type.INT_TYPE, Type.INT_TYPE);
    method.store(last);
    Local position = start();
    method.loop(
        position,
        () -> scalars.push(lanes.count()),
        form.step(),
        _ -> {
          method.load(position);
          method.load(last);
          method.invokeStatic(Math.class, "min", Type.INT_TYPE, Type.INT_TYPE, Type.INT_TYPE);
          group(form, method.keep(Type.INT_TYPE));
        });
  }

  /** A second copy for the last group leaves a plain loop, from which C2 hoists range checks. */
  private static boolean deservesCopy(VectorForm form) {
    boolean stencil = form.isStencil() && form.loads() <= MOST_COPIED_LOADS;
    return form.groups() == 1 && (form.size() <= GREATEST_COPIED_SIZE || stencil);
  }

  private Local countLess(int amount) {
    scalars.push(lanes.count());
    method.op(Opcodes.ISUB, amount);
    return method.keep(Type.INT_TYPE);
  }

  private void ifUnfinished(Local position, Runnable rest) {
    method.load(position);
    scalars.push(lanes.count());
    method.unless(Opcodes.IF_ICMPGE, rest);
  }

  /** Runs from {@code position} on, if possible in another method, to keep this one small. */
  private void scalarFrom(Local position) {
    Set<Integer> buffers = new TreeSet<>();
    for (Instruction instruction : Instructions.flatten(lanes.body())) {
      if (instruction instanceof Load load) {
        buffers.add(load.buffer());
      } else if (instruction instanceof Store store) {
        buffers.add(store.buffer());
      }
    }
    List<Value> inputs = new ArrayList<>(Instructions.inputs(lanes.body()));
    inputs.removeIf(input -> owner.constants.containsKey(input.id()));

    if (buffers.size() + inputs.size() > MOST_PARAMETERS) {
      method.loop(
          position,
          () -> scalars.push(lanes.count()),
          1,
          _ -> scalars.emitAt(position, lanes.body()));
      return;
    }

    List<Type> types = new ArrayList<>(List.of(Type.INT_TYPE, Type.INT_TYPE));
    method.loadThis();
    method.load(position);
    scalars.push(lanes.count());
    for (int buffer : buffers) {
      types.add(scalars.bufferType(buffer));
      scalars.pushBuffer(buffer);
    }
    for (Value input : inputs) {
      types.add(ScalarOperations.stackTypeOf(input.type()));
      scalars.push(input);
    }
    Type[] parameters = types.toArray(new Type[0]);
    String name = owner.addMethod("lanes", parameters, copy -> scalarCopy(copy, buffers, inputs));
    method.invoke(Opcodes.INVOKESPECIAL, owner.type, name, Type.VOID_TYPE, parameters);
  }

  private void scalarCopy(MethodWriter copy, Set<Integer> buffers, List<Value> inputs) {
    ScalarEmitter inside = new ScalarEmitter(owner, copy);
    Local position = copy.parameter(0);
    Local count = copy.parameter(1);
    int next = 2;
    for (int buffer : buffers) {
      inside.bindBuffer(buffer, copy.parameter(next++));
    }
    for (Value input : inputs) {
      inside.bind(input, copy.parameter(next++));
    }
    copy.loop(position, () -> copy.load(count), 1, _ -> inside.emitAt(position, lanes.body()));
  }
}
