package dev.tvec.codegen.vector;

import static dev.tvec.codegen.vector.VectorApi.MASK;
import static dev.tvec.codegen.vector.VectorApi.VECTOR;

import dev.tvec.codegen.vector.MethodWriter.Local;
import dev.tvec.codegen.vector.VectorApi.Kind;
import dev.tvec.spi.Instruction;
import dev.tvec.spi.Instruction.Check;
import dev.tvec.spi.Instruction.Compute;
import dev.tvec.spi.Instruction.Gather;
import dev.tvec.spi.Instruction.Load;
import dev.tvec.spi.Instruction.Patch;
import dev.tvec.spi.Instruction.Position;
import dev.tvec.spi.Instruction.Reduce;
import dev.tvec.spi.Instruction.Repeat;
import dev.tvec.spi.Instruction.Store;
import dev.tvec.spi.LaneType;
import dev.tvec.spi.Opcode;
import dev.tvec.spi.Value;
import dev.tvec.vip.Faults;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import net.bytebuddy.jar.asm.Opcodes;
import net.bytebuddy.jar.asm.Type;
import org.jspecify.annotations.Nullable;

/**
 * Emits one group of positions, with a vector or a mask for each varying value.
 *
 * <p>A uniform value is broadcast in the block that uses it. C2 hoists the broadcast itself,
 * whereas a vector that entered a loop in a local would burden every safepoint there.
 */
final class VectorEmitter extends BlockEmitter {
  private final ScalarEmitter scalars;
  private final VectorForm form;
  private final VectorApi api;
  private final VectorLocals locals;
  private final @Nullable Local position;
  private final Accumulators accumulators;
  private final @Nullable Local repeated;
  private final Map<Integer, Local> vectors = new HashMap<>();

  /** A mask stays in the species that made it until a use needs another. */
  private final Map<Integer, LaneType> maskTypes = new HashMap<>();

  /** Broadcasts and cast masks of the current block. Repeating them can exhaust C1's registers. */
  private final Map<Value, Local> derived = new HashMap<>();

  /** For each type, the latest vector of the current block. */
  private final Map<LaneType, Local> latest = new EnumMap<>(LaneType.class);

  /** The values that have arrived on several paths. */
  private final Set<Integer> merged = new HashSet<>();

  /**
   * Either local may be null, for 0.
   *
   * @param position holds the group's first position
   * @param repeated holds how many of the group's first positions have run before
   */
  VectorEmitter(
      ScalarEmitter scalars,
      VectorForm form,
      Accumulators accumulators,
      @Nullable Local position,
      @Nullable Local repeated) {
    super(scalars.method);
    this.scalars = scalars;
    this.form = form;
    this.position = position;
    this.accumulators = accumulators;
    this.repeated = repeated;
    this.api = new VectorApi(method, scalars.owner.fields, form.lanes());
    this.locals = new VectorLocals(method, form.body());
  }

  void emitBody() {
    for (int place = 0; place < form.body().size(); place++) {
      emit(form.body().get(place));
      locals.pass(place);
    }
  }

  @Override
  void emit(Instruction instruction) {
    if (instruction instanceof Compute compute && compute.result().varying()) {
      compute(compute);
      defineVariable(compute.result());
    } else if (instruction instanceof Load load && load.result().varying()) {
      load(load);
    } else if (instruction instanceof Patch patch && patch.result().varying()) {
      patch(patch);
    } else if (instruction instanceof Store store) {
      store(store);
    } else if (instruction instanceof Reduce reduce) {
      pushToMerge(reduce.value());
      accumulators.add(reduce, repeated);
    } else if (instruction instanceof Position(Value result)) {
      api.laneNumbers();
      if (position != null) {
        api.combine(
            LaneType.I32,
            Opcode.ADD,
            () -> api.broadcast(LaneType.I32, () -> method.load(position)));
      }
      defineVariable(result);
    } else if (instruction instanceof Gather gather) {
      push(gather.index());
      new GatherEmitter(scalars, api, form).emit(gather);
      defineVariable(gather.result());
    } else if (instruction instanceof Check check) {
      check(check);
    } else if (instruction instanceof Repeat repeat) {
      repeat(repeat);
      forgetBlock();
    } else {
      scalars.emit(instruction);
    }
  }

