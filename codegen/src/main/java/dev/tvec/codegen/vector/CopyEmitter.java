package dev.tvec.codegen.vector;

import static dev.tvec.codegen.vector.ScalarOperations.typeOf;
import static dev.tvec.codegen.vector.VectorApi.MASK;
import static dev.tvec.codegen.vector.VectorApi.VECTOR;

import dev.tvec.codegen.vector.MethodWriter.Local;
import dev.tvec.spi.Instruction.Copy;
import dev.tvec.spi.LaneType;
import java.util.ArrayList;
import java.util.List;
import net.bytebuddy.jar.asm.Opcodes;
import net.bytebuddy.jar.asm.Type;

/** Emits one {@link Copy}. Each vector that it stores is a blend of rearranged source vectors. */
final class CopyEmitter {
  private static final int MOST_REARRANGEMENTS = 64;

  /** A loaded vector, which starts {@code start} elements from a group's first in one way. */
  private record Loaded(int way, int start, Local vector) {}

  private final ScalarEmitter scalars;
  private final MethodWriter method;
  private final Copy copy;
  private final LaneType type;
  private final int lanes;
  private final VectorApi api;

  CopyEmitter(ScalarEmitter scalars, Copy copy) {
    this.scalars = scalars;
    this.method = scalars.method;
    this.copy = copy;
    this.type = scalars.owner.kernel.buffers().get(copy.source());
    this.lanes = scalars.owner.bits / Byte.SIZE / type.bytes();
    this.api = new VectorApi(method, scalars.owner.fields, lanes);
  }

  void emit() {
    long sources = copy.ways() * Math.abs((long) copy.step());
    if (!scalars.owner.machine.rearranges(lanes)
        || sources >= lanes
        || sources * copy.ways() > MOST_REARRANGEMENTS) {
      elements();
      return;
    }
    scalars.push(copy.count());
    method.push(lanes);
    method.branch(Opcodes.IF_ICMPLT, this::elements, this::groups);
  }

  private void elements() {
    method.push(0);
    Local position = method.keep(Type.INT_TYPE);
    method.loop(
        position,
        () -> scalars.push(copy.count()),
        1,
        _ -> {
          for (int way = 0; way < copy.ways(); way++) {
            pushTarget(position, way);
            pushSource(position, way, 0);
            method.op(typeOf(type).getOpcode(Opcodes.IALOAD));
            method.op(typeOf(type).getOpcode(Opcodes.IASTORE));
          }
        });
  }

  /** The last group overlaps the one before it. */
  private void groups() {
    method.push(0);
    Local position = method.keep(Type.INT_TYPE);
    method.loop(
        position,
        () -> scalars.push(copy.count()),
        lanes,
        _ -> {
          method.load(position);
          scalars.push(copy.count());
          method.op(Opcodes.ISUB, lanes);
          method.invokeStatic(Math.class, "min", Type.INT_TYPE, Type.INT_TYPE, Type.INT_TYPE);
          Local first = method.keep(Type.INT_TYPE);
          List<Loaded> loaded = load(first);
          for (int place = 0; place < copy.ways() * lanes; place += lanes) {
            blend(loaded, place);
            int at = place;
            api.store(type, () -> pushTarget(first, at));
          }
        });
  }

  /** Reads nothing beyond the group's own first and last elements. */
  private List<Loaded> load(Local first) {
    int reach = (lanes - 1) * copy.step();
    int lastStart = Math.max(reach, 0) - (lanes - 1);
    List<Loaded> loaded = new ArrayList<>();
    for (int i = 0; i < copy.ways() * Math.abs(copy.step()); i++) {
      int way = i % copy.ways();
      int start = Math.min(Math.min(reach, 0) + i / copy.ways() * lanes, lastStart);
      api.load(type, () -> pushSource(first, way, start));
      api.sharpen(type);
      loaded.add(new Loaded(way, start, method.keep(VectorApi.vectorOf(type))));
    }
    return loaded;
  }

  /** Pushes the vector that starts at {@code place} in the group's part of the target. */
  private void blend(List<Loaded> loaded, int place) {
    long filled = 0;
    for (Loaded each : loaded) {
      int[] from = new int[lanes];
      long taken = 0;
      for (int lane = 0; lane < lanes; lane++) {
        int at = (place + lane) / copy.ways() * copy.step() - each.start();
        if ((place + lane) % copy.ways() == each.way() && at >= 0 && at < lanes) {
          from[lane] = at;
          taken |= 1L << lane;
        }
      }
      if ((taken & ~filled) != 0) {
        method.load(each.vector());
        api.rearrange(type, from);
        api.sharpen(type);
        if (filled != 0) {
          api.pushMask(type, taken);
          api.call(type, "blend", VECTOR, MASK);
          api.sharpen(type);
        }
        filled |= taken;
      }
    }
  }

  private void pushTarget(Local position, int place) {
    scalars.pushElement(copy.target(), copy.targetOffset(), null);
    addScaled(position, copy.ways(), place);
  }

  private void pushSource(Local position, int way, int place) {
    scalars.pushElement(copy.source(), copy.sourceOffset(), null);
    scalars.push(copy.gap());
    method.op(Opcodes.IMUL, way);
    method.op(Opcodes.IADD);
    addScaled(position, copy.step(), place);
  }

  private void addScaled(Local position, int scale, int place) {
    method.load(position);
    method.op(Opcodes.IMUL, scale);
    method.op(Opcodes.IADD);
    method.op(Opcodes.IADD, place);
  }
}
