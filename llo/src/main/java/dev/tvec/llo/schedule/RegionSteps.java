package dev.tvec.llo.schedule;

import static java.util.Objects.requireNonNull;

import dev.tvec.llo.address.Cell;
import dev.tvec.llo.address.Grid;
import dev.tvec.llo.body.Part;
import dev.tvec.llo.body.Piece;
import dev.tvec.llo.body.Place;
import dev.tvec.llo.body.Region;
import dev.tvec.llo.body.Stream;
import dev.tvec.llo.body.Stream.Role;
import dev.tvec.llo.call.Address;
import dev.tvec.llo.call.Step;
import dev.tvec.llo.call.Step.Far;
import dev.tvec.llo.nest.Body;
import dev.tvec.llo.nest.CallSignature;
import dev.tvec.llo.nest.CallSignature.Purpose;
import dev.tvec.llo.nest.MapSink;
import dev.tvec.llo.nest.Nest;
import dev.tvec.llo.nest.Operand;
import dev.tvec.llo.nest.Sink;
import dev.tvec.mm.ElementType;
import dev.tvec.vip.Launcher;
import dev.tvec.vip.random.RandomKernels;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Adds a stage's element-wise work to the steps of a tile: one call for each piece and cell. */
final class RegionSteps {
  /**
   * A counted loop returns to its tile often, so that the processor overlaps the chains of several
   * vectors.
   */
  private static final long COUNTED_WORK = 8L * LoopOrder.TILE;

  /** A conditional one stays, so that each vector leaves as soon as its lanes are done. */
  private static final long CONDITIONAL_WORK = 1024L * LoopOrder.TILE;

  /** With fewer rows, a kernel for one short count would not repay its compilation. */
  private static final int FEWEST_SHORT_ROWS = 64;

  /** Rows share a loop if that spares this many loads, and a quarter of them all. */
  private static final int FEWEST_SPARED = 8;

  /** A longer piece leaves no room in its method for a second, scalar copy. */
  private static final int LONGEST_WITH_EDGES = Piece.MOST_INSTRUCTIONS * 2 / 3;

  private final Setting setting;
  private final Bound bound;
  private final TileSteps tile;
  private final LoopOrder order;

  /** That of the grid. A tile may have one more axis, of segments or keys. */
  private final int rank;

  private final boolean jams;
  private final Region region;
  private final List<@Nullable Operand> ports;
  private final @Nullable Operand[] places;

  /** The offsets whose segments the sink has a loop over, or -1. */
  private int followed = -1;

  /**
   * Adds nothing yet.
   *
   * @param ports where each port goes; null for one that is not wanted, and none if they are fused
   * @param jams whether every tile has {@link LoopOrder#JAM} rows or more
   */
  private RegionSteps(
      TileSteps tile, LoopOrder order, boolean jams, boolean fused, List<@Nullable Operand> ports) {
    this.setting = tile.setting;
    this.bound = setting.bound();
    this.tile = tile;
    this.order = order;
    this.jams = jams;
    this.rank = bound.grid.lengths.length;
    this.ports = ports;
    BitSet unreachable = (BitSet) setting.placement().segments().clone();
    for (int buffer : bound.phase.readWhole()) {
      // A kernel reads element 0 for a bad index.
      unreachable.set(buffer, unreachable.get(buffer) || setting.length(buffer) == 0);
    }
    this.region = bound.phase.region(fused, unreachable);
    this.places = new Operand[region.streams().size() + region.registers().size()];
  }

  private RegionSteps addAll() {
    for (Region.Move move : region.moves()) {
      if (move.to().role() != Role.PORT || ports.get(move.to().buffer()) != null) {
        tile.addAll(Copies.read(tile, stored(bound, setting, move.from()), operandOf(move.to())));
      }
    }
    tile.addAll(stepsOf(region.parts(), -1));
    return this;
  }

  /** Adds all the work, which stores the ports that are not null. */
  static void storing(
      TileSteps tile, LoopOrder order, boolean jams, List<@Nullable Operand> ports) {
    new RegionSteps(tile, order, jams, false, ports).addAll();
  }

