package dev.tvec.usage;

import static dev.tvec.usage.Expect.faults;
import static dev.tvec.usage.Expect.holds;
import static dev.tvec.usage.Expect.refuses;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.tvec.Bool;
import dev.tvec.I32;
import dev.tvec.I64;
import dev.tvec.Nesting;
import dev.tvec.TVec;
import java.util.List;
import org.junit.jupiter.api.Test;

class NestingTest {
  private static final Class<IllegalArgumentException> BAD = IllegalArgumentException.class;

  private final I32 v = I32.nested(new int[][] {{1, 2}, {}, {3, 4, 5}});
  private final I32 five = v.flatten();

  @Test
  void threeWaysToSaySegments() {
    Nesting flags = Nesting.ofFlags(Bool.of(true, false, true, false, false));
    for (Nesting nesting :
        List.of(
            Nesting.ofLengths(I32.of(2, 3).toI8()), Nesting.ofOffsets(I64.of(0, 2, 5)), flags)) {
      holds(nesting.lengths(), 2, 3);
      holds(nesting.offsets(), 0, 2, 5);
      holds(I32.of(7, 8).distribute(nesting), 7, 7, 8, 8, 8);
      holds(five.applyNesting(nesting).addReduce(), 3, 12);
    }
    holds(Nesting.ofFlags(Bool.of(false, true)).lengths(), 1, 1);
    holds(Nesting.ofFlags(Bool.of()).offsets(), 0);
  }

  @Test
  void levelsPeelOffOneByOne() {
    I32 deep = v.nest(Nesting.ofLengths(I32.of(1, 2))).nest(Nesting.ofLengths(I32.of(2, 0)));
    assertEquals("I32[5] in 3 segments in 2 segments in 2 segments", deep.toString());
    holds(deep.addReduce().addScan(), 3, 0, 12);
    holds(deep.addReduce().addReduce().addReduce(), 15, 0);
    holds(deep.pack(deep.ne(4)).addReduce().addReduce(), 3, 8);
    holds(deep.split(deep.gt(3)).addReduce().maxIndex(), 1, 2);
    holds(deep.sub(deep.minReduce().distribute(deep.nesting())).addReduce().addReduce(), 1, 3);
    holds(five.applyNesting(deep.nesting()).addReduce().addReduce(), 3, 12);
  }

  @Test
  void depthHasNoLimit() {
    I32 deep = v;
    Nesting singles = Nesting.ofLengths(I32.of(1, 1, 1));
    for (int level = 0; level < 40; level++) {
      deep = deep.nest(singles);
    }
    for (int level = 0; level <= 40; level++) {
      deep = deep.add(deep).addReduce().shr(1);
    }
    holds(deep.addReduce(), 15);
  }

  @Test
  void segmentsMayHaveKeys() {
    I32 keyed = v.nest(Nesting.byKey(I32.of(1, 0, 1), 2));
    holds(keyed.addReduce().addReduce(), 0, 15);
    holds(keyed.split(keyed.gt(1)).addReduce().maxReduce(), 0, 12);
  }

  @Test
  void flatCountsAsOneSegment() {
    I32 split = five.split(five.gt(3));
    holds(split, 4, 5, 1, 2, 3);
    holds(split.nesting().lengths(), 2, 3);
    holds(five.segmentIndex(), 0, 1, 2, 3, 4);
  }

  @Test
  void aGatherTakesItsIndexsNesting() {
    holds(I32.index(9).mul(10).gather(v).addReduce(), 30, 0, 120);
    holds(v.gatherWithin(I32.nested(new int[][] {{1, 1, 0}, {}, {2}})).addReduce(), 5, 0, 5);
    holds(v.scalar(4).distribute(v.nesting()).addReduce(), 8, 0, 12);
    faults(
        IndexOutOfBoundsException.class,
        v.gatherWithin(v.sub(1)),
        "gatherWithin",
        "index 3",
        "position 3");
  }

  @Test
  void badSegmentsNameThePositionAndValue() {
    faults(
        BAD,
        sums(Nesting.ofLengths(I32.of(7, -2))),
        "ofLengths",
        "-2",
        "position 1",
        "NestingTest.java");
    faults(
        BAD,
        sums(Nesting.ofLengths(I64.of(Long.MAX_VALUE, Long.MAX_VALUE, 7))),
        "ofLengths",
        "overflows");
    faults(BAD, sums(Nesting.ofOffsets(I32.of(1, 5))), "ofOffsets", "offset 1", "position 0");
    faults(BAD, sums(Nesting.ofOffsets(I32.of(0, 4, 3, 5))), "ofOffsets", "offset 3", "position 2");
    faults(
        BAD,
        sums(Nesting.ofOffsets(I32.of(0, 2, 4))),
        "applyNesting",
        "offset 4",
        "position 2",
        "must be 5");
    faults(BAD, sums(Nesting.ofLengths(I32.of(1 << 30))), "applyNesting", "must be 5");
    refuses(() -> sums(Nesting.ofFlags(Bool.of(true))), "applyNesting", "[5]", "[1]");
    faults(BAD, v.nest(Nesting.ofLengths(I32.of(2))).addReduce().addReduce(), "nest", "must be 3");
    faults(BAD, I32.of(1, 2).distribute(Nesting.ofOffsets(I32.of(0, 9, 3))), "offset 3");
    faults(BAD, Nesting.ofLengths(I32.of(-1)).lengths(), "-1");
    refuses(() -> Nesting.ofOffsets(I32.of()), "ofOffsets", "empty");
    refuses(() -> Nesting.ofLengths(v), "ofLengths", "flat");
  }

