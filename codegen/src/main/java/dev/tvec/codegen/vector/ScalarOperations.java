package dev.tvec.codegen.vector;

import static net.bytebuddy.jar.asm.Opcodes.DCMPG;
import static net.bytebuddy.jar.asm.Opcodes.DCMPL;
import static net.bytebuddy.jar.asm.Opcodes.FCMPG;
import static net.bytebuddy.jar.asm.Opcodes.FCMPL;
import static net.bytebuddy.jar.asm.Opcodes.I2B;
import static net.bytebuddy.jar.asm.Opcodes.I2L;
import static net.bytebuddy.jar.asm.Opcodes.I2S;
import static net.bytebuddy.jar.asm.Opcodes.IADD;
import static net.bytebuddy.jar.asm.Opcodes.IAND;
import static net.bytebuddy.jar.asm.Opcodes.IDIV;
import static net.bytebuddy.jar.asm.Opcodes.IFEQ;
import static net.bytebuddy.jar.asm.Opcodes.IFGE;
import static net.bytebuddy.jar.asm.Opcodes.IFGT;
import static net.bytebuddy.jar.asm.Opcodes.IFLE;
import static net.bytebuddy.jar.asm.Opcodes.IFLT;
import static net.bytebuddy.jar.asm.Opcodes.IFNE;
import static net.bytebuddy.jar.asm.Opcodes.IF_ICMPEQ;
import static net.bytebuddy.jar.asm.Opcodes.IMUL;
import static net.bytebuddy.jar.asm.Opcodes.INEG;
import static net.bytebuddy.jar.asm.Opcodes.IOR;
import static net.bytebuddy.jar.asm.Opcodes.IREM;
import static net.bytebuddy.jar.asm.Opcodes.ISHL;
import static net.bytebuddy.jar.asm.Opcodes.ISHR;
import static net.bytebuddy.jar.asm.Opcodes.ISUB;
import static net.bytebuddy.jar.asm.Opcodes.IUSHR;
import static net.bytebuddy.jar.asm.Opcodes.IXOR;
import static net.bytebuddy.jar.asm.Opcodes.L2I;
import static net.bytebuddy.jar.asm.Opcodes.LCMP;

import dev.tvec.spi.Instruction.Compute;
import dev.tvec.spi.LaneType;
import dev.tvec.spi.Value;
import dev.tvec.vip.Fma;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import net.bytebuddy.jar.asm.Type;

/**
 * Each opcode as scalar bytecode. It calls nothing but intrinsics, because next to vector code C2
 * has no budget left to inline a helper.
 */
final class ScalarOperations {
  private final MethodWriter method;
  private final Consumer<Value> operand;

  /** {@code operand} pushes a value. */
  ScalarOperations(MethodWriter method, Consumer<Value> operand) {
    this.method = method;
    this.operand = operand;
  }

  static Type typeOf(LaneType type) {
    return Type.getType(type.primitive());
  }

  static Type arrayOf(LaneType type) {
    return Type.getType(type.primitive().arrayType());
  }

  /** The type on the JVM's stack. */
  static Type stackTypeOf(LaneType type) {
    return type.bytes() < Integer.BYTES ? Type.INT_TYPE : typeOf(type);
  }