  /** Adds all the work but its last piece, which is left to share a kernel with a sink. */
  static SinkFeed fusing(TileSteps tile, LoopOrder order) {
    return fusing(tile, order, -1);
  }

  /**
   * The same for a sink that loops over the segments of {@code offsets}, where the work is one
   * piece.
   */
  static SinkFeed fusing(TileSteps tile, LoopOrder order, int offsets) {
    RegionSteps steps = new RegionSteps(tile, order, false, true, List.of());
    steps.followed = steps.region.parts().isEmpty() ? offsets : -1;
    steps.addAll();
    return steps.feedOf(requireNonNull(steps.region.tail()), -1);
  }

  /** A stream of a buffer, where it lies. */
  static Operand stored(Bound bound, Setting setting, Stream stream) {
    return setting.space().operand(stream.buffer(), bound.accessOf(stream));
  }

  /**
   * Whether rows that share a loop might share loads: a stencil's do, and those of an outer
   * product.
   */
  static boolean mayShareLoads(Bound bound, LoopOrder order) {
    int loads = 0;
    for (Stream stream : bound.streams) {
      loads +=
          stream.role() == Role.INPUT && bound.accessOf(stream).stride(order.lanes()) == 1 ? 1 : 0;
    }
    return order.across() != Grid.NO_AXIS
        && !order.transposes()
        && loads * (LoopOrder.JAM - 1) > FEWEST_SPARED
        && bound.grid.lengths[order.across()] >= LoopOrder.JAM;
  }

  /** The count of the lanes in a cell if it is worth a kernel of its own, or else 0. */
  static int constantCount(TileSteps tile, Cell cell) {
    if (tile.lengths[tile.lanes] == 1) {
      return 1;
    }
    long length = tile.lengths[tile.lanes];
    boolean many = tile.setting.bound().domain.length() >= FEWEST_SHORT_ROWS * length;
    return length <= LoopOrder.VECTOR
            && many
            && tile.isWholeOn(tile.lanes)
            && cell.spans(tile.lanes)
            && !cell.hasBorder(tile.lanes)
        ? (int) length
        : 0;
  }

  private Operand operandOf(Place place) {
    Operand known = places[place.index()];
    if (known == null) {
      known = place instanceof Stream stream ? open(stream) : register(place.type());
      places[place.index()] = known;
    }
    return known;
  }

  /** A loop swaps its arrays about, and a draw fills whole blocks of its stream. */
  private Operand register(ElementType type) {
    int others = -1 << rank;
    return region.depth() > 0 || region.draws()
        ? tile.exclusive(type, others, RandomKernels.LONGEST_BLOCK)
        : tile.scratch(type, others);
  }

  private Operand open(Stream stream) {
    Operand addresses = new Operand(Address.NONE, false, stream.type(), bound.accessOf(stream));
    return switch (stream.role()) {
      case INDEX, INSIDE, POSITION -> addresses;
      case INPUT -> {
        Operand input = stored(bound, setting, stream);
        yield Copies.isBetterGathered(tile, input) ? input : tile.readable(input);
      }
      case SEGMENTED -> SegmentStreams.open(tile, stream, followed);
      case OUTPUT ->
          tile.writable(
              stored(bound, setting, stream),
              setting.placement().overwriting().get(stream.buffer()));
      case PORT -> tile.writable(requireNonNull(ports.get(stream.buffer())), false);
    };
  }

  private SinkFeed feedOf(Piece piece, int outermostLoop) {
    List<Operand> operands = new ArrayList<>();
    for (Place place : piece.places()) {
      operands.add(operandOf(place));
    }
    return new SinkFeed(operands, piece, outermostLoop);
  }

  private List<Step> stepsOf(List<Part> parts, int outermostLoop) {
    List<Step> steps = new ArrayList<>();
    for (Part part : parts) {
      // Tested first, so that a plan of kernels alone never links the switch.
      steps.addAll(
          part instanceof Piece piece ? calls(piece, outermostLoop) : stepsOf(part, outermostLoop));
    }
    return steps;
  }

