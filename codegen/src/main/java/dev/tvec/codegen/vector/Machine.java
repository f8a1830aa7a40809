package dev.tvec.codegen.vector;

import dev.tvec.spi.Instruction;
import dev.tvec.spi.LaneType;
import dev.tvec.spi.Opcode;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;

/**
 * The table of what C2 turns into vector instructions. The Vector API runs anything else on boxed
 * lanes, which is far slower than scalar code.
 *
 * @param bits the width of the widest vectors
 */
record Machine(Family family, int bits) {
  static final String MODULE = "jdk.incubator.vector";

  enum Family {
    AVX512,
    /** Any x86 whose vectors are narrower than 512 bits. */
    AVX2,
    /** Any other processor. */
    NEON
  }

  private static final class Host {
    static final Machine MACHINE = detect();
  }

  /** This JVM's machine. Asking for it also lets generated classes read the Vector API. */
  static Machine host() {
    return Host.MACHINE;
  }

  private static Machine detect() {
    Module api = ModuleLayer.boot().findModule(MODULE).orElseThrow();
    Machine.class.getModule().addReads(api);
    int bits;
    try {
      Class<?> shape = Class.forName(api, MODULE + ".VectorShape");
      // Method.invoke would parse annotations, which takes 30 ms in a fresh JVM.
      MethodHandles.Lookup lookup = MethodHandles.publicLookup();
      Object preferred =
          lookup.findStatic(shape, "preferredShape", MethodType.methodType(shape)).invoke();
      int widest =
          (int)
              lookup
                  .findVirtual(shape, "vectorBitSize", MethodType.methodType(int.class))
                  .invoke(preferred);
      bits = Math.min(512, Integer.highestOneBit(widest));
    } catch (Throwable e) {
      throw new IllegalStateException("The Vector API does not tell its preferred shape", e);
    }
    String architecture = System.getProperty("os.arch");
    if (architecture.equals("amd64") || architecture.equals("x86_64")) {
      return new Machine(bits == 512 ? Family.AVX512 : Family.AVX2, bits);
    }
    return new Machine(Family.NEON, bits);
  }

  int registers() {
    return family == Family.AVX2 ? 16 : 32;
  }

  boolean hasLongAbsolute() {
    return family != Family.AVX2;
  }

  boolean castsBetweenLongAndReal() {
    return family != Family.AVX2;
  }

  /** Whether {@code Math.min} and {@code Math.max} on reals are single instructions. */
  boolean hasRealMinimum() {
    return family == Family.NEON;
  }

  /** The type in which vector code keeps the totals of a reduction. */
  LaneType totalType(Instruction.Reduce reduce) {
    LaneType type = reduce.result().type();
    boolean orders = reduce.opcode() == Opcode.MIN || reduce.opcode() == Opcode.MAX;
    return !orders || !ordersFasterAsIntegers(type)
        ? type
        : type == LaneType.F32 ? LaneType.I32 : LaneType.I64;
  }

  boolean gathers(LaneType type, int lanes) {
    return family != Family.NEON && type.bytes() >= Integer.BYTES && hasMasks(lanes);
  }

  boolean ordersFasterAsIntegers(LaneType type) {
    return type == LaneType.F32
        ? !hasRealMinimum()
        : type == LaneType.F64 && family == Family.AVX512;
  }

  boolean hasMasks(int lanes) {
    return lanes >= (family == Family.NEON ? 2 : 4);
  }

  /** Whether this many lanes of a type can be converted to and from other types. */
  boolean converts(LaneType type, int lanes) {
    return lanes * type.bytes() >= (type == LaneType.I8 ? 4 : 8);
  }

  boolean rearranges(int lanes) {
    return lanes >= 4;
  }

  boolean compresses(LaneType type, int lanes) {
    return family != Family.NEON && type.bytes() >= Integer.BYTES && hasMasks(lanes);
  }
}
