package dev.tvec.codegen.vector;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Consumer;
import net.bytebuddy.jar.asm.ClassWriter;
import net.bytebuddy.jar.asm.Opcodes;
import net.bytebuddy.jar.asm.Type;

/** The static final fields of a generated class, which C2 treats as constants. */
final class StaticFields {
  private record Field(Type type, Consumer<MethodWriter> value) {}

  private final Type owner;
  private final Map<String, Field> fields = new LinkedHashMap<>();

  StaticFields(Type owner) {
    this.owner = owner;
  }

  /** Pushes a field. {@code value} writes the code that pushes its value in the initialiser. */
  void push(MethodWriter method, String name, Type type, Consumer<MethodWriter> value) {
    fields.putIfAbsent(name, new Field(type, value));
    method.field(Opcodes.GETSTATIC, owner, name, type);
  }

  /** Adds the fields and the static initialiser. */
  void finish(ClassWriter writer) {
    MethodWriter method = new MethodWriter(writer, Opcodes.ACC_STATIC, "<clinit>");
    int access = Opcodes.ACC_PRIVATE | Opcodes.ACC_STATIC | Opcodes.ACC_FINAL;
    fields.forEach(
        (name, field) -> {
          writer.visitField(access, name, field.type().getDescriptor(), null, null).visitEnd();
          field.value().accept(method);
          method.field(Opcodes.PUTSTATIC, owner, name, field.type());
        });
    method.finish();
  }
}
