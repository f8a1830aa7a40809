package dev.tvec.mm;

import static java.util.Objects.checkFromIndexSize;
import static java.util.Objects.checkIndex;
import static java.util.Objects.requireNonNull;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * Elements of one type, in a heap array or in a segment. A segment holds them in native byte order,
 * at any alignment, and a boolean there is a byte that is true if nonzero. Positions and strides
 * count elements. An {@code Object} parameter is an array of this type's primitive.
 */
public final class Storage {
  /** The most elements that a heap array can have on every JVM. */
  public static final int MAXIMUM_ARRAY_LENGTH = Integer.MAX_VALUE - 8;

  /** Rows shorter than this are moved column by column. */
  private static final int SHORT_ROW = 12;

  /** A scatter that finds no run of indices looks again after this many. */
  private static final int SCATTERED = 256;

  /** The side of a square that stays in the first-level cache while it is transposed. */
  private static final int TILE = 64;

  private final ElementType type;
  private final Moves moves;
  private final @Nullable Object array;
  private final @Nullable MemorySegment segment;
  private final long length;

  /** The pool that is waiting to get this back, if any. */
  @Nullable BufferPool lender;

  private Storage(
      ElementType type, @Nullable Object array, @Nullable MemorySegment segment, long length) {
    this.type = type;
    this.moves = Moves.of(type);
    this.array = array;
    this.segment = segment;
    this.length = length;
  }

  public static Storage ofArray(ElementType type, Object array) {
    return new Storage(type, array, null, capacity(type, array));
  }

  /** The first {@code length} elements of {@code array}. */
  public static Storage ofArray(ElementType type, Object array, int length) {
    checkFromIndexSize(0, length, capacity(type, array));
    return new Storage(type, array, null, length);
  }

  private static int capacity(ElementType type, Object array) {
    int capacity = Moves.of(type).lengthOf(requireNonNull(array, "the array is null"));
    if (capacity < 0) {
      throw new IllegalArgumentException(
          "a " + array.getClass().getSimpleName() + " cannot hold " + type + " elements");
    }
    return capacity;
  }

  public static Storage ofSegment(ElementType type, MemorySegment segment) {
    long bytes = requireNonNull(segment, "the segment is null").byteSize();
    if (bytes % type.bytes() != 0) {
      throw new IllegalArgumentException(
          "a segment of "
              + bytes
              + " bytes does not hold a whole number of "
              + type
              + " elements, which take "
              + type.bytes()
              + " bytes each");
    }
    return new Storage(type, null, segment, bytes / type.bytes());
  }

  /** Zeros: in an array if one can hold them, else in native memory that the collector frees. */
  public static Storage allocate(ElementType type, long length) {
    if (length < 0 || length > Long.MAX_VALUE / type.bytes()) {
      throw new IllegalArgumentException("cannot allocate " + length + " " + type + " elements");
    }
    if (length * type.bytes() >= HeapGrowth.LARGE_BYTES) {
      HeapGrowth.beforeLargeArray();
    }
    return length <= MAXIMUM_ARRAY_LENGTH
        ? new Storage(type, type.newArray((int) length), null, length)
        : new Storage(type, null, Arena.ofAuto().allocate(length * type.bytes(), 64), length);
  }

  public ElementType type() {
    return type;
  }

  public long length() {
    return length;
  }

  public long bytes() {
    return length * type.bytes();
  }

  /** The array, which may be longer than {@link #length}; null for a segment. */
  public @Nullable Object array() {
    return array;
  }

  /** The segment; null for an array. */
  public @Nullable MemorySegment segment() {
    return segment;
  }

  /** The elements as a segment, wherever they are; null for a boolean array. */
  public @Nullable MemorySegment view() {
    return Segments.view(this);
  }

  /** Whether only one thread may touch the elements. */
  public boolean isConfined() {
    return segment != null && Segments.isConfined(segment);
  }

  /** Throws {@link IllegalStateException} unless the current thread can read the elements. */
  public void requireReadable() {
    if (segment == null) {
      return;
    }
    if (!segment.scope().isAlive()) {
      throw new IllegalStateException("the arena of " + this + " is already closed");
    }
    if (!segment.isAccessibleBy(Thread.currentThread())) {
      throw new IllegalStateException(
          "the arena of "
              + this
              + " is confined to another thread; evaluate on that thread, or use Arena.ofShared()");
    }
  }

  /** As {@link #requireReadable}, and throws {@link IllegalArgumentException} if read-only. */
  public void requireWritable() {
    requireReadable();
    if (segment != null && segment.isReadOnly()) {
      throw new IllegalArgumentException("cannot write to " + this + ", which is read-only");
    }
  }

