package dev.tvec.codegen.vector;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Consumer;
import net.bytebuddy.jar.asm.ClassWriter;
import net.bytebuddy.jar.asm.Opcodes;
import net.bytebuddy.jar.asm.Type;

/**
 * Tells C2 the exact class of a vector or a mask, which generated code may not name.
 *
 * <p>C2 loses that class where paths merge, and wherever it puts off inlining in a long method. The
 * Vector API then relies on type profiles that all species share, and boxes. {@link Class#cast} on
 * a constant class restores it, and costs nothing once the method is compiled.
 */
final class ExactClasses {
  private static final Type CLASS = Type.getType(Class.class);
  private static final Type OBJECT = Type.getType(Object.class);

  private final Type owner;

  /** For each static field, the code that pushes its value. */
  private final Map<String, Consumer<MethodWriter>> fields = new LinkedHashMap<>();

  ExactClasses(Type owner) {
    this.owner = owner;
  }

  /** Casts the top of the stack, a {@code declared}, to the class that is kept in {@code field}. */
  void cast(MethodWriter method, Type declared, String field, Consumer<MethodWriter> exact) {
    fields.putIfAbsent(field, exact);
    method.field(Opcodes.GETSTATIC, owner, field, CLASS);
    method.op(Opcodes.SWAP);
    method.invoke(Opcodes.INVOKEVIRTUAL, CLASS, "cast", OBJECT, OBJECT);
    method.cast(declared);
  }

  /** Adds the fields and the static initialiser. */
  void finish(ClassWriter writer) {
    MethodWriter method = new MethodWriter(writer, Opcodes.ACC_STATIC, "<clinit>");
    int access = Opcodes.ACC_PRIVATE | Opcodes.ACC_STATIC | Opcodes.ACC_FINAL;
    fields.forEach(
        (field, exact) -> {
          writer.visitField(access, field, CLASS.getDescriptor(), null, null).visitEnd();
          exact.accept(method);
          method.field(Opcodes.PUTSTATIC, owner, field, CLASS);
        });
    method.finish();
  }
}
