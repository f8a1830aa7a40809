package dev.tvec.differential;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/** The caller's memory in one run of a program: what it wraps, and what it copies out into. */
final class Memory implements AutoCloseable {
  enum Kind {
    ARRAY,
    HEAP_SEGMENT,
    NATIVE_SEGMENT,
    CONFINED_SEGMENT
  }

  /** Elements on each side of a segment: they catch stray writes, and let an output lie askew. */
  static final int MARGIN = 3;

  /** An array, or the part of a segment that starts {@code skew} elements off its middle. */
  record Region(Type type, Object whole, int length, int skew) {
    Region skewed(int by) {
      return whole instanceof MemorySegment ? new Region(type, whole, length, by) : this;
    }

    Object memory() {
      long size = type.width / 8;
      return whole instanceof MemorySegment segment
          ? segment.asSlice((MARGIN + skew) * size, length * size)
          : whole;
    }

    long[] read() {
      if (!(memory() instanceof MemorySegment segment)) {
        return type.fromArray(whole);
      }
      Type stored = type == Type.BOOLEAN ? Type.BYTE : type;
      Object array = Array.newInstance(stored.primitive, length);
      segmentOf(array).copyFrom(segment);
      return stored.fromArray(array);
    }

    boolean marginsAreIntact() {
      long bytes = (long) MARGIN * type.width / 8;
      return !(whole instanceof MemorySegment segment)
          || (segment.asSlice(0, bytes).mismatch(zeros(bytes)) < 0
              && segment.asSlice(segment.byteSize() - bytes).mismatch(zeros(bytes)) < 0);
    }

    void scribble() {
      if (whole instanceof boolean[] flags) {
        Arrays.fill(flags, true);
      } else {
        (whole instanceof MemorySegment segment ? segment : segmentOf(whole)).fill((byte) 1);
      }
    }
  }

  /** Each wrapped region, with the elements that it must still hold. */
  final List<Map.Entry<Region, long[]>> wrapped = new ArrayList<>();

  private final List<Arena> confined = new ArrayList<>();

  Object wrap(Kind kind, Expected value) {
    Region region = allocate(kind, value.type, value.elements);
    wrapped.add(Map.entry(region, value.elements));
    return Api.call(value.type.vector, "wrap", region.memory());
  }

  Region allocate(Kind kind, Type type, long[] elements) {
    if (kind == Kind.ARRAY) {
      return new Region(type, type.toArray(elements), elements.length, 0);
    }
    long[] padded = new long[elements.length + 2 * MARGIN];
    System.arraycopy(elements, 0, padded, MARGIN, elements.length);
    MemorySegment segment = segmentOf((type == Type.BOOLEAN ? Type.BYTE : type).toArray(padded));
    if (kind == Kind.CONFINED_SEGMENT) {
      confined.add(Arena.ofConfined());
      segment = confined.getLast().allocate(segment.byteSize(), 8).copyFrom(segment);
    } else if (kind == Kind.NATIVE_SEGMENT) {
      segment = Arena.ofAuto().allocate(segment.byteSize(), 8).copyFrom(segment);
    }
    return new Region(type, segment, elements.length, 0);
  }

  boolean isConfined() {
    return !confined.isEmpty();
  }

  private static MemorySegment zeros(long bytes) {
    return MemorySegment.ofArray(new byte[(int) bytes]);
  }

  private static MemorySegment segmentOf(Object array) {
    return (MemorySegment) Api.call(MemorySegment.class, "ofArray", array);
  }

  @Override
  public void close() {
    confined.forEach(Arena::close);
  }
}