  @Override
  void pushFor(Value variable, Value value) {
    if (!variable.varying()) {
      scalars.push(value);
    } else {
      pushToMerge(value);
    }
  }

  /** C2 removes the box at a merge only if an operation made each input, so one is added. */
  private void pushToMerge(Value value) {
    boolean again = merged.contains(value.id());
    if (value.type() == LaneType.BOOL) {
      pushMask(value, form.maskType());
      if (again) {
        api.castMask(form.maskType());
      }
    } else {
      push(value);
      if (again) {
        api.reinterpret(value.type(), value.type());
      }
    }
  }

  @Override
  Local defineVariable(Value variable) {
    if (!variable.varying()) {
      return scalars.defineVariable(variable);
    }
    Local local = locals.keep(variable, null);
    vectors.put(variable.id(), local);
    latest.put(variable.type(), local);
    return local;
  }

  @Override
  void pushAny(Value condition) {
    if (condition.type() == LaneType.I64) {
      pushLaneBits(condition);
      method.op(Opcodes.L2I);
    } else if (condition.varying()) {
      push(condition);
      api.callMask("anyTrue", Type.BOOLEAN_TYPE);
    } else {
      scalars.push(condition);
    }
  }

  @Override
  void merged(Value variable) {
    forgetBlock();
    if (!variable.varying()) {
      return;
    }
    merged.add(variable.id());
    push(variable);
    if (variable.type() == LaneType.BOOL) {
      api.sharpenMask(form.maskType());
    } else {
      api.sharpen(variable.type());
    }
    method.store(Objects.requireNonNull(vectors.get(variable.id())));
  }

  private void push(Value value) {
    if (value.varying()) {
      method.load(Objects.requireNonNull(vectors.get(value.id())));
    } else {
      pushOnce(value, value.type(), () -> broadcast(value));
    }
  }

  /**
   * Asks another vector if there is one, since C1 leaves that call alone. It inlines the static
   * method, and gives up on a kernel with some fifty of those.
   */
  private void broadcast(Value uniform) {
    LaneType type = uniform.type();
    Local model = latest.get(type);
    if (model == null) {
      api.broadcast(type, () -> scalars.push(uniform));
    } else {
      method.load(model);
      scalars.push(uniform);
      api.call(type, "broadcast", ScalarOperations.typeOf(type));
    }
  }

  private void forgetBlock() {
    derived.clear();
    latest.clear();
  }

  private void pushOnce(Value value, LaneType type, Runnable derive) {
    Value key = new Value(value.id(), type, true);
    Local local = derived.get(key);
    if (local == null) {
      derive.run();
      local = locals.keep(value, latest.get(value.type()));
      derived.put(key, local);
    }
    method.load(local);
  }

  private void pushAs(Value value, LaneType type) {
    push(value);
    api.convert(value.type(), type);
  }

  private LaneType maskTypeOf(Value mask) {
    return maskTypes.getOrDefault(mask.id(), form.maskType());
  }

  private void pushMask(Value mask, LaneType type) {
    if (mask.varying() && maskTypeOf(mask) == type) {
      push(mask);
    } else {
      pushOnce(mask, type, () -> deriveMask(mask, type));
    }
  }

  private void deriveMask(Value mask, LaneType type) {
    if (mask.varying()) {
      push(mask);
      api.castMask(type);
      return;
    }
    api.broadcast(
        type,
        () -> {
          scalars.push(mask);
          scalars.operations.convert(LaneType.BOOL, type);
        });
    api.pushOperator("NE", Kind.COMPARISON);
    api.broadcast(type, () -> method.push(type, 0));
    api.compare(type);
  }

  /** A partial vector's mask would have too many lanes, so it meets masks in a wider type. */
  private LaneType maskable(LaneType type) {
    return api.isPartial(type)
        ? form.maskType() == LaneType.I16 ? LaneType.I16 : LaneType.I32
        : type;
  }

