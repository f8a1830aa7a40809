package dev.tvec.usage;

import static dev.tvec.usage.Expect.faults;
import static dev.tvec.usage.Expect.holds;
import static dev.tvec.usage.Expect.mentions;
import static dev.tvec.usage.Expect.refuses;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.tvec.Bool;
import dev.tvec.Engine;
import dev.tvec.F32;
import dev.tvec.F64;
import dev.tvec.I16;
import dev.tvec.I32;
import dev.tvec.I64;
import dev.tvec.I8;
import dev.tvec.Nesting;
import dev.tvec.Rng;
import dev.tvec.TVec;
import dev.tvec.TVecs;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.Channels;
import java.nio.channels.Pipe;
import java.nio.channels.ReadableByteChannel;
import java.util.Arrays;
import java.util.List;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

class StreamTest {
  private static final int PIECE = 131_072;
  private static final int[] LENGTHS = {0, 4097, PIECE, 2 * PIECE + 1, 6 * PIECE + 12_345};

  private record Affine(F32 scale, F32 shift) {}

  private static byte[] bytes(TVec<?> vector) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    vector.copyOut(Channels.newChannel(out));
    return out.toByteArray();
  }

  private static ReadableByteChannel channel(TVec<?> vector) {
    return Channels.newChannel(new ByteArrayInputStream(bytes(vector)));
  }

  /** The program gives the same bits on a stream as in memory. */
  private static void sameAsInMemory(Function<F32, List<TVec<?>>> program) {
    for (int length : LENGTHS) {
      F32 values = new Rng(length).normalF32(length).eval();
      List<TVec<?>> streamed = program.apply(F32.stream(channel(values)));
      TVecs.evalAll(streamed.toArray(new TVec<?>[0]));
      List<TVec<?>> expected = program.apply(values);
      for (int i = 0; i < expected.size(); i++) {
        assertArrayEquals(
            bytes(expected.get(i)), bytes(streamed.get(i)), "result " + i + " of length " + length);
      }
    }
  }

  @Test
  void elementWiseWorkAndReductions() {
    F32 table = F32.of(3, 1, 4);
    sameAsInMemory(
        x ->
            List.of(
                x.exp().add(x.indexAlong(0).toF32()),
                table.gather(x.toI32(), F32.constant(9)),
                TVecs.loop(3, x, (_, y) -> y.mul(x).add(table.addReduce())),
                x.addReduce().div(x.size(0).toF32()),
                x.dot(x),
                x.gt(0).count(),
                x.maxIndex()));
  }

  @Test
  void aShortLastPieceKeepsTheOrderOfASumAlongTheAxis() {
    for (int tail = 28; tail < 32; tail++) {
      for (int length : new int[] {tail, PIECE + tail}) {
        // Zeros before the tail leave its rounding in plain sight.
        F32 weights = I32.index(length).ge(length - tail).toF32();
        F32 values = new Rng(length).normalF32(length).mul(weights).eval();
        assertEquals(values.addReduce(0).item(), F32.stream(channel(values)).addReduce(0).item());
      }
    }
  }

  @Test
  void scans() {
    sameAsInMemory(
        x ->
            List.of(
                x.addScan(),
                x.addScanExclusive(),
                x.addScan().maxScan().addReduce(),
                x.mul(0).neg().abs().neg().addScan()));
  }

  @Test
  void aUsersOperatorOverRecords() {
    Affine identity = new Affine(F32.constant(1), F32.constant(0));
    BinaryOperator<Affine> compose =
        (f, g) -> new Affine(f.scale().mul(g.scale()), f.shift().mul(g.scale()).add(g.shift()));
    sameAsInMemory(
        x -> {
          Affine steps = new Affine(x.mul(1e-4).add(1), x);
          return List.of(
              TVecs.reduce(steps, identity, compose).shift(),
              TVecs.scan(steps, identity, compose).shift());
        });
  }

  @Test
  void packsAndHistograms() {
    sameAsInMemory(
        x -> {
          Bool keep = x.gt(-1);
          F32 kept = x.pack(keep).mul(x.abs().pack(keep));
          Nesting bins = Nesting.byKey(x.abs().min(3).toI32(), 4);
          return List.of(
              kept.addReduce(),
              kept.pack(kept.lt(1)),
              keep.applyNesting(bins).count(),
              x.applyNesting(bins).minReduce());
        });
  }

  @Test
  void everyTypeRoundTrips() {
    I32 x = I32.of(-3, 0, 100);
    holds(Bool.stream(channel(x.ne(0))), 1, 0, 1);
    holds(I8.stream(channel(x.toI8())), -3, 0, 100);
    holds(I16.stream(channel(x.toI16())), -3, 0, 100);
    holds(I64.stream(channel(x.toI64())), -3, 0, 100);
    holds(F64.stream(channel(x.toF64())), -3, 0, 100);
    assertEquals(-3, ByteBuffer.wrap(bytes(x)).order(ByteOrder.nativeOrder()).getInt());
  }

  @Test
  void aSinkSharesItsPassWithReductions() {
    I32 x = I32.stream(channel(I32.index(300_000)));
    I64 sum = x.toI64().addReduce();
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    x.neg().copyOut(Channels.newChannel(out), sum);
    assertArrayEquals(bytes(I32.index(300_000).neg()), out.toByteArray());
    holds(TVecs.loop(2, I64.of(0), (_, y) -> y.add(sum)), 300_000.0 * 299_999);
    mentions(
        assertThrows(IllegalStateException.class, () -> x.maxReduce().item()),
        "read already",
        "evalAll");
  }

  @Test
  void aDestinationMustHaveItsLength() {
    int[] into = new int[3];
    I32.stream(channel(I32.index(3))).add(1).copyOut(MemorySegment.ofArray(into));
    assertArrayEquals(new int[] {1, 2, 3}, into);
    refuses(() -> I32.stream(channel(I32.index(4))).copyOut(into), "longer");
    refuses(() -> I32.stream(channel(I32.index(2))).copyOut(into), "2 elements");
  }

  @Test
  void streamsGoInStepOnlyIfTheyMeet() {
    holds(I32.stream(channel(I32.of(1, 2))).mul(I32.stream(channel(I32.of(3, 4)))), 3, 8);
    holds(
        I32.stream(channel(I32.of(1, 2)))
            .addReduce()
            .add(I32.stream(channel(I32.of(4))).addReduce()),
        7);
    faults(
        IllegalArgumentException.class,
        I32.stream(channel(I32.of(1, 2))).mul(I32.stream(channel(I32.of(3)))),
        "one length");
  }

  @Test
  void whatNeedsTwoPassesIsRefusedBeforeAnythingIsRead() {
    F32 x = F32.stream(channel(F32.of(1, 2, 3)));
    faults(IllegalStateException.class, x.sub(x.addReduce()), "two passes");
    Rng rng = new Rng(1);
    for (TVec<?> refused :
        List.of(
            x.sort(),
            x.reverse(),
            x.shiftPermute(1),
            x.slice(0, 2),
            x.concat(x),
            x.gather(x.toI32()),
            x.add(F32.of(1, 2, 3)),
            x.add(x.pack(x.gt(0))),
            x.applyNesting(Nesting.byKey(x.toI32(), 4)).addReduce(),
            TVecs.map((F32 y) -> y.add(rng.uniformF32()), x),
            TVecs.loop(2, x, (_, y) -> y.sub(y.addReduce())))) {
      faults(IllegalStateException.class, refused, "one pass");
    }
    mentions(assertThrows(IllegalStateException.class, x::length), "size(0)");
    holds(x.eval().reverse(), 3, 2, 1);
  }

  @Test
  void holdingAStreamCountsAgainstTheMemoryLimit() {
    I32 x = I32.stream(channel(I32.index(3 * PIECE)));
    try (Engine engine = Engine.builder().memoryLimit(2 << 20).build()) {
      mentions(
          assertThrows(IllegalStateException.class, () -> engine.run(x::eval)), "memory limit");
    }
  }

  @Test
  void aFaultHasItsPositionInTheStream() {
    faults(
        ArithmeticException.class,
        I32.stream(channel(I32.index(300_000))).sub(200_000).rdiv(1),
        "position 200000 ");
  }

  @Test
  void theTargetMayBeATableThatTheStreamGathersFrom() {
    int length = 2 * PIECE + 1;
    int[] table = I32.index(length).copyOut();
    I32 backwards = I32.index(length).reverse();
    I32.wrap(table).gather(I32.stream(channel(backwards))).copyOut(table);
    assertArrayEquals(backwards.copyOut(), table);
  }

  @Test
  void aBadChannelIsNamed() throws IOException {
    faults(
        IllegalArgumentException.class,
        I32.stream(channel(I8.of(new byte[6]))),
        "2 of the 4 bytes");
    ReadableByteChannel closing = channel(I32.of(1));
    I32 x = I32.stream(closing);
    closing.close();
    faults(UncheckedIOException.class, x, "cannot read");
    refuses(() -> I32.stream(closing), "closed");
    Pipe pipe = Pipe.open();
    try (Pipe.SourceChannel source = pipe.source();
        Pipe.SinkChannel _ = pipe.sink()) {
      source.configureBlocking(false);
      refuses(() -> I32.stream(source), "must block");
    }
  }

  @Test
  void fourTimesTheHeapPassesThrough() throws Exception {
    assertEquals("" + (3L << 25), SmallHeap.run(Flood.class));
  }

  static final class Flood {
    public static void main(String[] args) {
      InputStream zeros =
          new InputStream() {
            private int left = 1 << 28;

            @Override
            public int read() {
              return read(new byte[1], 0, 1) < 0 ? -1 : 0;
            }

            @Override
            public int read(byte[] into, int at, int most) {
              int count = Math.min(most, left);
              Arrays.fill(into, at, at + count, (byte) 0);
              left -= count;
              return count == 0 && most > 0 ? -1 : count;
            }
          };
      I64 threes = I64.stream(Channels.newChannel(zeros)).add(3);
      I64 sum = threes.addReduce();
      threes.copyOut(Channels.newChannel(java.io.OutputStream.nullOutputStream()), sum);
      System.out.println(sum.item());
    }
  }
}
