package dev.tvec.vip.interpreter;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tvec.spi.Kernel;
import dev.tvec.spi.LaneType;
import dev.tvec.spi.Opcode;
import dev.tvec.spi.Value;
import dev.tvec.vip.KernelBuilder;
import dev.tvec.vip.KernelVerifier;
import java.lang.reflect.Array;
import java.util.Random;
import java.util.function.Consumer;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Every opcode on every type that the verifier accepts, beside plain Java. */
class OpcodesTest {
  private static final int LENGTH = RegisterFile.TILE + 77;

  private enum Form {
    UNIFORM,
    VARYING,
    UNIFORM_FIRST,
    UNIFORM_SECOND
  }

  @ParameterizedTest
  @EnumSource(Opcode.class)
  void matchesPlainJava(Opcode opcode) {
    int checked = 0;
    for (LaneType from : LaneType.values()) {
      for (LaneType to : LaneType.values()) {
        for (Form form : Form.values()) {
          Kernel kernel = kernel(opcode, from, to, form);
          if (isValid(kernel)) {
            check(kernel, opcode, form);
            checked++;
          }
        }
      }
    }
    assertTrue(checked >= 2 * Form.values().length);
  }

  private static boolean isValid(Kernel kernel) {
    try {
      KernelVerifier.verify(kernel);
      return true;
    } catch (IllegalArgumentException refused) {
      return false;
    }
  }

  private static Kernel kernel(Opcode opcode, LaneType from, LaneType to, Form form) {
    KernelBuilder builder = new KernelBuilder();
    builder.buffer(opcode == Opcode.SELECT ? LaneType.BOOL : from);
    builder.buffer(from);
    builder.buffer(from);
    int out = builder.buffer(to);
    Value zero = builder.integer(0);
    Consumer<Value> body =
        offset -> {
          Value[] operands = new Value[opcode.arity()];
          for (int i = 0; i < operands.length; i++) {
            operands[i] = isFixed(form, i) ? builder.loadUniform(i, zero) : builder.load(i, offset);
          }
          Value result =
              switch (opcode) {
                case CONVERT -> builder.convert(operands[0], to);
                case REINTERPRET -> builder.reinterpret(operands[0], to);
                default -> builder.compute(opcode, operands);
              };
          builder.store(out, offset, result);
        };
    if (form == Form.UNIFORM) {
      builder.each(zero, builder.integer(LENGTH), body);
    } else {
      builder.lanes(builder.integer(LENGTH), true, () -> body.accept(zero));
    }
    return builder.build(opcode + " " + from + " " + to + " " + form);
  }

  private static boolean isFixed(Form form, int operand) {
    return (form == Form.UNIFORM_FIRST && operand == 0)
        || (form == Form.UNIFORM_SECOND && operand == 1);
  }

  private static void check(Kernel kernel, Opcode opcode, Form form) {
    Random random = new Random(kernel.name().hashCode());
    Object[] buffers =
        kernel.buffers().stream().map(type -> PlainJava.array(type, LENGTH, random)).toArray();
    InterpreterBackend.interpret(kernel).run(buffers, new long[0]);
    for (int i = 0; i < LENGTH; i++) {
      Object a = Array.get(buffers[0], isFixed(form, 0) ? 0 : i);
      Object b = Array.get(buffers[1], isFixed(form, 1) ? 0 : i);
      Object c = Array.get(buffers[2], i);
      assertEquals(
          PlainJava.apply(opcode, kernel.buffers().get(1), kernel.buffers().get(3), a, b, c),
          Array.get(buffers[3], i),
          () -> kernel.name() + " of " + a + ", " + b + ", " + c);
    }
  }
}