  private void load(Load load) {
    Runnable element = () -> scalars.pushElement(load.buffer(), load.offset(), position);
    if (load.result().type() == LaneType.BOOL) {
      api.loadMask(form.maskType(), element);
    } else {
      api.load(load.result().type(), element);
    }
    defineVariable(load.result());
  }

  private void store(Store store) {
    push(store.value());
    if (!api.isPartial(store.value().type())) {
      api.store(
          scalars.owner.kernel.buffers().get(store.buffer()),
          () -> scalars.pushElement(store.buffer(), store.offset(), position));
      return;
    }
    // Only four bytes can be partial. C2 merges their stores into one.
    api.reinterpret(store.value().type(), LaneType.I32);
    api.lane(LaneType.I32, 0);
    Local packed = method.keep(Type.INT_TYPE);
    for (int lane = 0; lane < form.lanes(); lane++) {
      scalars.pushElement(store.buffer(), store.offset(), position);
      method.op(Opcodes.IADD, lane);
      method.load(packed);
      method.op(Opcodes.ISHR, lane * Byte.SIZE);
      method.op(Opcodes.BASTORE);
    }
  }

  /** Leaves the result on the stack. */
  private void compute(Compute compute) {
    Value first = compute.operands().getFirst();
    LaneType type = compute.result().type();
    switch (compute.opcode()) {
      case CONVERT -> pushAs(first, type);
      case REINTERPRET -> {
        push(first);
        api.reinterpret(first.type(), type);
      }
      case ADD, MUL, MIN, MAX -> lanewise(compute.opcode().name(), Kind.ASSOCIATIVE, compute);
      case SUB, DIV -> lanewise(compute.opcode().name(), Kind.BINARY, compute);
      case REM -> throw new IllegalArgumentException("REM must be substituted");
      case NEG, ABS, SQRT, BIT_COUNT -> lanewise(compute.opcode().name(), Kind.UNARY, compute);
      case FMA -> lanewise("FMA", Kind.TERNARY, compute);
      case AND, OR, XOR -> logic(Kind.ASSOCIATIVE, compute);
      case NOT -> logic(Kind.UNARY, compute);
      case SHL -> shift("LSHL", compute);
      case SHR -> shift("ASHR", compute);
      case USHR -> shift("LSHR", compute);
      case ROTATE -> shift("ROL", compute);
      case LT, LE, GT, GE, EQ, NE -> compare(compute);
      case SELECT -> select(first, compute.operands().get(1), compute.operands().get(2));
    }
  }

  /** Calls {@code lanewise} itself: a named method would add a call site that all species share. */
  private void lanewise(String operator, Kind kind, Compute compute) {
    List<Value> operands = compute.operands();
    Type[] arguments = new Type[operands.size()];
    arguments[0] = (kind == Kind.ASSOCIATIVE ? Kind.BINARY : kind).type();
    push(operands.getFirst());
    api.pushOperator(operator, kind);
    for (int i = 1; i < operands.size(); i++) {
      push(operands.get(i));
      arguments[i] = VECTOR;
    }
    api.call(compute.result().type(), "lanewise", arguments);
  }

  private void logic(Kind kind, Compute compute) {
    if (compute.result().type() != LaneType.BOOL) {
      lanewise(compute.opcode().name(), kind, compute);
      return;
    }
    LaneType type = maskTypeOf(compute.operands().getFirst());
    for (Value operand : compute.operands()) {
      pushMask(operand, type);
    }
    Type[] arguments = kind == Kind.UNARY ? new Type[0] : new Type[] {MASK};
    api.callMask(compute.opcode().name().toLowerCase(Locale.ROOT), MASK, arguments);
    maskTypes.put(compute.result().id(), type);
  }

  private void shift(String operator, Compute compute) {
    Value count = compute.operands().get(1);
    if (count.varying()) {
      lanewise(operator, Kind.BINARY, compute);
      return;
    }
    push(compute.operands().getFirst());
    api.pushOperator(operator, Kind.BINARY);
    scalars.push(count);
    api.call(count.type(), "lanewise", Kind.BINARY.type(), ScalarOperations.typeOf(count.type()));
  }

