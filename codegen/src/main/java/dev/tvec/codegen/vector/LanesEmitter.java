package dev.tvec.codegen.vector;

import dev.tvec.codegen.Spills;
import dev.tvec.codegen.vector.MethodWriter.Local;
import dev.tvec.spi.Instruction;
import dev.tvec.spi.Instruction.Check;
import dev.tvec.spi.Instruction.Gather;
import dev.tvec.spi.Instruction.Lanes;
import dev.tvec.spi.Instruction.Load;
import dev.tvec.spi.Instruction.Reduce;
import dev.tvec.spi.Instruction.Store;
import dev.tvec.spi.LaneType;
import dev.tvec.spi.Opcode;
import dev.tvec.spi.Value;
import dev.tvec.vip.Instructions;
import dev.tvec.vip.Totals;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Function;
import net.bytebuddy.jar.asm.Opcodes;
import net.bytebuddy.jar.asm.Type;
import org.jspecify.annotations.Nullable;

/** Emits the loops of one {@link Lanes}: whole vectors, and then whatever is left. */
final class LanesEmitter {
  /** What is known of a count: whether it is too small for vectors. */
  enum Rows {
    ANY,
    SHORT,
    LONG
  }

  /** The most instructions around the lanes that are worth writing twice. */
  private static final int GREATEST_COPIED_ROW = 64;

  /** Up to this size, the loop itself is much of any body's cost. */
  private static final int GREATEST_COPIED_SIZE = 16;

  /** From this many loads on, their range checks are much of a body's cost. */
  private static final int FEWEST_HOISTED_LOADS = 6;

  /** C2 refuses to compile a method with about twice as many, and also its caller. */
  private static final int MOST_PARAMETERS = 30;

  private final ScalarEmitter scalars;
  private final MethodWriter method;
  private final KernelEmitter owner;
  private final Lanes lanes;
  private final List<Reduce> reductions;

  /** Where each way through the lanes leaves the results of the reductions. */
  private final List<Local> results = new ArrayList<>();

  LanesEmitter(ScalarEmitter scalars, Lanes lanes) {
    this.scalars = scalars;
    this.method = scalars.method;
    this.owner = scalars.owner;
    this.lanes = lanes;
    this.reductions = Instructions.reductions(lanes.body());
  }

  void emit() {
    for (Reduce reduce : reductions) {
      method.push(reduce.result().type(), 0);
      results.add(method.keep(ScalarOperations.typeOf(reduce.result().type())));
    }
    emitLoops();
    for (int i = 0; i < results.size(); i++) {
      scalars.bind(reductions.get(i).result(), results.get(i));
    }
  }

  /** Few positions combine in sequence, which only rounding shows. */
  private static int fewestOf(Lanes lanes) {
    return Instructions.reductions(lanes.body()).stream().anyMatch(Totals::rounds)
        ? Reduce.WIDTH
        : 0;
  }

  /**
   * Emits a loop over rows. If all have one length, it tests that once, outside. A call of the
   * scalar copy inside the loop would make C2 broadcast each invariant again at every use.
   */
  static void rows(ScalarEmitter scalars, Instruction.Repeat loop) {
    List<Instruction> all = Instructions.flatten(loop.body());
    List<Lanes> inside =
        all.stream().filter(Lanes.class::isInstance).map(Lanes.class::cast).toList();
    KernelEmitter owner = scalars.owner;
    Lanes lanes =
        inside.size() == 1 && owner.roomy && scalars.rows == Rows.ANY && loop.carried().isEmpty()
            ? inside.getFirst()
            : null;
    Optional<VectorForm> form =
        lanes != null
                && lanes.repeatable()
                && all.size() - Instructions.flatten(lanes.body()).size() <= GREATEST_COPIED_ROW
                && !owner.constants.containsKey(lanes.count().id())
                && Instructions.inputs(List.of(loop)).contains(lanes.count())
            ? VectorForm.of(owner, lanes.body(), Integer.MAX_VALUE)
            : Optional.empty();
    if (lanes == null || form.isEmpty()) {
      scalars.repeat(loop);
      return;
    }
    Function<Rows, Runnable> as =
        rows ->
            () -> {
              scalars.rows = rows;
              scalars.repeat(loop);
              scalars.rows = Rows.ANY;
            };
    scalars.push(lanes.count());
    scalars.method.push(Math.max(form.get().lanes(), fewestOf(lanes)));
    scalars.method.branch(Opcodes.IF_ICMPLT, as.apply(Rows.SHORT), as.apply(Rows.LONG));
  }

