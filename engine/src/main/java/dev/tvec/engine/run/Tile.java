package dev.tvec.engine.run;

import static java.util.Objects.requireNonNull;

import dev.tvec.llo.Piece;
import dev.tvec.llo.Place;
import dev.tvec.llo.Region;
import dev.tvec.llo.Routine;
import dev.tvec.llo.Step;
import dev.tvec.llo.Stream;
import dev.tvec.llo.Stream.Role;
import dev.tvec.mm.Storage;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A rectangle of positions, with every place as an array, an offset and a stride between rows.
 * Kernels see only heap arrays with adjacent lanes; a stream that lies otherwise is copied through
 * scratch, so one kernel serves every kind of memory and every view.
 */
final class Tile {
  /** The positions that a register holds: a few of them fit the first-level cache. */
  static final int CAPACITY = 1024;

  private static final int CAPACITY_WITHOUT_SCRATCH = 1 << 16;

  /** Indexed by how many axes a shift has left. */
  private static final boolean[] INSIDE = {
    true, false, false, false, false, false, false, false, false
  };

  // The table of numbers: these three, an offset and a row stride for each place, the counters.
  static final int ROWS = 0;
  static final int COUNT = 1;
  static final int ROUNDS = 2;
  private static final int PLACES = 3;

  final Worker worker;
  final Bound bound;
  final Object[] arrays;
  final long[] numbers;

  private final Mover mover;
  private final Stream[] streams;
  private final @Nullable Object[] ports;
  private final boolean[] copied;
  private final long[] addresses;
  private long[] laneStrides;
  private long @Nullable [] rowStrides;
  private @Nullable Steps steps;
  private final Kernels.@Nullable Compiled[] variants;
  private boolean copies;
  private boolean transposes;

  Tile(Worker worker, Bound bound, @Nullable Object[] ports) {
    this.worker = worker;
    this.bound = bound;
    this.ports = ports;
    this.mover = new Mover(worker, bound.kernels);
    this.streams = bound.streams;
    int places = streams.length + bound.region.registers().size();
    this.arrays = new Object[places];
    this.numbers = new long[PLACES + 2 * places + bound.region.depth()];
    this.copied = new boolean[streams.length];
    this.addresses = new long[streams.length];
    this.laneStrides = addresses;
    this.variants = new Kernels.Compiled[bound.region.pieces()];
    for (int place = streams.length; place < places; place++) {
      arrays[place] = worker.scratch(bound.region.registers().get(place - streams.length), place);
    }
  }

  /** Where a scalar argument is in the table of numbers; or, complemented, among the constants. */
  static int indexOf(Routine.Argument argument, Region region) {
    return switch (argument.source()) {
      case ROWS -> ROWS;
      case COUNT -> COUNT;
      case ROUNDS -> ROUNDS;
      case OFFSET -> PLACES + 2 * argument.index();
      case ROW_STRIDE -> PLACES + 2 * argument.index() + 1;
      case COUNTER -> counterIndex(region, argument.index());
      case CONSTANT -> ~argument.index();
    };
  }

  static int counterIndex(Region region, int depth) {
    return PLACES + 2 * (region.streams().size() + region.registers().size()) + depth;
  }

  /** Settles how each stream is reached in a cell with these strides. */
  void enter(long[] lanes, long @Nullable [] rows) {
    laneStrides = lanes;
    rowStrides = rows;
    Arrays.fill(variants, null);
    copies = false;
    transposes = false;
    for (int s = 0; s < streams.length; s++) {
      Stream stream = streams[s];
      copied[s] = false;
      if (stream.isWritten() ? isSkipped(stream) : !stream.isFetched()) {
        continue;
      }
      Object array = arrayOf(stream);
      boolean adjacent = lanes[s] == 1 || isSplat(s) || bound.domain.length() == 1;
      if (array != null && adjacent && !(stream.role() == Role.OUTPUT && isDeferred(stream))) {
        arrays[s] = array;
        numbers[PLACES + 2 * s + 1] = rowStride(s);
      } else {
        arrays[s] = worker.scratch(stream.type(), s);
        copied[s] = true;
        copies = true;
      }
    }
    for (int s = 0; rows != null && s < streams.length; s++) {
      transposes |= Math.abs(lanes[s]) >= 16 && Math.abs(rows[s]) == 1;
    }
  }

  /** An output that is also an input is written only when the tile has read all it needs. */
  private boolean isDeferred(Stream output) {
    return worker.run.isOverwriting(output.buffer());
  }

  private boolean isSkipped(Stream target) {
    return target.role() == Role.PORT && ports[target.buffer()] == null;
  }

  private boolean isSplat(int s) {
    return laneStrides[s] == 0 && !streams[s].isDense() && !streams[s].isWritten();
  }

  private @Nullable Object arrayOf(Stream stream) {
    return switch (stream.role()) {
      case INPUT, OUTPUT -> worker.storage(stream.buffer()).array();
      case PORT -> ports[stream.buffer()];
      case INSIDE -> INSIDE;
      case INDEX, SEGMENT_IDS, POSITION -> null;
    };
  }

  int capacity() {
    boolean scratch =
        copies
            || transposes
            || arrays.length > streams.length
            || bound.steps.length > 1
            || bound.steps.length > bound.region.pieces();
    return scratch ? CAPACITY : CAPACITY_WITHOUT_SCRATCH;
  }