  /** Leaves the result on the stack. */
  void compute(Compute compute) {
    List<Value> operands = compute.operands();
    LaneType type = compute.result().type();
    Value first = operands.getFirst();
    switch (compute.opcode()) {
      case CONVERT -> {
        operand.accept(first);
        convert(first.type(), type);
      }
      case REINTERPRET -> {
        operand.accept(first);
        reinterpret(type);
      }
      case ADD -> arithmetic(IADD, operands);
      case SUB -> arithmetic(ISUB, operands);
      case MUL -> arithmetic(IMUL, operands);
      case DIV -> divide(IDIV, operands, () -> method.push(type, 0));
      case REM -> divide(IREM, operands, () -> operand.accept(first));
      case MIN -> math("min", operands);
      case MAX -> math("max", operands);
      case NEG -> arithmetic(INEG, operands);
      case ABS -> math("abs", operands);
      case SQRT -> {
        operand.accept(first);
        convert(type, LaneType.F64);
        method.invokeStatic(Math.class, "sqrt", Type.DOUBLE_TYPE, Type.DOUBLE_TYPE);
        convert(LaneType.F64, type);
      }
      case FMA -> call(Fma.IS_FAST ? Math.class : Fma.class, Fma.IS_FAST ? "fma" : "of", operands);
      case AND -> arithmetic(IAND, operands);
      case OR -> arithmetic(IOR, operands);
      case XOR -> arithmetic(IXOR, operands);
      case NOT -> {
        operand.accept(first);
        method.push(type, type == LaneType.BOOL ? 1 : -1);
        method.op(stackTypeOf(type).getOpcode(IXOR));
      }
      case SHL -> shift(ISHL, first, operands.get(1));
      case SHR -> shift(ISHR, first, operands.get(1));
      case USHR -> shift(IUSHR, first, operands.get(1));
      case ROTATE -> {
        operands.forEach(operand);
        convert(type, LaneType.I32);
        method.invokeStatic(boxOf(type), "rotateLeft", typeOf(type), typeOf(type), Type.INT_TYPE);
      }
      case BIT_COUNT -> {
        pushUnsigned(first);
        method.invokeStatic(boxOf(type), "bitCount", Type.INT_TYPE, stackTypeOf(type));
        convert(LaneType.I32, type);
      }
      case LT -> compare(IFLT, operands);
      case LE -> compare(IFLE, operands);
      case GT -> compare(IFGT, operands);
      case GE -> compare(IFGE, operands);
      case EQ -> compare(IFEQ, operands);
      case NE -> compare(IFNE, operands);
      case SELECT -> {
        operand.accept(first);
        method.branch(
            IFNE, () -> operand.accept(operands.get(1)), () -> operand.accept(operands.get(2)));
      }
    }
  }

  /**
   * The same without a branch for comparisons and selections. C2 compiles a side that it has not
   * seen as a trap, and data that springs it costs a kernel all its vector code.
   */
  void computeEvenly(Compute compute) {
    List<Value> operands = compute.operands();
    switch (compute.opcode()) {
      case LT -> compareEvenly(IFLT, operands);
      case LE -> compareEvenly(IFLE, operands);
      case GT -> compareEvenly(IFGT, operands);
      case GE -> compareEvenly(IFGE, operands);
      case EQ -> compareEvenly(IFEQ, operands);
      case NE -> compareEvenly(IFNE, operands);
      case SELECT -> selectEvenly(operands.get(0), operands.get(1), operands.get(2));
      default -> compute(compute);
    }
  }

  /** Takes the answer from the bits of -1, 0 or 1. */
  private void compareEvenly(int test, List<Value> operands) {
    LaneType type = operands.getFirst().type();
    LaneType wide = type.isReal() ? type : LaneType.I64;
    for (Value value : operands) {
      operand.accept(value);
      convert(type, wide);
    }
    comparison(test, wide);
    if (test == IFGT || test == IFLE) {
      method.op(INEG);
    }
    if (test == IFEQ || test == IFNE) {
      method.op(IAND, 1);
    } else {
      method.op(IUSHR, Integer.SIZE - 1);
    }
    if (test == IFEQ || test == IFGE || test == IFLE) {
      method.op(IXOR, 1);
    }
  }

  private void selectEvenly(Value condition, Value chosen, Value otherwise) {
    LaneType type = chosen.type();
    LaneType bits = type.bytes() == Long.BYTES ? LaneType.I64 : LaneType.I32;
    for (Value value : List.of(otherwise, otherwise, chosen)) {
      operand.accept(value);
      if (type.isReal()) {
        reinterpret(bits);
      }
    }
    method.op(typeOf(bits).getOpcode(IXOR));
    operand.accept(condition);
    method.op(INEG);
    convert(LaneType.I32, bits);
    method.op(typeOf(bits).getOpcode(IAND));
    method.op(typeOf(bits).getOpcode(IXOR));
    if (type.isReal()) {
      reinterpret(type);
    }
  }

