package dev.tvec.codegen.vector;

import static dev.tvec.codegen.vector.ScalarOperations.arrayOf;
import static dev.tvec.codegen.vector.ScalarOperations.stackTypeOf;
import static dev.tvec.codegen.vector.ScalarOperations.typeOf;

import dev.tvec.codegen.Spills;
import dev.tvec.codegen.vector.MethodWriter.Local;
import dev.tvec.spi.Instruction;
import dev.tvec.spi.Instruction.Argument;
import dev.tvec.spi.Instruction.Check;
import dev.tvec.spi.Instruction.Compress;
import dev.tvec.spi.Instruction.Compute;
import dev.tvec.spi.Instruction.Constant;
import dev.tvec.spi.Instruction.Copy;
import dev.tvec.spi.Instruction.Gather;
import dev.tvec.spi.Instruction.Lanes;
import dev.tvec.spi.Instruction.Length;
import dev.tvec.spi.Instruction.Load;
import dev.tvec.spi.Instruction.Patch;
import dev.tvec.spi.Instruction.Position;
import dev.tvec.spi.Instruction.PrefixSum;
import dev.tvec.spi.Instruction.Reduce;
import dev.tvec.spi.Instruction.Repeat;
import dev.tvec.spi.Instruction.Store;
import dev.tvec.spi.Instruction.Transpose;
import dev.tvec.spi.Instruction.When;
import dev.tvec.spi.LaneType;
import dev.tvec.spi.Opcode;
import dev.tvec.spi.Value;
import dev.tvec.vip.Faults;
import dev.tvec.vip.Instructions;
import dev.tvec.vip.Totals;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import net.bytebuddy.jar.asm.Opcodes;
import net.bytebuddy.jar.asm.Type;
import org.jspecify.annotations.Nullable;

/** Emits one method's scalar code, in which a varying value is the lane at one position. */
final class ScalarEmitter extends BlockEmitter {
  final KernelEmitter owner;
  final ScalarOperations operations;
  private final Map<Integer, Local> values = new HashMap<>();
  private final Map<Integer, Local> buffers = new HashMap<>();
  private final Map<LaneType, Local> spills = new EnumMap<>(LaneType.class);
  private @Nullable Local position;
  private List<Reduce> reductions = List.of();

  LanesEmitter.Rows rows = LanesEmitter.Rows.ANY;

  /** Whether this is code around vectors, and not a loop over single elements. */
  private boolean besideLanes;

  /** Holds {@link Totals#mask} for the lanes being emitted, if they have reductions. */
  @Nullable Local totalsMask;

  ScalarEmitter(KernelEmitter owner, MethodWriter method) {
    super(method);
    this.owner = owner;
    this.besideLanes = Instructions.hasLanes(owner.kernel.body());
    this.operations = new ScalarOperations(method, this::push);
  }

  void bind(Value value, Local local) {
    values.put(value.id(), local);
  }

  void bindBuffer(int buffer, Local local) {
    buffers.put(buffer, local);
  }

  /** Emits the body of a {@link Lanes} for the position that a local holds. */
  void emitAt(Local position, List<Instruction> body) {
    this.position = position;
    reductions = Instructions.reductions(body);
    emitAll(body);
    this.position = null;
  }

  @Override
  void emit(Instruction instruction) {
    switch (instruction) {
      case Constant constant -> owner.constants.put(constant.result().id(), constant.bits());
      case Argument argument -> {
        method.load(method.parameter(KernelEmitter.SCALARS));
        method.op(Opcodes.LALOAD, argument.index());
        operations.decode(argument.result().type());
        defineVariable(argument.result());
      }
      case Length(Value result, int buffer) -> {
        pushBuffer(buffer);
        method.op(Opcodes.ARRAYLENGTH);
        defineVariable(result);
      }
      case Compute compute -> compute(compute);
      case Patch patch -> patch(patch);
      case Load load -> {
        pushElement(load.buffer(), load.offset(), load.result().varying() ? position : null);
        method.op(typeOf(load.result().type()).getOpcode(Opcodes.IALOAD));
        defineVariable(load.result());
      }
      case Store store -> {
        pushElement(store.buffer(), store.offset(), position);
        push(store.value());
        method.op(typeOf(store.value().type()).getOpcode(Opcodes.IASTORE));
      }
      case Position(Value result) -> {
        method.load(Objects.requireNonNull(position));
        defineVariable(result);
      }
      case Gather(Value result, int buffer, Value index) -> {
        pushElement(buffer, index, null);
        method.op(typeOf(result.type()).getOpcode(Opcodes.IALOAD));
        defineVariable(result);
      }
      case Reduce reduce -> reduce(reduce);
      case Check check -> check(check);
      case Compress compress -> new CompressEmitter(this, compress).emit();
      case PrefixSum sum -> new PrefixSumEmitter(this, sum).emit();
      case Copy copy -> new CopyEmitter(this, copy).emit();
      case Transpose transpose -> new TransposeEmitter(this, transpose).emit();
      case Lanes lanes -> new LanesEmitter(this, lanes).emit();
      case Repeat repeat -> {
        boolean outside = besideLanes;
        besideLanes = Instructions.hasLanes(repeat.body());
        LanesEmitter.rows(this, repeat);
        besideLanes = outside;
      }
      case When when -> {
        push(when.condition());
        method.unless(Opcodes.IFEQ, () -> emitAll(when.body()));
      }
    }
  }