  boolean transposes() {
    return transposes;
  }

  /** Runs the tile at {@code row} and {@code lane} of the plane that starts at {@code origins}. */
  void run(long[] origins, long row, long lane, int rows, int count) {
    numbers[ROWS] = rows;
    numbers[COUNT] = count;
    for (int s = 0; s < streams.length; s++) {
      addresses[s] = origins[s] + row * rowStride(s) + lane * laneStrides[s];
      numbers[PLACES + 2 * s] = addresses[s];
      if (copied[s]) {
        stage(s, rows, count);
      }
    }
    for (Region.Move move : bound.moves) {
      if (!isSkipped(move.to())) {
        Place to = move.to();
        fetch(move.from().index(), arrays[to.index()], startOf(to, 0), strideOf(to), rows, count);
      }
    }
    for (Step step : bound.steps) {
      if (step instanceof Piece piece) {
        compute(piece, 1);
      } else {
        steps = steps == null ? new Steps(this) : steps;
        steps.run(step);
      }
    }
    if (steps != null) {
      steps.endTile();
    }
    for (int s = 0; copies && s < streams.length; s++) {
      if (copied[s] && streams[s].isWritten()) {
        mover.write(
            targetOf(streams[s]),
            addresses[s],
            rowStride(s),
            laneStrides[s],
            arrays[s],
            0,
            count,
            rows,
            count);
      }
    }
  }

  private void stage(int s, int rows, int count) {
    int width = isSplat(s) ? 1 : count;
    boolean sameRows = rowStride(s) == 0 && !streams[s].isWritten();
    numbers[PLACES + 2 * s] = 0;
    numbers[PLACES + 2 * s + 1] = sameRows ? 0 : width;
    if (!streams[s].isWritten()) {
      fetch(s, arrays[s], 0, width, sameRows ? 1 : rows, width);
    }
  }

  private void fetch(int s, Object into, int at, int intoRowStride, int rows, int count) {
    Stream stream = streams[s];
    long first = addresses[s];
    if (stream.role() == Role.INDEX) {
      mover.count(
          stream.type(), first, rowStride(s), laneStrides[s], into, at, intoRowStride, rows, count);
      return;
    }
    Storage source = worker.storage(stream.buffer());
    if (stream.role() == Role.INPUT) {
      mover.read(source, first, rowStride(s), laneStrides[s], into, at, intoRowStride, rows, count);
      return;
    }
    Offsets offsets = new Offsets(source);
    for (int row = 0; row < rows; row++) {
      offsets.segmentIds(
          first + row * rowStride(s),
          laneStrides[s],
          (int[]) into,
          at + row * intoRowStride,
          count);
    }
  }

  private Storage targetOf(Stream stream) {
    return stream.role() == Role.PORT
        ? Storage.ofArray(stream.type(), requireNonNull(ports[stream.buffer()]))
        : worker.storage(stream.buffer());
  }

  /** The variant that suits this tile, and so the rest of its cell. */
  private Kernels.Compiled variantOf(Piece piece) {
    long splat = 0;
    long apart = 0;
    boolean interior = true;
    List<Stream> loaded = piece.streams();
    for (int i = 0; i < loaded.size(); i++) {
      int s = loaded.get(i).index();
      splat |= isSplat(s) ? 1L << i : 0;
      apart |= copied[s] && bound.shared[s] ? 1L << i : 0;
      interior &= streams[s].role() != Role.INSIDE || addresses[s] == 0;
    }
    Taps taps = bound.taps[piece.number()];
    taps = apart == 0 && taps.holdAt(addresses, laneStrides, rowStrides) ? taps : Taps.NONE;
    return bound.kernels.piece(piece, splat, apart, interior, taps);
  }

  /** Runs a kernel, which does {@code rounds} rounds if it is a loop's. */
  void compute(Piece piece, long rounds) {
    Kernels.Compiled compiled = variants[piece.number()];
    if (compiled == null) {
      compiled = variantOf(piece);
      variants[piece.number()] = compiled;
    }
    int[] places = compiled.buffers();
    int[] sources = compiled.scalars();
    Object[] buffers = worker.buffers(places.length);
    long[] scalars = worker.scalars(sources.length);
    long[] constants = worker.run.constants;
    for (int i = 0; i < places.length; i++) {
      buffers[i] = arrays[places[i]];
    }
    for (int i = 0; i < sources.length; i++) {
      scalars[i] = sources[i] >= 0 ? numbers[sources[i]] : constants[~sources[i]];
    }
    compiled.kernel().run(buffers, scalars, numbers[ROWS] * numbers[COUNT] * rounds);
  }

  int rows() {
    return (int) numbers[ROWS];
  }

  int count() {
    return (int) numbers[COUNT];
  }

  /** Where a row of a place starts in its array. */
  int startOf(Place place, int row) {
    return (int) numbers[PLACES + 2 * place.index()] + row * strideOf(place);
  }

  int strideOf(Place place) {
    return place instanceof Stream ? (int) numbers[PLACES + 2 * place.index() + 1] : count();
  }

  long addressOf(Stream stream, int row, int lane) {
    int s = stream.index();
    return addresses[s] + row * rowStride(s) + lane * laneStrides[s];
  }

  private long rowStride(int s) {
    return rowStrides == null ? 0 : rowStrides[s];
  }
}