  /** Whether a write to one may change the other. Any two mappings might be of the same file. */
  public boolean overlaps(Storage other) {
    boolean mapped =
        segment != null && other.segment != null && segment.isMapped() && other.segment.isMapped();
    return (mapped && length > 0 && other.length > 0) || sharesAddresses(other);
  }

  /** Whether the two have an address in common. */
  public boolean sharesAddresses(Storage other) {
    if (length == 0 || other.length == 0) {
      return false;
    }
    if (segment == null && other.segment == null) {
      return array == other.array;
    }
    MemorySegment mine = Segments.view(this);
    MemorySegment theirs = Segments.view(other);
    return mine != null && theirs != null && mine.asOverlappingSlice(theirs).isPresent();
  }

  /** Whether both have the same type, start and length. */
  public boolean sameMemory(Storage other) {
    if (type != other.type || length != other.length) {
      return false;
    }
    if (segment == null && other.segment == null) {
      return array == other.array;
    }
    MemorySegment mine = Segments.view(this);
    return mine != null && mine.equals(Segments.view(other));
  }

  /** One element, in {@link ElementType}'s encoding. */
  public long get(long index) {
    checkIndex(index, length);
    return array != null ? moves.get(array, (int) index) : Segments.get(type, memory(), index);
  }

  public void set(long index, long bits) {
    checkIndex(index, length);
    if (array != null) {
      moves.fill(array, (int) index, 1, bits);
    } else {
      Segments.set(type, memory(), index, bits);
    }
  }

  /**
   * {@code into[intoAt + r * intoRowStride + i] = this[at + r * rowStride + i * stride]}, for each
   * {@code r < rows} and {@code i < count}. Strides may be zero or negative.
   */
  public void read(
      long at,
      long rowStride,
      long stride,
      Object into,
      int intoAt,
      int intoRowStride,
      int rows,
      int count) {
    move(true, at, rowStride, stride, into, intoAt, intoRowStride, rows, count);
  }

  /** The mirror of {@link #read}. Where two elements have one place, either may win. */
  public void write(
      long at,
      long rowStride,
      long stride,
      Object from,
      int fromAt,
      int fromRowStride,
      int rows,
      int count) {
    move(false, at, rowStride, stride, from, fromAt, fromRowStride, rows, count);
  }

  /** Cuts a rectangle into the runs that are quickest to move. */
  private void move(
      boolean reading,
      long at,
      long rowStride,
      long stride,
      Object tile,
      int tileAt,
      int tileRowStride,
      int rows,
      int count) {
    if (rows <= 0 || count <= 0) {
      return;
    }
    long down = (rows - 1) * rowStride;
    long across = (count - 1) * stride;
    checkIndex(at + Math.min(down, 0) + Math.min(across, 0), length);
    checkIndex(at + Math.max(down, 0) + Math.max(across, 0), length);
    if (rows == 1 || (tileRowStride == count && rowStride == stride * count)) {
      run(reading, at, stride, tile, tileAt, 1, rows * count);
    } else if (array != null && stride == 1 && count >= SHORT_ROW / 2) {
      if (reading) {
        moves.copyRows(array, (int) at, (int) rowStride, tile, tileAt, tileRowStride, rows, count);
      } else {
        moves.copyRows(tile, tileAt, tileRowStride, array, (int) at, (int) rowStride, rows, count);
      }
    } else if (count < SHORT_ROW && count < rows) {
      for (int i = 0; i < count; i++) {
        run(reading, at + i * stride, rowStride, tile, tileAt + i, tileRowStride, rows);
      }
    } else {
      // Neighbouring rows of a transpose share cache lines, so finish a strip before the next.
      int strip = Math.abs(stride) > Math.max(1, Math.abs(rowStride)) ? TILE : count;
      for (int i = 0, width; i < count; i += width) {
        width = Math.min(strip, count - i);
        int r = 0;
        for (; reading && array != null && rowStride == 1 && r + 4 <= rows; r += 4) {
          moves.turnFour(
              array,
              (int) (at + r + i * stride),
              (int) stride,
              tile,
              tileAt + r * tileRowStride + i,
              tileRowStride,
              width);
        }
        for (; r < rows; r++) {
          run(
              reading,
              at + r * rowStride + i * stride,
              stride,
              tile,
              tileAt + r * tileRowStride + i,
              1,
              width);
        }
      }
    }
  }

  private void run(
      boolean reading, long at, long step, Object tile, int tileAt, int tileStep, int count) {
    if (reading) {
      readRun(at, step, tile, tileAt, tileStep, count);
    } else {
      writeRun(at, step, tile, tileAt, tileStep, count);
    }
  }

