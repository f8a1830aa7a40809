package dev.tvec.codegen.vector;

import static dev.tvec.spi.LaneType.I16;
import static dev.tvec.spi.LaneType.I32;
import static dev.tvec.spi.LaneType.I8;

import dev.tvec.codegen.vector.MethodWriter.Local;
import dev.tvec.spi.Instruction.Compress;
import dev.tvec.spi.LaneType;
import net.bytebuddy.jar.asm.Opcodes;
import net.bytebuddy.jar.asm.Type;

/**
 * Emits one {@link Compress}. Both of its loops store whether or not a lane is kept, and then step
 * past what was kept, so they need neither a branch nor a masked store.
 */
final class CompressEmitter {
  private final ScalarEmitter scalars;
  private final MethodWriter method;
  private final Compress compress;
  private final LaneType type;

  /** Few machines compress narrower lanes, so those are widened on the way. */
  private final LaneType wide;

  CompressEmitter(ScalarEmitter scalars, Compress compress) {
    this.scalars = scalars;
    this.method = scalars.method;
    this.compress = compress;
    this.type = scalars.owner.kernel.buffers().get(compress.source());
    this.wide = type == I8 || type == I16 ? I32 : type;
  }

  void emit() {
    method.push(0);
    Local kept = scalars.defineVariable(compress.result());
    method.push(0);
    Local position = method.keep(Type.INT_TYPE);
    int lanes = scalars.owner.bits / Byte.SIZE / wide.bytes();
    if (scalars.owner.machine.compresses(wide, lanes)
        && lanes * type.bytes() >= VectorApi.LEAST_BYTES) {
      scalars.push(compress.count());
      method.op(Opcodes.ISUB, lanes - 1);
      Local limit = method.keep(Type.INT_TYPE);
      VectorApi api = new VectorApi(method, scalars.owner.fields, lanes);
      method.loop(position, () -> method.load(limit), lanes, _ -> group(api, position, kept));
    }
    method.loop(position, () -> scalars.push(compress.count()), 1, _ -> element(position, kept));
  }

  private void group(VectorApi api, Local position, Local kept) {
    api.loadMask(wide, () -> pushMask(position));
    Local mask = method.keep(VectorApi.MASK);
    api.load(type, () -> pushSource(position));
    api.convert(type, wide);
    method.load(mask);
    api.call(wide, "compress", VectorApi.MASK);
    api.convert(wide, type);
    api.store(type, () -> pushTarget(kept));
    method.load(mask);
    api.callMask("trueCount", Type.INT_TYPE);
    advance(kept);
  }

  private void element(Local position, Local kept) {
    Type element = ScalarOperations.typeOf(type);
    pushMask(position);
    method.op(Opcodes.BALOAD);
    pushTarget(kept);
    pushSource(position);
    method.op(element.getOpcode(Opcodes.IALOAD));
    method.op(element.getOpcode(Opcodes.IASTORE));
    advance(kept);
  }

  private void pushTarget(Local kept) {
    scalars.pushBuffer(compress.target());
    method.load(kept);
  }

  private void pushMask(Local position) {
    scalars.pushElement(compress.mask(), compress.maskOffset(), position);
  }

  private void pushSource(Local position) {
    scalars.pushElement(compress.source(), compress.sourceOffset(), position);
  }

  private void advance(Local kept) {
    method.load(kept);
    method.op(Opcodes.IADD);
    method.store(kept);
  }
}
