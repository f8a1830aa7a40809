package dev.tvec.plugin;

import static dev.tvec.spi.LaneType.I32;
import static dev.tvec.spi.Opcode.CONVERT;

import dev.tvec.spi.Code;
import dev.tvec.spi.Instruction;
import dev.tvec.spi.Instruction.Argument;
import dev.tvec.spi.Instruction.Compute;
import dev.tvec.spi.Instruction.Constant;
import dev.tvec.spi.Instruction.Lanes;
import dev.tvec.spi.Instruction.Load;
import dev.tvec.spi.Instruction.Repeat;
import dev.tvec.spi.Instruction.Store;
import dev.tvec.spi.Kernel;
import dev.tvec.spi.LaneType;
import dev.tvec.spi.Opcode;
import dev.tvec.spi.Value;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.Label;
import java.lang.classfile.TypeKind;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntConsumer;
import java.util.stream.Stream;

/**
 * Writes {@link Code#run} for one kernel. A {@link Lanes} becomes a wide loop and a scalar tail.
 */
final class Emitter {
  private static final int OUTSIDE_LANES = -1;

  private final CodeBuilder code;
  private final Kernel kernel;
  private final int registerBits;
  private final List<Integer> buffers = new ArrayList<>();
  private final Map<Value, Integer> scalars = new HashMap<>();

  /** The locals of the registers that make up each vector. */
  private final Map<Value, List<Integer>> vectors = new HashMap<>();

  /** The local that holds the current position. */
  private int position = OUTSIDE_LANES;

  Emitter(CodeBuilder code, Kernel kernel, int registerBits) {
    this.code = code;
    this.kernel = kernel;
    this.registerBits = registerBits;
  }

  void emit() {
    for (LaneType type : kernel.buffers()) {
      code.aload(code.parameterSlot(0))
          .loadConstant(buffers.size())
          .aaload()
          .checkcast(on(type).array);
      buffers.add(keep(TypeKind.REFERENCE));
    }
    kernel.body().forEach(this::scalar);
    code.return_();
  }

  private void scalar(Instruction instruction) {
    switch (instruction) {
      case Constant(Value result, long bits) -> {
        code.loadConstant(bits);
        on(result.type()).decode();
        define(result);
      }
      case Argument(Value result, int index) -> {
        code.aload(code.parameterSlot(1)).loadConstant(index).laload();
        on(result.type()).decode();
        define(result);
      }
      case Compute(Value result, Opcode opcode, List<Value> operands) -> {
        operands.forEach(this::push);
        if (opcode == CONVERT) {
          code.conversion(on(operands.getFirst().type()).kind, on(result.type()).kind);
        } else {
          on(result.type()).onScalars(opcode);
        }
        define(result);
      }
      case Load(Value result, int buffer, Value offset) -> {
        pushElement(buffer, offset, result.varying());
        code.arrayLoad(on(result.type()).kind);
        define(result);
      }
      case Store(int buffer, Value offset, Value value) -> {
        pushElement(buffer, offset, position != OUTSIDE_LANES);
        push(value);
        code.arrayStore(on(value.type()).kind);
      }
      case Lanes lanes -> lanes(lanes);
      case Repeat repeat -> {
        Declined.unless(
            repeat.counter().type() == I32
                && repeat.carried().isEmpty()
                && repeat.proceed() == null);
        push(repeat.from());
        loop(define(repeat.counter()), repeat.to(), 1, () -> repeat.body().forEach(this::scalar));
      }
      // This also declines whatever later releases add to VIP.
      default -> throw new Declined();
    }
  }

  private void lanes(Lanes lanes) {
    // The first store sets the one type that all vectors must have.
    LaneType type =
        lanes.body().stream()
            .flatMap(
                each ->
                    each instanceof Store store ? Stream.of(store.value().type()) : Stream.empty())
            .findFirst()
            .orElseThrow(Declined::new);
    code.iconst_0();
    position = keep(TypeKind.INT);
    int width = Vector1024Backend.BITS / Byte.SIZE / type.bytes();
    loop(position, lanes.count(), width, () -> lanes.body().forEach(each -> wide(each, type)));
    loop(position, lanes.count(), 1, () -> lanes.body().forEach(this::scalar));
    position = OUTSIDE_LANES;
  }

  private void wide(Instruction instruction, LaneType type) {
    Arithmetic arithmetic = on(type);
    int lanes = registerBits / Byte.SIZE / type.bytes();
    switch (instruction) {
      case Compute(Value result, Opcode opcode, List<Value> operands) when result.varying() ->
          defineVector(
              result,
              type,
              register -> {
                operands.forEach(operand -> pushRegister(operand, type, register));
                arithmetic.onRegisters(opcode);
              });
      case Load(Value result, int buffer, Value offset) when result.varying() ->
          defineVector(
              result,
              type,
              register -> {
                arithmetic.species();
                pushElement(buffer, offset, true);
                code.loadConstant(register * lanes).iadd();
                arithmetic.load();
              });
      case Store(int buffer, Value offset, Value value) -> {
        for (int register = 0; register < registers(); register++) {
          pushRegister(value, type, register);
          pushElement(buffer, offset, true);
          code.loadConstant(register * lanes).iadd();
          arithmetic.store();
        }
      }
      case Repeat _ -> throw new Declined();
      default -> scalar(instruction);
    }
  }

  /** {@code for (; counter <= end - step; counter += step) body}. */
  private void loop(int counter, Value end, int step, Runnable body) {
    Label head = code.newBoundLabel();
    Label exit = code.newLabel();
    code.iload(counter);
    push(end);
    code.loadConstant(step - 1).isub().if_icmpge(exit);
    body.run();
    code.iinc(counter, step).goto_(head).labelBinding(exit);
  }

  private void pushElement(int buffer, Value offset, boolean varying) {
    code.aload(buffers.get(buffer));
    push(offset);
    if (varying) {
      code.iload(position).iadd();
    }
  }

  private void push(Value value) {
    code.loadLocal(on(value.type()).kind, Objects.requireNonNull(scalars.get(value)));
  }

  private void pushRegister(Value value, LaneType type, int register) {
    Declined.unless(value.type() == type);
    if (value.varying()) {
      code.aload(Objects.requireNonNull(vectors.get(value)).get(register));
    } else {
      on(type).species();
      push(value);
      on(type).broadcast();
    }
  }

  private int define(Value value) {
    int local = keep(on(value.type()).kind);
    scalars.put(value, local);
    return local;
  }

  private void defineVector(Value value, LaneType type, IntConsumer pushRegister) {
    Declined.unless(value.type() == type);
    List<Integer> locals = new ArrayList<>();
    for (int register = 0; register < registers(); register++) {
      pushRegister.accept(register);
      locals.add(keep(TypeKind.REFERENCE));
    }
    vectors.put(value, locals);
  }

  /** Pops the stack into a new local. */
  private int keep(TypeKind kind) {
    int local = code.allocateLocal(kind);
    code.storeLocal(kind, local);
    return local;
  }

  private int registers() {
    return Vector1024Backend.BITS / registerBits;
  }

  private Arithmetic on(LaneType type) {
    return new Arithmetic(code, type, registerBits);
  }
}
