package dev.tvec.codegen.vector;

import static dev.tvec.codegen.vector.ScalarOperations.typeOf;

import dev.tvec.codegen.vector.MethodWriter.Local;
import dev.tvec.spi.Instruction.Gather;
import dev.tvec.spi.LaneType;
import net.bytebuddy.jar.asm.Opcodes;
import net.bytebuddy.jar.asm.Type;

/** Emits a {@link Gather} for one group. The Vector API takes indices only from an array. */
final class GatherEmitter {
  private final ScalarEmitter scalars;
  private final MethodWriter method;
  private final VectorApi api;
  private final VectorForm form;

  GatherEmitter(ScalarEmitter scalars, VectorApi api, VectorForm form) {
    this.scalars = scalars;
    this.method = scalars.method;
    this.api = api;
    this.form = form;
  }

  /** Takes the vector of indices, and leaves the elements. */
  void emit(Gather gather) {
    LaneType type = gather.result().type();
    api.store(LaneType.I32, () -> pushSpill(LaneType.I32));
    if (scalars.owner.machine.gathers(type, form.lanes())) {
      api.gather(type, () -> scalars.pushBuffer(gather.buffer()), () -> pushSpill(LaneType.I32));
      return;
    }
    method.push(0);
    Local lane = method.keep(Type.INT_TYPE);
    method.loop(
        lane,
        () -> method.push(form.lanes()),
        1,
        _ -> {
          scalars.pushSpill(type);
          method.load(lane);
          scalars.pushBuffer(gather.buffer());
          scalars.pushSpill(LaneType.I32);
          method.load(lane);
          method.op(Opcodes.IALOAD);
          method.op(typeOf(type).getOpcode(Opcodes.IALOAD));
          method.op(typeOf(type).getOpcode(Opcodes.IASTORE));
        });
    if (type == LaneType.BOOL) {
      api.loadMask(form.maskType(), () -> pushSpill(type));
    } else {
      api.load(type, () -> pushSpill(type));
    }
  }

  private void pushSpill(LaneType type) {
    scalars.pushSpill(type);
    method.push(0);
  }
}