  private void readRun(long at, long step, Object into, int intoAt, int intoStep, int count) {
    boolean contiguous = step == 1 && intoStep == 1;
    if (step == 0 && intoStep == 1) {
      moves.fill(into, intoAt, count, get(at));
    } else if (array != null && contiguous) {
      System.arraycopy(array, (int) at, into, intoAt, count);
    } else if (array != null) {
      moves.copy(array, (int) at, (int) step, into, intoAt, intoStep, count);
    } else if (contiguous && type != ElementType.BOOL) {
      MemorySegment.copy(memory(), type.layout(), at * type.bytes(), into, intoAt, count);
    } else {
      moves.load(memory(), at, step, into, intoAt, intoStep, count);
    }
  }

  private void writeRun(long at, long step, Object from, int fromAt, int fromStep, int count) {
    boolean contiguous = step == 1 && fromStep == 1;
    if (array != null && contiguous) {
      System.arraycopy(from, fromAt, array, (int) at, count);
    } else if (array != null) {
      moves.copy(from, fromAt, fromStep, array, (int) at, (int) step, count);
    } else if (contiguous && type != ElementType.BOOL) {
      MemorySegment.copy(from, fromAt, memory(), type.layout(), at * type.bytes(), count);
    } else {
      moves.store(from, fromAt, fromStep, memory(), at, step, count);
    }
  }

  /**
   * {@code into[intoAt + i] = this[indices[indicesAt + i]]}, or zero where that index is out of
   * bounds. {@code indices} is an {@code int[]} or a {@code long[]}.
   *
   * @return the first {@code i} with a bad index, or -1
   */
  public int gather(Object indices, int indicesAt, Object into, int intoAt, int count) {
    int firstBad = -1;
    for (int i = 0; i < count; i++) {
      i +=
          array != null
              ? moves.gather(
                  array, (int) length, indices, indicesAt + i, into, intoAt + i, count - i)
              : moves.gather(memory(), length, indices, indicesAt + i, into, intoAt + i, count - i);
      if (i < count) {
        moves.fill(into, intoAt + i, 1, 0);
        firstBad = firstBad < 0 ? i : firstBad;
      }
    }
    return firstBad;
  }

  /**
   * {@code this[indices[indicesAt + i]] = from[fromAt + i]}, in order, for just those indices that
   * are in bounds and have {@code least <= index < limit}.
   */
  public void scatter(
      Object indices, int indicesAt, Object from, int fromAt, int count, long least, long limit) {
    long low = Math.max(least, 0);
    long high = Math.min(limit, length);
    if (low >= high) {
      return;
    }
    for (int done = 0, size; done < count; done += size) {
      long first = Moves.index(indices, indicesAt + done);
      size = Moves.runLength(indices, indicesAt + done, count - done);
      if (size >= SHORT_ROW && first >= low && first <= high - size) {
        writeRun(first, 1, from, fromAt + done, 1, size);
      } else {
        size = Math.clamp(size, Math.min(count - done, SCATTERED), count - done);
        scatterEach(indices, indicesAt + done, from, fromAt + done, size, low, high);
      }
    }
  }

  private void scatterEach(
      Object indices, int indicesAt, Object from, int fromAt, int count, long low, long high) {
    if (array != null) {
      moves.scatter(from, fromAt, indices, indicesAt, array, count, (int) low, (int) high);
      return;
    }
    for (int i = 0; i < count; i++) {
      long index = Moves.index(indices, indicesAt + i);
      if (index >= low && index < high) {
        Segments.set(type, memory(), index, moves.get(from, fromAt + i));
      }
    }
  }

  /** Copies as if through a temporary, so the two ranges may overlap. */
  public void copyTo(long at, Storage target, long targetAt, long count) {
    if (target.type != type) {
      throw new IllegalArgumentException("cannot copy " + this + " to " + target);
    }
    checkFromIndexSize(at, count, length);
    checkFromIndexSize(targetAt, count, target.length);
    if (target.array != null) {
      readRun(at, 1, target.array, (int) targetAt, 1, (int) count);
    } else if (array != null) {
      target.writeRun(targetAt, 1, array, (int) at, 1, (int) count);
    } else {
      int size = type.bytes();
      MemorySegment.copy(memory(), at * size, target.memory(), targetAt * size, count * size);
      // A source may spell true as any nonzero byte, but what we write is 0 or 1.
      for (long i = 0; type == ElementType.BOOL && i < count; i++) {
        target.set(targetAt + i, target.get(targetAt + i));
      }
    }
  }

  private MemorySegment memory() {
    return requireNonNull(segment);
  }

  @Override
  public String toString() {
    return (array != null ? "an array of " : "a segment of ") + length + " " + type + " elements";
  }

  /** Whether it is all of an array. */
  public boolean fillsArray() {
    return array != null && moves.lengthOf(array) == length;
  }
}
