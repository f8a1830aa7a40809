package dev.tvec.vip.interpreter;

import dev.tvec.spi.LaneType;
import java.util.Arrays;

/**
 * The registers of one running call. A tile is an array of its own, used from index 0, because C2
 * vectorises a loop only if it can see that its arrays do not overlap at a distance.
 *
 * <p>Tiles come in banks, interleaved in one table: four kinds of array for working values, and the
 * same four for broadcast ones, which remember their contents from call to call. {@code BOOL} (as 0
 * and 1), {@code I8} and {@code I16} lanes are held as ints.
 */
final class RegisterFile {
  /** The most lanes that one step handles. */
  static final int TILE = 1024;

  /**
   * With its header of 16 bytes, a tile then fills whole cache lines. Neighbours in the heap are
   * aligned alike, so a loop that aligns its stores also aligns its loads.
   */
  private static final int PADDING_BYTES = 48;

  static final int KINDS = 4;
  static final int BANKS = 2 * KINDS;
  static final Object[] NO_BUFFERS = {};

  private static final int INTS = 0;
  private static final int LONGS = 1;
  private static final int FLOATS = 2;
  private static final int DOUBLES = 3;

  /** How many registers a program uses. */
  static final class Needs {
    int uniforms;
    final int[] tiles = new int[BANKS];
  }

  /** Its place in the pool, or -1. */
  final int slot;

  long[] uniforms = new long[0];
  Object[] tiles = new Object[0];
  Object[] buffers = NO_BUFFERS;

  // The arguments of an idiom.
  final Object[] passedTiles = new Object[4];
  final long[] passedCount = new long[1];

  /** The position of the current tile's first lane. */
  int position;

  /** The number of lanes in the current tile. */
  int lanes;

  private int count;

  private final int[] provided = new int[BANKS];
  private int tileCount;
  private long[] broadcastBits = new long[0];
  private int[] broadcastLanes = new int[0];

  RegisterFile(int slot) {
    this.slot = slot;
  }

  /** The kind of array that holds lanes of this type. */
  static int kind(LaneType type) {
    return switch (type) {
      case BOOL, I8, I16, I32 -> INTS;
      case I64 -> LONGS;
      case F32 -> FLOATS;
      case F64 -> DOUBLES;
    };
  }

  void provide(Needs needs) {
    int spare = uniforms.length - needs.uniforms;
    for (int bank = 0; bank < BANKS; bank++) {
      spare |= provided[bank] - needs.tiles[bank];
    }
    if (spare < 0) {
      grow(needs);
    }
  }

  private void grow(Needs needs) {
    if (uniforms.length < needs.uniforms) {
      // The slack keeps what two threads write out of one cache line.
      uniforms = new long[needs.uniforms + 16];
    }
    for (int bank = 0; bank < BANKS; bank++) {
      while (provided[bank] < needs.tiles[bank]) {
        addTile(bank);
      }
    }
  }

  private void addTile(int bank) {
    int index = provided[bank] * BANKS + bank;
    if (index >= tiles.length) {
      int length = 2 * (index + BANKS);
      broadcastBits = Arrays.copyOf(broadcastBits, length);
      broadcastLanes = Arrays.copyOf(broadcastLanes, length);
      tiles = Arrays.copyOf(tiles, length);
    }
    tiles[index] =
        switch (bank % KINDS) {
          case INTS -> new int[TILE + PADDING_BYTES / Integer.BYTES];
          case LONGS -> new long[TILE + PADDING_BYTES / Long.BYTES];
          case FLOATS -> new float[TILE + PADDING_BYTES / Float.BYTES];
          default -> new double[TILE + PADDING_BYTES / Double.BYTES];
        };
    provided[bank]++;
    tileCount++;
  }

  /** Roughly the most memory that it holds. */
  long bytes() {
    return ((long) tileCount * TILE + uniforms.length) * Long.BYTES;
  }

  /** Starts on {@code count} positions; false if there are none. */
  boolean firstTile(int count) {
    this.count = count;
    position = 0;
    lanes = Math.min(count, TILE);
    return count > 0;
  }

  boolean nextTile() {
    position += lanes;
    lanes = Math.min(count - position, TILE);
    return position < count;
  }

  /** Fills a tile of a broadcast bank, unless it holds that value already. */
  void broadcast(int tile, long bits) {
    int widest = Math.min(count, TILE);
    if (broadcastBits[tile] != bits || broadcastLanes[tile] < widest) {
      Tiles.fill(tiles[tile], bits, widest);
      broadcastBits[tile] = bits;
      broadcastLanes[tile] = widest;
    }
  }

  int[] ints(int tile) {
    return (int[]) tiles[tile];
  }

  long[] longs(int tile) {
    return (long[]) tiles[tile];
  }

  float[] floats(int tile) {
    return (float[]) tiles[tile];
  }

  double[] doubles(int tile) {
    return (double[]) tiles[tile];
  }

  int intAt(int uniform) {
    return (int) uniforms[uniform];
  }

  long longAt(int uniform) {
    return uniforms[uniform];
  }

  float floatAt(int uniform) {
    return Float.intBitsToFloat((int) uniforms[uniform]);
  }

  double doubleAt(int uniform) {
    return Double.longBitsToDouble(uniforms[uniform]);
  }
}