  private List<Step> stepsOf(Part part, int outermostLoop) {
    return switch (part) {
      case Piece piece -> calls(piece, outermostLoop);
      case Part.LookUp lookUp -> {
        Operand indices = operandOf(lookUp.indices());
        setting.notes().add("gathers from a MemorySegment, or from nothing, between kernels");
        yield Copies.transfer(
            tile,
            new Far.Gather(setting.local(lookUp.buffer()), indices.buffer()),
            indices,
            operandOf(lookUp.target()));
      }
      case Part.Draw draw -> {
        CallSignature signature = new CallSignature(Purpose.DRAW);
        signature.note(draw.distribution().ordinal());
        Launcher known = signature.known(setting.linker());
        Launcher kernel =
            known != null
                ? known
                : signature.link(setting.linker(), RandomKernels.of(draw.distribution()));
        Far stream = new Far.Draw(draw.distribution(), kernel, buffersOf(draw.key()));
        yield Copies.transfer(tile, stream, operandOf(draw.positions()), operandOf(draw.target()));
      }
      case Part.Loop loop -> List.of(rounds(loop, outermostLoop < 0 ? loop.slot() : outermostLoop));
    };
  }

  private Step rounds(Part.Loop loop, int outermostLoop) {
    Place active = loop.active();
    if (!loop.inKernel()) {
      setting.notes().add("keeps a loop's state in scratch, since a round takes several kernels");
    }
    return new Step.Rounds(
        rank,
        loop.depth(),
        operandOf(loop.times()).buffer(),
        buffersOf(loop.states()),
        buffersOf(loop.next()),
        active == null ? -1 : operandOf(active).buffer(),
        !loop.inKernel() ? 0 : active == null ? COUNTED_WORK : CONDITIONAL_WORK,
        stepsOf(loop.body(), outermostLoop).toArray(new Step[0]));
  }

  private int[] buffersOf(List<Place> registers) {
    int[] buffers = new int[registers.size()];
    for (int i = 0; i < buffers.length; i++) {
      buffers[i] = operandOf(registers.get(i)).buffer();
    }
    return buffers;
  }

  /** Not a lambda, whose linking would be a millisecond of a first call. */
  private record Maps(boolean visits) implements SinkFeed.SinkMaker {
    @Override
    public Sink make(CallSignature signature, Body body, int first) {
      return new MapSink(body, visits);
    }
  }

  private List<Step> calls(Piece piece, int outermostLoop) {
    SinkFeed feed = feedOf(piece, outermostLoop);
    int bordered = piece.size() <= LONGEST_WITH_EDGES ? -1 : ~(1 << order.lanes());
    List<Step> calls = new ArrayList<>();
    for (Cell cell : feed.cells(tile.lengths, bordered)) {
      Nest.Loops loops =
          new Nest.Loops(order.outer(rank, Grid.NO_AXIS), order.lanes(), constantCount(tile, cell));
      calls.add(
          feed.call(
              setting,
              Purpose.MAP,
              cell,
              jammed(feed, cell, loops),
              List.of(),
              new Maps(piece.visitsPositions())));
    }
    return calls;
  }

  /** The loops with as many rows at once as share enough of their loads, and fit one method. */
  private Nest.Loops jammed(SinkFeed feed, Cell cell, Nest.Loops loops) {
    int axis = order.across();
    if (!jams
        || !feed.isPlain()
        || !cell.spans(axis)
        || cell.head()[axis] + cell.tail()[axis] + LoopOrder.JAM > tile.lengths[axis]) {
      return loops;
    }
    int count = feed.operands().size();
    int alone = trial(feed, cell, loops).distinctTaps(count);
    for (int rows = LoopOrder.JAM; rows > 1; rows /= 2) {
      Nest nest = trial(feed, cell, loops.jammed(rows));
      int together = nest.distinctTaps(count);
      int spared = rows * alone - together;
      if (spared >= FEWEST_SPARED
          && 4 * spared >= rows * alone
          && rows * requireNonNull(feed.piece()).operators() + together
              <= Piece.MOST_INSTRUCTIONS * 7 / 8
          && nest.fits()) {
        return loops.jammed(rows);
      }
    }
    return loops;
  }

  private static Nest trial(SinkFeed feed, Cell cell, Nest.Loops loops) {
    return new Nest(
        new CallSignature(Purpose.MAP), cell, loops, feed.operands(), _ -> Integer.MAX_VALUE);
  }
}
