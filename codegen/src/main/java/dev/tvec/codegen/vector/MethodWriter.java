package dev.tvec.codegen.vector;

import dev.tvec.spi.LaneType;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import net.bytebuddy.jar.asm.ClassWriter;
import net.bytebuddy.jar.asm.Label;
import net.bytebuddy.jar.asm.MethodVisitor;
import net.bytebuddy.jar.asm.Opcodes;
import net.bytebuddy.jar.asm.Type;

/** Locals, loops and conditions over the bytecode of one method. */
final class MethodWriter {
  /** A local variable. */
  record Local(int slot, Type type) {}

  private final MethodVisitor code;
  private final List<Local> parameters = new ArrayList<>();
  private int slots;

  MethodWriter(ClassWriter owner, int access, String name, Type... parameterTypes) {
    String descriptor = Type.getMethodDescriptor(Type.VOID_TYPE, parameterTypes);
    code = owner.visitMethod(access, name, descriptor, null, null);
    code.visitCode();
    slots = (access & Opcodes.ACC_STATIC) == 0 ? 1 : 0;
    for (Type type : parameterTypes) {
      parameters.add(declare(type));
    }
  }

  /** Ends the method and returns its size in bytes. */
  int finish() {
    code.visitInsn(Opcodes.RETURN);
    Label end = new Label();
    code.visitLabel(end);
    code.visitMaxs(0, 0);
    code.visitEnd();
    return end.getOffset();
  }

  Local parameter(int index) {
    return parameters.get(index);
  }

  Local declare(Type type) {
    Local local = new Local(slots, type);
    slots += type.getSize();
    return local;
  }

  /** Pops the stack into a new local. */
  Local keep(Type type) {
    Local local = declare(type);
    store(local);
    return local;
  }

  void loadThis() {
    code.visitVarInsn(Opcodes.ALOAD, 0);
  }

  void load(Local local) {
    code.visitVarInsn(local.type().getOpcode(Opcodes.ILOAD), local.slot());
  }

  void store(Local local) {
    code.visitVarInsn(local.type().getOpcode(Opcodes.ISTORE), local.slot());
  }

  void push(int value) {
    if (value >= -1 && value <= 5) {
      code.visitInsn(Opcodes.ICONST_0 + value);
    } else {
      code.visitLdcInsn(value);
    }
  }

  /** Pushes a scalar from its encoding. */
  void push(LaneType type, long bits) {
    switch (type) {
      case BOOL, I8, I16, I32 -> push((int) bits);
      case I64 -> code.visitLdcInsn(bits);
      case F32 -> code.visitLdcInsn(Float.intBitsToFloat((int) bits));
      case F64 -> code.visitLdcInsn(Double.longBitsToDouble(bits));
    }
  }

  void push(int[] values) {
    push(values.length);
    code.visitIntInsn(Opcodes.NEWARRAY, Opcodes.T_INT);
    for (int i = 0; i < values.length; i++) {
      op(Opcodes.DUP);
      push(i);
      op(Opcodes.IASTORE, values[i]);
    }
  }

  void op(int opcode) {
    code.visitInsn(opcode);
  }

  /** Applies an {@code int} instruction to the top of the stack and a constant. */
  void op(int opcode, int right) {
    push(right);
    op(opcode);
  }

  void cast(Type type) {
    code.visitTypeInsn(Opcodes.CHECKCAST, type.getInternalName());
  }

  void newRealArray(LaneType type, int length) {
    push(length);
    code.visitIntInsn(Opcodes.NEWARRAY, type == LaneType.F32 ? Opcodes.T_FLOAT : Opcodes.T_DOUBLE);
  }

  void field(int opcode, Type owner, String name, Type type) {
    code.visitFieldInsn(opcode, owner.getInternalName(), name, type.getDescriptor());
  }

  void invoke(int opcode, Type owner, String name, Type result, Type... arguments) {
    code.visitMethodInsn(
        opcode,
        owner.getInternalName(),
        name,
        Type.getMethodDescriptor(result, arguments),
        opcode == Opcodes.INVOKEINTERFACE);
  }

  void invokeStatic(Class<?> owner, String name, Type result, Type... arguments) {
    invoke(Opcodes.INVOKESTATIC, Type.getType(owner), name, result, arguments);
  }

  void jump(int opcode, Label target) {
    code.visitJumpInsn(opcode, target);
  }

  void mark(Label label) {
    code.visitLabel(label);
  }

  /** Runs {@code body} unless the jump instruction {@code test} is taken. */
  void unless(int test, Runnable body) {
    Label end = new Label();
    jump(test, end);
    body.run();
    mark(end);
  }

  /** Runs {@code taken} if the jump instruction {@code test} is taken, else {@code otherwise}. */
  void branch(int test, Runnable taken, Runnable otherwise) {
    Label end = new Label();
    unless(
        test,
        () -> {
          otherwise.run();
          jump(Opcodes.GOTO, end);
        });
    taken.run();
    mark(end);
  }

  /** {@code for (; counter < limit; counter += step) body}; the body is given the way out. */
  void loop(Local counter, Runnable limit, int step, Consumer<Label> body) {
    boolean wide = counter.type().equals(Type.LONG_TYPE);
    Label head = new Label();
    Label exit = new Label();
    mark(head);
    load(counter);
    limit.run();
    if (wide) {
      op(Opcodes.LCMP);
    }
    jump(wide ? Opcodes.IFGE : Opcodes.IF_ICMPGE, exit);
    body.accept(exit);
    if (wide) {
      load(counter);
      push(LaneType.I64, step);
      op(Opcodes.LADD);
      store(counter);
    } else {
      code.visitIincInsn(counter.slot(), step);
    }
    jump(Opcodes.GOTO, head);
    mark(exit);
  }
}
