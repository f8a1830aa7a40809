package dev.tvec.codegen.vector;

import static dev.tvec.codegen.vector.VectorApi.MASK;
import static dev.tvec.codegen.vector.VectorApi.VECTOR;
import static dev.tvec.spi.Instruction.PrefixSum.GROUP;

import dev.tvec.codegen.vector.MethodWriter.Local;
import dev.tvec.codegen.vector.VectorApi.Kind;
import dev.tvec.spi.Instruction.PrefixSum;
import dev.tvec.spi.LaneType;
import dev.tvec.spi.Value;
import dev.tvec.vip.PrefixSums;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import net.bytebuddy.jar.asm.Opcodes;
import net.bytebuddy.jar.asm.Type;

/** Emits one {@link PrefixSum}. A whole group stays in registers. */
final class PrefixSumEmitter {
  private final ScalarEmitter scalars;
  private final MethodWriter method;
  private final PrefixSum sum;
  private final LaneType type;
  private final int lanes;
  private final VectorApi api;

  PrefixSumEmitter(ScalarEmitter scalars, PrefixSum sum) {
    this.scalars = scalars;
    this.method = scalars.method;
    this.sum = sum;
    this.type = scalars.owner.kernel.buffers().get(sum.source());
    this.lanes = scalars.owner.bits / Byte.SIZE / type.bytes();
    this.api = new VectorApi(method, scalars.owner.fields, lanes);
  }

  void emit() {
    method.push(0);
    Local position = method.keep(Type.INT_TYPE);
    if (scalars.owner.machine.rearranges(lanes)) {
      scalars.push(sum.count());
      method.op(Opcodes.ISUB, GROUP - 1);
      Local limit = method.keep(Type.INT_TYPE);
      method.loop(position, () -> method.load(limit), GROUP, _ -> group(position));
    }
    scalars.pushElement(sum.target(), sum.targetOffset(), position);
    scalars.pushElement(sum.source(), sum.sourceOffset(), position);
    scalars.push(sum.count());
    method.load(position);
    method.op(Opcodes.ISUB);
    Type array = Type.getType(Object.class);
    Type[] arguments = {array, Type.INT_TYPE, array, Type.INT_TYPE, Type.INT_TYPE};
    method.invokeStatic(PrefixSums.class, "write", Type.VOID_TYPE, arguments);
  }

  private void group(Local position) {
    int place = 0;
    for (Local vector : byHalves(position, 0, GROUP)) {
      method.load(vector);
      api.store(type, element(sum.target(), sum.targetOffset(), position, place));
      place += lanes;
    }
  }

  /** The vectors that hold the sums of {@code length} elements from a place in the group. */
  private List<Local> byHalves(Local position, int place, int length) {
    if (length == lanes) {
      api.load(type, element(sum.source(), sum.sourceOffset(), position, place));
      return List.of(withinVector(keep()));
    }
    List<Local> vectors = new ArrayList<>(byHalves(position, place, length / 2));
    int[] last = new int[lanes];
    Arrays.fill(last, lanes - 1);
    method.load(vectors.getLast());
    api.rearrange(type, last);
    Local total = keep();
    for (Local vector : byHalves(position, place + length / 2, length / 2)) {
      method.load(vector);
      api.pushOperator("ADD", Kind.ASSOCIATIVE);
      method.load(total);
      api.call(type, "lanewise", Kind.BINARY.type(), VECTOR);
      vectors.add(keep());
    }
    return vectors;
  }

  private Local withinVector(Local elements) {
    Local vector = elements;
    for (int half = 1; half < lanes; half *= 2) {
      int[] partners = new int[lanes];
      long secondHalves = 0;
      for (int lane = half; lane < lanes; lane = PrefixSums.nextInSecondHalf(lane, half)) {
        partners[lane] = PrefixSums.endOfFirstHalf(lane, half);
        secondHalves |= 1L << lane;
      }
      method.load(vector);
      api.pushOperator("ADD", Kind.ASSOCIATIVE);
      method.load(vector);
      api.rearrange(type, partners);
      api.pushMask(type, secondHalves);
      api.call(type, "lanewise", Kind.BINARY.type(), VECTOR, MASK);
      vector = keep();
    }
    return vector;
  }

  private Local keep() {
    api.sharpen(type);
    return method.keep(VectorApi.vectorOf(type));
  }

  private Runnable element(int buffer, Value offset, Local position, int place) {
    return () -> {
      scalars.pushElement(buffer, offset, position);
      method.op(Opcodes.IADD, place);
    };
  }
}
