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
import net.bytebuddy.jar.asm.Label;
import net.bytebuddy.jar.asm.Opcodes;
import net.bytebuddy.jar.asm.Type;
import org.jspecify.annotations.Nullable;

/** Emits the loops of one {@link Lanes}: whole vectors, and then whatever is left. */
final class LanesEmitter {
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
    Long count = owner.constants.get(lanes.count().id());
    Optional<VectorForm> chosen =
        VectorForm.of(owner, lanes.body(), count == null ? Integer.MAX_VALUE : count.intValue());
    if (chosen.isEmpty()) {
      scalarFrom(() -> method.push(0));
      return;
    }
    VectorForm form = chosen.get();
    boolean exact = form.reach() == form.lanes();
    if (exact && count != null && count == form.lanes()) {
      group(form, null);
      return;
    }
    method.push(0);
    Local position = method.keep(Type.INT_TYPE);
    if (exact && count != null && count % form.lanes() == 0) {
      wholeGroups(form, position);
    } else if (exact && lanes.repeatable()) {
      scalars.push(lanes.count());
      method.push(form.lanes());
      method.branch(
          Opcodes.IF_ICMPLT,
          () -> scalarFrom(() -> method.push(0)),
          () -> overlappingGroups(form, position));
    } else {
      wholeGroups(form, position);
      ifUnfinished(position, () -> scalarFrom(() -> method.load(position)));
    }
  }

  private void group(VectorForm form, @Nullable Local position) {
    new VectorEmitter(scalars, form, position).emitAll(form.body());
  }

  private void wholeGroups(VectorForm form, Local position) {
    scalars.push(lanes.count());
    method.op(Opcodes.ISUB, form.reach() - 1);
    Local limit = method.keep(Type.INT_TYPE);
    method.loop(position, () -> method.load(limit), form.lanes(), _ -> group(form, position));
  }

  /** The last group ends at the count, and so repeats some positions of the one before it. */
  private void overlappingGroups(VectorForm form, Local position) {
    Label again = new Label();
    method.mark(again);
    wholeGroups(form, position);
    ifUnfinished(
        position,
        () -> {
          scalars.push(lanes.count());
          method.op(Opcodes.ISUB, form.lanes());
          method.store(position);
          method.jump(Opcodes.GOTO, again);
        });
  }

  private void ifUnfinished(Local position, Runnable rest) {
    method.load(position);
    scalars.push(lanes.count());
    method.unless(Opcodes.IF_ICMPGE, rest);
  }

  /** Runs the positions from {@code start} on in a method of their own, to keep this one small. */
  private void scalarFrom(Runnable start) {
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

    List<Type> types = new ArrayList<>(List.of(Type.INT_TYPE, Type.INT_TYPE));
    method.loadThis();
    start.run();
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