  private void emitLoops() {
    Long known = owner.constants.get(lanes.count().id());
    Optional<VectorForm> chosen =
        VectorForm.of(owner, lanes.body(), known == null ? Integer.MAX_VALUE : known.intValue());
    int fewest = fewestOf(lanes);
    if (chosen.isEmpty() && reductions.isEmpty() && owner.roomy) {
      // This is the hot loop, and only this method is hurried to C2.
      scalarLoop(scalars, start(), () -> scalars.push(lanes.count()));
      return;
    }
    if (chosen.isEmpty() || (known != null && known < fewest) || scalars.rows == Rows.SHORT) {
      allScalar();
      return;
    }
    VectorForm form = chosen.get();
    boolean exact = form.reach() == form.lanes();
    if (exact && known != null && known % form.lanes() == 0) {
      int groups = known.intValue() / form.lanes();
      VectorForm grouped = form.interleaved(owner, lanes.count(), Integer.lowestOneBit(groups));
      inVectors(grouped, totals -> withoutTail(grouped, totals, known));
    } else if (exact && lanes.repeatable()) {
      VectorForm grouped = form.interleaved(owner, lanes.count(), Integer.MAX_VALUE);
      Runnable vectors = () -> inVectors(grouped, totals -> overlapping(grouped, totals));
      if (known != null || scalars.rows == Rows.LONG) {
        vectors.run();
        return;
      }
      scalars.push(lanes.count());
      method.push(Math.max(form.lanes(), fewest));
      method.branch(Opcodes.IF_ICMPLT, this::allScalar, vectors);
    } else if (reductions.isEmpty()) {
      Local position = wholeGroups(form, new Accumulators(scalars, form));
      ifUnfinished(position, () -> scalarFrom(position));
    } else {
      allScalar();
    }
  }

  private void inVectors(VectorForm form, Consumer<Accumulators> loops) {
    Accumulators totals = new Accumulators(scalars, form);
    loops.accept(totals);
    totals.finish();
    scalars.emitAll(form.after());
    for (int i = 0; i < results.size(); i++) {
      scalars.push(reductions.get(i).result());
      method.store(results.get(i));
    }
  }

  private void allScalar() {
    scalarFrom(start());
    for (int i = 0; i < results.size(); i++) {
      LaneType type = reductions.get(i).result().type();
      scalars.pushSpill(type);
      method.op(ScalarOperations.typeOf(type).getOpcode(Opcodes.IALOAD), Spills.totalsOf(i));
      method.store(results.get(i));
    }
  }

  private Local start() {
    method.push(0);
    return method.keep(Type.INT_TYPE);
  }

  private void withoutTail(VectorForm form, Accumulators totals, long count) {
    if (count == form.step()) {
      group(form, totals, null, null);
    } else {
      wholeGroups(form, totals);
    }
  }

  private void group(
      VectorForm form, Accumulators totals, @Nullable Local position, @Nullable Local repeated) {
    new VectorEmitter(scalars, form, totals, position, repeated).emitBody();
  }

  /** Returns the first position that is left. */
  private Local wholeGroups(VectorForm form, Accumulators totals) {
    Local position = start();
    Local limit = countLess(form.reach() - 1);
    method.loop(
        position, () -> method.load(limit), form.step(), _ -> group(form, totals, position, null));
    return position;
  }

