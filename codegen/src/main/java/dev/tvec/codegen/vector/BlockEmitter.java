package dev.tvec.codegen.vector;

import dev.tvec.codegen.vector.MethodWriter.Local;
import dev.tvec.spi.Instruction;
import dev.tvec.spi.Instruction.Carried;
import dev.tvec.spi.Instruction.Repeat;
import dev.tvec.spi.Value;
import java.util.ArrayList;
import java.util.List;
import net.bytebuddy.jar.asm.Opcodes;

/** Emits instructions in order. Its two kinds differ in what a varying value is. */
abstract sealed class BlockEmitter permits ScalarEmitter, VectorEmitter {
  final MethodWriter method;

  BlockEmitter(MethodWriter method) {
    this.method = method;
  }

  abstract void emit(Instruction instruction);

  /** Pushes {@code value} in the form in which {@code variable} is kept. */
  abstract void pushFor(Value variable, Value value);

  /** Pops the stack into a new local for a loop's variable. */
  abstract Local defineVariable(Value variable);

  /** Pushes whether a {@code BOOL} is true in any lane. */
  abstract void pushAny(Value condition);

  /** Called where a variable arrives on several paths. */
  void merged(Value variable) {}

  final void emitAll(List<Instruction> block) {
    for (Instruction instruction : block) {
      emit(instruction);
    }
  }

  final void repeat(Repeat repeat) {
    List<Local> variables = new ArrayList<>();
    for (Carried carried : repeat.carried()) {
      pushFor(carried.variable(), carried.initial());
      variables.add(defineVariable(carried.variable()));
    }
    pushFor(repeat.counter(), repeat.from());
    method.loop(
        defineVariable(repeat.counter()),
        () -> pushFor(repeat.counter(), repeat.to()),
        1,
        exit -> {
          repeat.carried().forEach(carried -> merged(carried.variable()));
          emitAll(repeat.body());
          // Everything waits on the stack, so that the variables change at once.
          Value proceed = repeat.proceed();
          if (proceed != null) {
            pushAny(proceed);
          }
          for (Carried carried : repeat.carried()) {
            pushFor(carried.variable(), carried.next());
          }
          variables.reversed().forEach(method::store);
          if (proceed != null) {
            method.jump(Opcodes.IFEQ, exit);
          }
        });
    repeat.carried().forEach(carried -> merged(carried.variable()));
  }
}
