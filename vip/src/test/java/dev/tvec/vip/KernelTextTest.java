package dev.tvec.vip;

import static dev.tvec.spi.LaneType.BOOL;
import static dev.tvec.spi.LaneType.F32;
import static dev.tvec.spi.LaneType.I32;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tvec.spi.Kernel;
import dev.tvec.spi.Opcode;
import dev.tvec.spi.Value;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The printer, and the verifier, whose messages quote it. */
class KernelTextTest {
  private final KernelBuilder builder = new KernelBuilder();
  private final int data = builder.buffer(F32);
  private final Value count = builder.parameter(I32, 0, 64);
  private final Value zero = builder.integer(0);

  @Test
  void printsBlocksAndVariables() {
    builder.lanes(
        count,
        false,
        () -> {
          List<Value> last =
              builder.repeat(
                  zero,
                  count,
                  List.of(builder.load(data, zero)),
                  (_, now) -> List.of(builder.multiply(now.getFirst(), builder.real(F32, 1.5))));
          builder.store(data, zero, last.getFirst());
        });
    Kernel kernel = builder.build("grow");
    KernelVerifier.verify(kernel);
    assertEquals(
        """
        kernel "grow" (b0: F32[]) {
          u0: I32 = argument 0  // samples 0..64
          u1: I32 = 0
          u5: F32 = 1.5
          lanes u0 {
            v2: F32 = load b0[u1]
            repeat u3 from u1 below u0 with v4: F32 = v2 {
              v6: F32 = mul v4, u5
              next v4 = v6
            }
            store b0[u1], v4
          }
        }
        """,
        KernelPrinter.print(kernel));
  }

  private void assertRefused(String cause) {
    String message =
        assertThrows(
                IllegalArgumentException.class, () -> KernelVerifier.verify(builder.build("bad")))
            .getMessage();
    assertTrue(message.startsWith(cause) && message.contains("kernel \"bad\""), message);
  }

  @Test
  void refusesAValueOutsideItsBlock() {
    Value[] inner = new Value[1];
    builder.each(zero, count, i -> inner[0] = builder.load(data, i));
    builder.store(data, zero, inner[0]);
    assertRefused("u3 is not in scope");
  }

  @Test
  void refusesMixedTypes() {
    builder.compute(Opcode.ADD, builder.load(data, zero), count);
    assertRefused("u3 has types that ADD refuses");
  }

  @Test
  void refusesAStoreOfAnotherType() {
    builder.store(data, zero, count);
    assertRefused("u0 is I32 where F32 is needed");
  }

  @Test
  void refusesAVaryingOffset() {
    builder.lanes(
        count, false, () -> builder.load(data, builder.convert(builder.load(data, zero), I32)));
    assertRefused("v3 must be uniform");
  }

  @Test
  void refusesWhenInsideLanes() {
    builder.lanes(count, false, () -> builder.when(builder.constant(BOOL, 1), () -> {}));
    assertRefused("when is inside lanes");
  }

  @Test
  void refusesABadlyEncodedConstant() {
    builder.constant(I32, 1L << 31);
    assertRefused("u2 is not encoded");
  }
}
