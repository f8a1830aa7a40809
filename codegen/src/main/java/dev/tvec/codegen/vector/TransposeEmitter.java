package dev.tvec.codegen.vector;

import static dev.tvec.codegen.vector.ScalarOperations.typeOf;
import static dev.tvec.codegen.vector.VectorApi.MASK;
import static dev.tvec.codegen.vector.VectorApi.VECTOR;

import dev.tvec.codegen.vector.MethodWriter.Local;
import dev.tvec.spi.Instruction.Transpose;
import dev.tvec.spi.LaneType;
import dev.tvec.spi.Value;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import net.bytebuddy.jar.asm.Opcodes;
import net.bytebuddy.jar.asm.Type;

/** Emits one {@link Transpose}, by squares that are turned in registers. */
final class TransposeEmitter {
  /** Twice the side would take five times the shuffles, all of which C2 must compile. */
  private static final int LONGEST_SIDE = 8;

  private final ScalarEmitter scalars;
  private final MethodWriter method;
  private final Transpose transpose;
  private final LaneType type;
  private final int side;
  private final VectorApi api;

  TransposeEmitter(ScalarEmitter scalars, Transpose transpose) {
    this.scalars = scalars;
    this.method = scalars.method;
    this.transpose = transpose;
    this.type = scalars.owner.kernel.buffers().get(transpose.source());
    this.side = Math.min(LONGEST_SIDE, scalars.owner.bits / Byte.SIZE / type.bytes());
    this.api = new VectorApi(method, scalars.owner.fields, side);
  }

  void emit() {
    if (!scalars.owner.machine.rearranges(side)) {
      cover(1, this::element);
      return;
    }
    scalars.push(transpose.rows());
    scalars.push(transpose.columns());
    method.invokeStatic(Math.class, "min", Type.INT_TYPE, Type.INT_TYPE, Type.INT_TYPE);
    method.push(side);
    method.branch(
        Opcodes.IF_ICMPLT, () -> cover(1, this::element), () -> cover(side, this::square));
  }

  /** Writes {@code body} for the first row and column of each square of this size. */
  private void cover(int size, BiConsumer<Local, Local> body) {
    along(
        transpose.columns(),
        size,
        column -> along(transpose.rows(), size, row -> body.accept(row, column)));
  }

  /** The last step overlaps the one before it. */
  private void along(Value count, int size, Consumer<Local> body) {
    method.push(0);
    Local position = method.keep(Type.INT_TYPE);
    method.loop(
        position,
        () -> scalars.push(count),
        size,
        _ -> {
          method.load(position);
          scalars.push(count);
          method.op(Opcodes.ISUB, size);
          method.invokeStatic(Math.class, "min", Type.INT_TYPE, Type.INT_TYPE, Type.INT_TYPE);
          body.accept(method.keep(Type.INT_TYPE));
        });
  }

  private void element(Local row, Local column) {
    pushTarget(row, 0, column);
    pushSource(column, 0, row);
    method.op(typeOf(type).getOpcode(Opcodes.IALOAD));
    method.op(typeOf(type).getOpcode(Opcodes.IASTORE));
  }

  /** Each round exchanges one bit of the lane's number with that bit of the vector's. */
  private void square(Local row, Local column) {
    Local[] vectors = new Local[side];
    for (int i = 0; i < side; i++) {
      int ahead = i;
      api.load(type, () -> pushSource(column, ahead, row));
      vectors[i] = keep();
    }
    for (int bit = 1; bit < side; bit *= 2) {
      int[] partners = new int[side];
      long upper = 0;
      for (int lane = 0; lane < side; lane++) {
        partners[lane] = lane ^ bit;
        upper |= (lane & bit) == 0 ? 0 : 1L << lane;
      }
      for (int i = 0; i < side; i++) {
        if ((i & bit) == 0) {
          method.load(blend(vectors[i + bit], vectors[i], upper));
          api.rearrange(type, partners);
          Local moved = keep();
          vectors[i] = blend(vectors[i], moved, upper);
          vectors[i + bit] = blend(moved, vectors[i + bit], upper);
        }
      }
    }
    for (int i = 0; i < side; i++) {
      int ahead = i;
      method.load(vectors[i]);
      api.store(type, () -> pushTarget(row, ahead, column));
    }
  }

  private Local blend(Local otherwise, Local chosen, long lanes) {
    method.load(otherwise);
    method.load(chosen);
    api.pushMask(type, lanes);
    api.call(type, "blend", VECTOR, MASK);
    return keep();
  }

  private Local keep() {
    api.sharpen(type);
    return method.keep(VectorApi.vectorOf(type));
  }

  private void pushTarget(Local row, int ahead, Local column) {
    scalars.pushElement(transpose.target(), transpose.targetOffset(), column);
    addLines(row, ahead, transpose.targetGap());
  }

  private void pushSource(Local column, int ahead, Local row) {
    scalars.pushElement(transpose.source(), transpose.sourceOffset(), row);
    addLines(column, ahead, transpose.sourceGap());
  }

  private void addLines(Local first, int ahead, Value gap) {
    method.load(first);
    method.op(Opcodes.IADD, ahead);
    scalars.push(gap);
    method.op(Opcodes.IMUL);
    method.op(Opcodes.IADD);
  }
}