  /** Casts the top of the stack as Java does. */
  void convert(LaneType from, LaneType to) {
    int source = Math.max(0, from.ordinal() - LaneType.I32.ordinal());
    int target = Math.max(0, to.ordinal() - LaneType.I32.ordinal());
    if (source != target) {
      // I2L to D2F are numbered by source and then by target, both as int, long, float, double.
      method.op(I2L + 3 * source + (target > source ? target - 1 : target));
    }
    narrow(to);
  }

  /** Turns the encoding on top of the stack into a scalar. */
  void decode(LaneType type) {
    if (type.bytes() < Long.BYTES) {
      method.op(L2I);
    }
    if (type.isReal()) {
      reinterpret(type);
    }
  }

  private void reinterpret(LaneType to) {
    switch (to) {
      case F32 -> method.invokeStatic(Float.class, "intBitsToFloat", typeOf(to), Type.INT_TYPE);
      case F64 -> method.invokeStatic(Double.class, "longBitsToDouble", typeOf(to), Type.LONG_TYPE);
      case I32 ->
          method.invokeStatic(Float.class, "floatToRawIntBits", typeOf(to), Type.FLOAT_TYPE);
      case I64 ->
          method.invokeStatic(Double.class, "doubleToRawLongBits", typeOf(to), Type.DOUBLE_TYPE);
      case BOOL, I8, I16 -> throw new IllegalArgumentException("No real has the size of " + to);
    }
  }

  private void narrow(LaneType type) {
    if (type == LaneType.I8) {
      method.op(I2B);
    } else if (type == LaneType.I16) {
      method.op(I2S);
    }
  }

  private void arithmetic(int opcode, List<Value> operands) {
    LaneType type = operands.getFirst().type();
    operands.forEach(operand);
    method.op(stackTypeOf(type).getOpcode(opcode));
    narrow(type);
  }

  private void math(String name, List<Value> operands) {
    call(Math.class, name, operands);
  }

  private void call(Class<?> owner, String name, List<Value> operands) {
    LaneType type = operands.getFirst().type();
    Type[] arguments = new Type[operands.size()];
    Arrays.fill(arguments, stackTypeOf(type));
    operands.forEach(operand);
    method.invokeStatic(owner, name, stackTypeOf(type), arguments);
    narrow(type);
  }

  private void divide(int opcode, List<Value> operands, Runnable byZero) {
    Value divisor = operands.get(1);
    if (divisor.type().isReal()) {
      arithmetic(opcode, operands);
      return;
    }
    operand.accept(divisor);
    method.push(divisor.type(), 0);
    method.branch(comparison(IFEQ, divisor.type()), byZero, () -> arithmetic(opcode, operands));
  }

  private void shift(int opcode, Value value, Value count) {
    LaneType type = value.type();
    if (opcode == IUSHR) {
      pushUnsigned(value);
    } else {
      operand.accept(value);
    }
    operand.accept(count);
    convert(type, LaneType.I32);
    if (type.bytes() < Integer.BYTES) {
      method.op(IAND, type.bytes() * Byte.SIZE - 1);
    }
    method.op(stackTypeOf(type).getOpcode(opcode));
    narrow(type);
  }

  private void pushUnsigned(Value value) {
    operand.accept(value);
    if (value.type().bytes() < Integer.BYTES) {
      method.op(IAND, (1 << (value.type().bytes() * Byte.SIZE)) - 1);
    }
  }

  private void compare(int test, List<Value> operands) {
    operands.forEach(operand);
    int jump = comparison(test, operands.getFirst().type());
    method.branch(jump, () -> method.push(1), () -> method.push(0));
  }

  /** Compares the two values on the stack, and returns the jump taken if {@code test} holds. */
  private int comparison(int test, LaneType type) {
    boolean nanIsGreater = test == IFLT || test == IFLE;
    switch (type) {
      case BOOL, I8, I16, I32 -> {
        return test + IF_ICMPEQ - IFEQ;
      }
      case I64 -> method.op(LCMP);
      case F32 -> method.op(nanIsGreater ? FCMPG : FCMPL);
      case F64 -> method.op(nanIsGreater ? DCMPG : DCMPL);
    }
    return test;
  }

  private static Class<?> boxOf(LaneType type) {
    return type == LaneType.I64 ? Long.class : Integer.class;
  }
}
