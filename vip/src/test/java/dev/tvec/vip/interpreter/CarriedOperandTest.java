package dev.tvec.vip.interpreter;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import dev.tvec.spi.Instruction;
import dev.tvec.spi.LaneType;
import dev.tvec.spi.Value;
import dev.tvec.vip.KernelBuilder;
import java.util.List;
import org.junit.jupiter.api.Test;

class CarriedOperandTest {
  @Test
  void aLastOperandSeesALoopsVariableAfterItsNextValueIsKnown() {
    KernelBuilder builder = new KernelBuilder();
    int target = builder.buffer(LaneType.I32);
    int source = builder.buffer(LaneType.I32);
    Value zero = builder.integer(0);
    Value one = builder.integer(1);
    builder.repeat(
        zero,
        builder.parameter(LaneType.I32, 0, 3),
        List.of(one),
        (_, columns) -> {
          Value next = builder.add(columns.getFirst(), 1);
          builder.add(
              new Instruction.Transpose(
                  target, zero, one, source, zero, one, one, columns.getFirst()));
          return List.of(next);
        });
    int[] copied = new int[4];
    InterpreterBackend.interpret(builder.build("growing"))
        .run(new Object[] {copied, new int[] {5, 6, 7, 8}}, new long[] {2});
    assertArrayEquals(new int[] {5, 6, 0, 0}, copied);
  }
}
