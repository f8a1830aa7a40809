package dev.tvec.usage;

import static dev.tvec.usage.Expect.faults;
import static dev.tvec.usage.Expect.kernels;
import static dev.tvec.usage.Expect.lazily;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.tvec.Bool;
import dev.tvec.Border;
import dev.tvec.F64;
import dev.tvec.I32;
import dev.tvec.Nesting;
import dev.tvec.TVec;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Operators on lengths that depend on data stay lazy, and give what they give on known lengths. */
class UnknownLengthTest {
  private static List<TVec<?>> program(I32 v) {
    I32 matrix = v.reshape(-1, 3);
    F64 reals = matrix.toF64();
    I32 nested = v.applyNesting(Nesting.ofFlags(v.gt(3)));
    I32 keyed = v.applyNesting(Nesting.byKey(v.and(1), 2));
    Nesting counts = Nesting.ofLengths(v);
    return List.of(
        v.size(0),
        matrix.indexAlong(0),
        v.add(v.reverse()),
        v.addScan(),
        v.minIndex(),
        v.sort(),
        v.sortIndex(),
        v.gather(v),
        v.gather(v.sub(2), v),
        v.scatter(v, v),
        v.slice(1, 4),
        v.concat(v),
        v.expand(1),
        v.replace(0, 1, 3, 1, v.scalar(9)),
        v.broadcastTo(2, 6),
        v.shiftPermute(Border.MIRROR, 2),
        v.pack(v.gt(2)).unpack(v.gt(2), v.neg()),
        v.split(v.gt(2)),
        v.toF32().polynomial(4),
        v.scan(v.scalar(0), I32::xor),
        matrix.transpose(),
        matrix.maxIndex(0),
        matrix.take(0, v.and(1)),
        matrix.gatherWithin(matrix.rem(3)),
        reals.matmul(reals.transpose()),
        reals.transpose().matmul(reals.addReduce(1)),
        nested.addReduce(),
        nested.reverse(),
        nested.maxIndex(),
        nested.sort(),
        nested.shiftPermute(Border.WRAP, 1),
        nested.split(nested.gt(1)).addReduce(),
        nested.pack(nested.gt(1)).addReduce(),
        nested.gatherWithin(nested.sortIndex()),
        nested.nest(Nesting.ofLengths(I32.of(1, 2))).addReduce().addReduce(),
        keyed.addScan(),
        keyed.group(),
        keyed.minIndex(),
        keyed.pack(keyed.gt(1)).addReduce(),
        v.distribute(counts).segmentIndex(),
        Nesting.ofOffsets(v.sort()).lengths());
  }

  @Test
  void everyOperatorWaitsForTheLength() {
    I32 known = I32.of(3, 5, 0, 1, 4, 2);
    List<TVec<?>> expected = program(known);
    for (int i = 0; i < expected.size(); i++) {
      List<TVec<?>> actual = new ArrayList<>();
      assertEquals(0, kernels(() -> actual.addAll(program(lazily(known)))));
      assertArrayEquals(
          expected.get(i).toF64().copyOut(), actual.get(i).toF64().copyOut(), "result " + i);
      assertArrayEquals(expected.get(i).dims(), actual.get(i).dims(), "result " + i);
    }
  }

  @Test
  void aWrongLengthIsReportedAtEvaluation() {
    I32 three = I32.of(0, 1, 2);
    Class<IllegalArgumentException> type = IllegalArgumentException.class;
    faults(type, lazily(three).slice(0, 4), "slice", "[3]");
    faults(type, lazily(three).reshape(2, 2), "reshape", "[3]");
    faults(type, lazily(three).pack(Bool.of(true)), "pack", "[3]", "[1]");
    faults(type, lazily(F64.of(1)).dot(F64.of(1, 2)), "dot", "[1]", "[2]");
    faults(type, F64.identity(2).matmul(lazily(F64.of(1))), "matmul", "[1]");
    faults(
        type,
        lazily(three).applyNesting(Nesting.ofLengths(I32.of(2))).addReduce(),
        "must be 3",
        "UnknownLengthTest.java");
    faults(
        IndexOutOfBoundsException.class,
        three.scatter(three.add(1), lazily(three)),
        "scatter",
        "UnknownLengthTest.java");
  }
}