  private void compare(Compute compute) {
    LaneType type = maskable(compute.operands().getFirst().type());
    pushAs(compute.operands().getFirst(), type);
    api.pushOperator(compute.opcode().name(), Kind.COMPARISON);
    pushAs(compute.operands().get(1), type);
    api.compare(type);
    maskTypes.put(compute.result().id(), type);
  }

  private void select(Value condition, Value chosen, Value otherwise) {
    LaneType type = maskable(chosen.type());
    pushAs(otherwise, type);
    pushAs(chosen, type);
    pushMask(condition, type);
    api.call(type, "blend", VECTOR, MASK);
    api.convert(type, chosen.type());
  }

  /** The rare branch passes arrays to its helper, so that no vector ever needs a box. */
  private void patch(Patch patch) {
    LaneType type = patch.result().type();
    pushToMerge(patch.usual());
    Local result = defineVariable(patch.result());
    pushAny(patch.rare());
    method.unless(
        Opcodes.IFEQ,
        () -> {
          Local answers = spill(patch.usual());
          Local first = spill(patch.first());
          Local second = spill(patch.second());
          pushLaneBits(patch.rare());
          scalars.owner.pushRoutine(method, patch.routine());
          List.of(answers, first, second).forEach(method::load);
          Type array = Type.getType(Object.class);
          Type[] arguments = {Type.LONG_TYPE, KernelEmitter.ROUTINE, array, array, array};
          method.invokeStatic(RareLanes.class, "patch", Type.VOID_TYPE, arguments);
          api.load(type, () -> pushStart(answers));
          method.store(result);
        });
    merged(patch.result());
  }

  private void check(Check check) {
    Value value = check.value();
    Runnable start =
        () -> {
          scalars.pushSpill(value.type());
          method.push(0);
        };
    pushAny(check.bad());
    scalars.unlessOutranked(check);
    method.unless(
        Opcodes.IFEQ,
        () -> {
          if (value.varying()) {
            push(value);
            api.store(value.type(), start);
          } else {
            start.run();
            scalars.push(value);
            method.op(ScalarOperations.typeOf(value.type()).getOpcode(Opcodes.IASTORE));
          }
          scalars.pushFault(check, position);
          scalars.push(check.stride());
          if (check.bad().varying()) {
            pushLaneBits(check.bad());
          } else {
            method.push(LaneType.I64, -1L >>> (Long.SIZE - form.lanes()));
          }
          scalars.pushSpill(value.type());
          method.push(value.varying() ? 1 : 0);
          Type word = Type.LONG_TYPE;
          Type[] arguments = {
            ScalarOperations.arrayOf(LaneType.I64),
            Type.INT_TYPE,
            word,
            word,
            word,
            word,
            Type.getType(Object.class),
            Type.BOOLEAN_TYPE
          };
          method.invokeStatic(Faults.class, "noteLanes", Type.VOID_TYPE, arguments);
        });
  }

  /**
   * Pushes a {@code long} with a bit for each lane of a mask, or of what {@link Unmasking} made.
   */
  private void pushLaneBits(Value condition) {
    if (condition.type() == LaneType.BOOL) {
      pushMask(condition, maskTypeOf(condition));
      api.callMask("toLong", Type.LONG_TYPE);
      return;
    }
    method.push(LaneType.I64, 0);
    for (int lane = 0; lane < form.lanes(); lane++) {
      push(condition);
      api.lane(LaneType.I64, lane);
      method.push(LaneType.I64, 1L << lane);
      method.op(Opcodes.LAND);
      method.op(Opcodes.LOR);
    }
  }

  private Local spill(Value value) {
    method.newRealArray(value.type(), form.lanes());
    Local array = method.keep(ScalarOperations.arrayOf(value.type()));
    push(value);
    api.store(value.type(), () -> pushStart(array));
    return array;
  }

  private void pushStart(Local array) {
    method.load(array);
    method.push(0);
  }
}