  /** The last group ends at the count, and so repeats some positions of the one before it. */
  private void overlapping(VectorForm form, Accumulators totals) {
    Local last = countLess(form.step());
    if (deservesCopy(form)) {
      Local position = wholeGroups(form, totals);
      ifUnfinished(position, () -> group(form, totals, last, difference(position, last)));
      return;
    }
    if (form.groups() == 1 && form.loads() >= FEWEST_HOISTED_LOADS && reductions.isEmpty()) {
      twice(form, totals, last);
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
          Local first = method.keep(Type.INT_TYPE);
          group(form, totals, first, difference(position, first));
        });
  }

  /**
   * Enters one plain loop a second time for the last group, so C2 still hoists its range checks.
   */
  private void twice(VectorForm form, Accumulators totals, Local last) {
    Local limit = countLess(form.step() - 1);
    scalars.push(lanes.count());
    method.op(Opcodes.IAND, form.step() - 1);
    method.invokeStatic(Integer.class, "signum", Type.INT_TYPE, Type.INT_TYPE);
    method.op(Opcodes.IADD, 1);
    Local passes = method.keep(Type.INT_TYPE);
    Local pass = start();
    method.loop(
        pass,
        () -> method.load(passes),
        1,
        _ -> {
          method.load(pass);
          method.load(last);
          method.op(Opcodes.IMUL);
          Local position = method.keep(Type.INT_TYPE);
          method.loop(
              position,
              () -> method.load(limit),
              form.step(),
              _ -> group(form, totals, position, null));
        });
  }

  private Local difference(Local left, Local right) {
    method.load(left);
    method.load(right);
    method.op(Opcodes.ISUB);
    return method.keep(Type.INT_TYPE);
  }

  /** A second copy for the last group leaves a plain loop, from which C2 hoists range checks. */
  private boolean deservesCopy(VectorForm form) {
    return owner.roomy && form.groups() == 1 && form.size() <= GREATEST_COPIED_SIZE;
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
      } else if (instruction instanceof Gather gather) {
        buffers.add(gather.buffer());
      } else if (instruction instanceof Check check) {
        buffers.add(check.report());
      }
    }
    List<Value> inputs = new ArrayList<>();
    for (Value input : Instructions.inputs(lanes.body())) {
      Value base = owner.baseOf(input);
      if (!owner.constants.containsKey(base.id()) && !inputs.contains(base)) {
        inputs.add(base);
      }
    }
    // The other method reads the kernel's arguments for itself.
    List<Instruction> arguments = new ArrayList<>();
    for (Instruction instruction : owner.kernel.body()) {
      if (instruction instanceof Instruction.Argument argument
          && inputs.remove(argument.result())) {
        arguments.add(argument);
      }
    }
    if (buffers.size() + inputs.size() > MOST_PARAMETERS) {
      scalarLoop(scalars, position, () -> scalars.push(lanes.count()));
      return;
    }
    List<Type> types =
        new ArrayList<>(List.of(Type.INT_TYPE, Type.getType(long[].class), Type.INT_TYPE));
    method.loadThis();
    method.load(position);
    method.load(method.parameter(KernelEmitter.SCALARS));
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
    String name =
        owner.addMethod("lanes", parameters, copy -> scalarCopy(copy, buffers, inputs, arguments));
    method.invoke(Opcodes.INVOKESPECIAL, owner.type, name, Type.VOID_TYPE, parameters);
  }

  private void scalarCopy(
      MethodWriter copy, Set<Integer> buffers, List<Value> inputs, List<Instruction> arguments) {
    ScalarEmitter inside = new ScalarEmitter(owner, copy);
    Local position = copy.parameter(0);
    Local count = copy.parameter(2);
    int next = 3;
    for (int buffer : buffers) {
      inside.bindBuffer(buffer, copy.parameter(next++));
    }
    for (Value input : inputs) {
      inside.bind(input, copy.parameter(next++));
    }
    inside.emitAll(arguments);
    inside.fetchSpills(List.copyOf(reductions));
    scalarLoop(inside, position, () -> copy.load(count));
  }

  /** Leaves each reduction's result in the first of its spilled totals. */
  private void scalarLoop(ScalarEmitter emitter, Local position, Runnable count) {
    MethodWriter code = emitter.method;
    if (!reductions.isEmpty()) {
      count.run();
      code.invokeStatic(Totals.class, "mask", Type.INT_TYPE, Type.INT_TYPE);
      emitter.totalsMask = code.keep(Type.INT_TYPE);
    }
    for (int i = 0; i < reductions.size(); i++) {
      LaneType type = reductions.get(i).result().type();
      emitter.pushSpill(type);
      code.push(Spills.totalsOf(i));
      code.push(Spills.totalsOf(i + 1));
      code.push(type, Totals.identity(reductions.get(i).opcode(), type));
      code.invokeStatic(
          Arrays.class,
          "fill",
          Type.VOID_TYPE,
          ScalarOperations.arrayOf(type),
          Type.INT_TYPE,
          Type.INT_TYPE,
          ScalarOperations.typeOf(type));
    }
    code.loop(position, count, 1, _ -> emitter.emitAt(position, lanes.body()));
    for (int i = 0; i < reductions.size(); i++) {
      Type opcode = Type.getType(Opcode.class);
      code.field(Opcodes.GETSTATIC, opcode, reductions.get(i).opcode().name(), opcode);
      emitter.pushSpill(reductions.get(i).result().type());
      code.push(Spills.totalsOf(i));
      code.invokeStatic(
          Totals.class,
          "finish",
          Type.VOID_TYPE,
          opcode,
          Type.getType(Object.class),
          Type.INT_TYPE);
    }
  }
}