  private I32 sums(Nesting nesting) {
    return five.applyNesting(nesting).addReduce();
  }

  @Test
  void aNestingThatMissedOneVectorStillFitsAnother() {
    Nesting pairs = Nesting.ofLengths(I32.of(2, 2));
    faults(BAD, sums(pairs), "must be 5");
    holds(I32.index(4).applyNesting(pairs).addReduce(), 1, 5);
    faults(BAD, sums(pairs), "must be 5");
  }

  @Test
  void badKeysNameThePositionAndValue() {
    Class<IndexOutOfBoundsException> type = IndexOutOfBoundsException.class;
    Nesting keys = Nesting.byKey(I64.of(0, 1, 1L << 32, -1, 0), 2);
    I32 keyed = five.applyNesting(keys);
    for (TVec<?> result :
        List.of(keyed.addReduce(), keyed.addScan(), keyed.group(), I32.of(1, 2).distribute(keys))) {
      faults(type, result, "byKey", "4294967296", "position 2", "NestingTest.java");
    }
    refuses(() -> Nesting.byKey(five, -1), "byKey", "-1");
    refuses(() -> Nesting.byKey(five, 1L << 31), "byKey", "2147483648");
    refuses(() -> I32.of(1).applyNesting(keys), "applyNesting", "[1]", "[5]");
  }

  @Test
  void nestingsAreComparedByTheirData() {
    I32 equal = five.applyNesting(Nesting.ofLengths(I32.of(2, 0, 3)));
    I32 other = five.applyNesting(Nesting.ofLengths(I32.of(2, 1, 2)));
    holds(v.add(equal).addReduce(), 6, 0, 24);
    faults(BAD, v.add(other), "add", "offset 3", "position 2", "NestingTest.java");
    faults(BAD, v.lt(other).flatten(), "lt");
    faults(BAD, v.pack(other.gt(0)), "pack");
    faults(BAD, v.pack(v.gt(1)).unpack(v.lt(5), v.scalar(0)), "unpack");
    I32 keyed = five.applyNesting(Nesting.byKey(five, 6));
    holds(keyed.mul(five.applyNesting(Nesting.byKey(five, 6))), 1, 4, 9, 16, 25);
    faults(
        BAD,
        keyed.mul(five.applyNesting(Nesting.byKey(five.min(4), 6))),
        "mul",
        "key 4",
        "position 4");
  }

  @Test
  void shapesThatCannotAgreeAreRefusedAtTheCall() {
    refuses(() -> v.add(five), "add", "distribute", "applyNesting", "flatten");
    refuses(() -> v.addReduce().sub(v), "sub", "I32[3]", "I32[5] in 3 segments");
    refuses(() -> v.add(five.applyNesting(Nesting.ofLengths(I32.of(5)))), "add", "1 segments");
    refuses(() -> v.add(five.applyNesting(Nesting.byKey(five, 3))), "add", "3 keys");
    refuses(() -> v.add(v.nest(Nesting.ofLengths(I32.of(3)))), "add");
    refuses(() -> five.pack(v.gt(0)), "pack");
    refuses(() -> five.distribute(v.nesting()), "distribute", "[5]", "[3]");
    refuses(() -> v.gatherWithin(five), "gatherWithin");
    refuses(() -> I32.of(1, 2).applyNesting(v.nesting()), "applyNesting", "[2]", "[5]");
  }

  @Test
  void whatHasNoMeaningIsRefused() {
    refuses(() -> v.reshape(5), "reshape", "flatten");
    refuses(() -> v.slice(0, 1), "slice", "dense");
    refuses(() -> v.concat(v), "concat");
    refuses(v::transpose, "transpose");
    refuses(() -> v.addReduce(0), "addReduce");
    refuses(() -> v.gather(five), "gather", "flat");
    refuses(() -> v.shiftPermute(1, 1), "shiftPermute", "one offset");
    refuses(v::group, "group", "byKey");
    refuses(five::nesting, "applyNesting");
    refuses(() -> five.nest(v.nesting()), "nest");
    refuses(() -> five.applyNesting(Nesting.byKey(five, 6)).nest(v.nesting()), "nest", "group");
    refuses(() -> five.expand(0).applyNesting(v.nesting()), "applyNesting", "[1, 5]");
  }
}