  private void compute(Compute compute) {
    Value result = compute.result();
    if (compute.opcode() == Opcode.ADD
        && result.type() == LaneType.I32
        && !result.varying()
        && owner.constants.containsKey(compute.operands().getLast().id())) {
      owner.neighbours.put(result.id(), compute);
    } else if (besideLanes && !result.varying()) {
      operations.computeEvenly(compute);
      defineVariable(result);
    } else {
      operations.compute(compute);
      defineVariable(result);
    }
  }

  void push(Value value) {
    Long bits = owner.constants.get(value.id());
    Compute neighbour = owner.neighbours.get(value.id());
    if (bits != null) {
      method.push(value.type(), bits);
    } else if (neighbour != null) {
      operations.compute(neighbour);
    } else {
      method.load(Objects.requireNonNull(values.get(value.id())));
    }
  }

  /** Fetches, once for the whole method, the spill arrays that these instructions will want. */
  void fetchSpills(List<Instruction> block) {
    for (Instruction instruction : Instructions.flatten(block)) {
      if (instruction instanceof Gather gather) {
        fetchSpill(LaneType.I32);
        fetchSpill(gather.result().type());
      } else if (instruction instanceof Reduce reduce) {
        fetchSpill(reduce.result().type());
        fetchSpill(owner.machine.totalType(reduce));
      }
    }
  }

  private void fetchSpill(LaneType type) {
    if (!spills.containsKey(type)) {
      pushSpill(type);
      spills.put(type, method.keep(arrayOf(type)));
    }
  }

  void pushSpill(LaneType type) {
    Local fetched = spills.get(type);
    if (fetched != null) {
      method.load(fetched);
    } else {
      method.push(type.ordinal());
      method.invokeStatic(Spills.class, "of", Type.getType(Object.class), Type.INT_TYPE);
      method.cast(arrayOf(type));
    }
  }

  /** Pushes the report, the place, the round and the element of the position that a local holds. */
  void pushFault(Check check, @Nullable Local at) {
    pushBuffer(check.report());
    method.push(check.place());
    push(check.round());
    push(check.origin());
    if (at != null) {
      method.load(at);
      method.op(Opcodes.I2L);
      push(check.stride());
      method.op(Opcodes.LMUL);
      method.op(Opcodes.LADD);
    }
  }

  /**
   * Clears the {@code int} on the stack if the report has a negative round and the check has not.
   * Tiering's samples are full of faults, and thus hide them, or C2 would make a trap of the path
   * without a fault.
   */
  void unlessOutranked(Check check) {
    pushBuffer(check.report());
    method.op(Opcodes.LALOAD, check.place());
    method.push(LaneType.I64, -1);
    method.op(Opcodes.LXOR);
    push(check.round());
    method.op(Opcodes.LOR);
    method.op(Opcodes.LSHR, Long.SIZE - 1);
    method.op(Opcodes.L2I);
    method.op(Opcodes.IAND);
  }

  private void check(Check check) {
    push(check.bad());
    if (besideLanes) {
      unlessOutranked(check);
    }
    method.unless(
        Opcodes.IFEQ,
        () -> {
          pushFault(check, position);
          push(check.value());
          operations.convert(check.value().type(), LaneType.I64);
          Type word = Type.LONG_TYPE;
          method.invokeStatic(
              Faults.class,
              "note",
              Type.VOID_TYPE,
              arrayOf(LaneType.I64),
              Type.INT_TYPE,
              word,
              word,
              word);
        });
  }

  /** The totals lie in a spill array, where {@link LanesEmitter} finds them. */
  private void reduce(Reduce reduce) {
    LaneType type = reduce.result().type();
    pushSpill(type);
    method.load(Objects.requireNonNull(position));
    method.load(Objects.requireNonNull(totalsMask));
    method.op(Opcodes.IAND);
    method.op(Opcodes.IADD, Spills.totalsOf(reductions.indexOf(reduce)));
    method.op(Opcodes.DUP2);
    method.op(typeOf(type).getOpcode(Opcodes.IALOAD));
    Value total = owner.newValue(type, false);
    defineVariable(total);
    operations.compute(new Compute(total, reduce.opcode(), List.of(total, reduce.value())));
    method.op(typeOf(type).getOpcode(Opcodes.IASTORE));
  }

  void pushBuffer(int buffer) {
    method.load(Objects.requireNonNull(buffers.get(buffer)));
  }

  /** Pushes an array and an index. */
  void pushElement(int buffer, Value offset, @Nullable Local position) {
    pushBuffer(buffer);
    push(offset);
    if (position != null) {
      method.load(position);
      method.op(Opcodes.IADD);
    }
  }

  Type bufferType(int buffer) {
    return arrayOf(owner.kernel.buffers().get(buffer));
  }

  @Override
  void pushFor(Value variable, Value value) {
    push(value);
  }

  @Override
  Local defineVariable(Value variable) {
    Local local = method.keep(stackTypeOf(variable.type()));
    bind(variable, local);
    return local;
  }

  @Override
  void pushAny(Value condition) {
    push(condition);
  }

  private void patch(Patch patch) {
    push(patch.rare());
    method.branch(
        Opcodes.IFEQ,
        () -> push(patch.usual()),
        () -> {
          owner.pushRoutine(method, patch.routine());
          for (Value operand : List.of(patch.first(), patch.second())) {
            push(operand);
            operations.convert(operand.type(), LaneType.F64);
          }
          Type real = Type.DOUBLE_TYPE;
          method.invoke(
              Opcodes.INVOKEINTERFACE, KernelEmitter.ROUTINE, "applyAsDouble", real, real, real);
          operations.convert(LaneType.F64, patch.result().type());
        });
    defineVariable(patch.result());
  }
}
