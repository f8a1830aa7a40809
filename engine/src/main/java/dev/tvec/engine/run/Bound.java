package dev.tvec.engine.run;

import dev.tvec.hlo.Fusion;
import dev.tvec.ir.Dims;
import dev.tvec.ir.Form;
import dev.tvec.ir.Operation;
import dev.tvec.ir.Scope;
import dev.tvec.ir.Term;
import dev.tvec.ir.Walk;
import dev.tvec.llo.Phase;
import dev.tvec.llo.Piece;
import dev.tvec.llo.Region;
import dev.tvec.llo.Step;
import dev.tvec.llo.Stream;
import dev.tvec.llo.Stream.Role;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A phase with the lengths of one geometry. It holds nothing of a user's. */
final class Bound {
  /** What a loop's unknown number of rounds is taken to multiply the work by. */
  private static final int ROUNDS = 64;

  final Fusion fusion;
  final Phase phase;
  final Region region;
  final Kernels kernels;
  final Dims domain;
  final Stream[] streams;
  final Step[] steps;
  final Region.Move[] moves;

  /** Empty if the domain is. */
  final Access[] accesses;

  final Grid grid;

  /** The streams that are read through an array that another stream reads too. */
  final boolean[] shared;

  /** The streams that give a draw its positions. */
  final boolean[] drawn;

  /** For each piece. */
  final Taps[] taps;

  /** Roughly the instructions for each position. */
  final long cost;

  Bound(Fusion fusion, Phase phase, Kernels kernels, Walk walk) {
    this.fusion = fusion;
    this.phase = phase;
    this.region = phase.region();
    this.kernels = kernels;
    this.domain = walk.form(phase.stage().domain().slot()).dims();
    this.streams = region.streams().toArray(new Stream[0]);
    this.steps = region.steps().toArray(new Step[0]);
    this.moves = region.moves().toArray(new Region.Move[0]);
    this.accesses = new Access[domain.length() == 0 ? 0 : streams.length];
    this.shared = new boolean[streams.length];
    this.drawn = new boolean[streams.length];
    Map<Integer, Integer> readers = new HashMap<>();
    for (int s = 0; s < accesses.length; s++) {
      Stream stream = streams[s];
      Form buffer =
          stream.role() == Role.OUTPUT
              ? walk.form(fusion.buffers().get(stream.buffer()).term().slot())
              : null;
      accesses[s] = Coordinates.of(stream, domain, walk, buffer);
      Integer first = stream.role() == Role.INPUT ? readers.putIfAbsent(stream.buffer(), s) : null;
      if (first != null) {
        shared[first] = true;
        shared[s] = true;
      }
    }

    int axis =
        !consumers().isEmpty()
                && consumers().getFirst().operation() instanceof Operation.Collective collective
                && collective.scope() instanceof Scope.Axis along
            ? along.axis()
            : Grid.NO_AXIS;
    this.grid = new Grid(domain.length() == 0 ? Dims.SCALAR : domain, accesses, axis);
    this.taps = new Taps[region.pieces()];
    survey(region.steps());
    this.cost = (region.work() + 2L * consumers().size()) * (region.depth() > 0 ? ROUNDS : 1);
  }

  private void survey(List<Step> block) {
    for (Step step : block) {
      if (step instanceof Piece piece) {
        taps[piece.number()] = accesses.length == 0 ? Taps.NONE : Taps.of(piece, grid);
      } else if (step instanceof Step.Draw draw) {
        drawn[draw.positions().index()] = true;
      } else if (step instanceof Step.Loop loop) {
        survey(loop.body());
      }
    }
  }

  List<Term> consumers() {
    return phase.stage().consumers();
  }

  /** The buffer of an operand of the first consumer. */
  int operandBuffer(int index) {
    return fusion.bufferOf(fusion.graph().operand(consumers().getFirst(), index));
  }

  /** The offsets of a segmented consumer. */
  int offsetsBuffer() {
    return operandBuffer(consumers().getFirst().arity() - 1);
  }

  /** The buffer of the first consumer's first result. */
  int resultBuffer() {
    return phase.written().getFirst();
  }

  double work() {
    return (double) domain.length() * cost;
  }

  /** How many values it folds at each position. */
  int foldWidth() {
    return phase.written().size() - phase.stage().outputs().size();
  }

  List<Integer> buffersUsed() {
    List<Integer> buffers = new ArrayList<>(phase.written());
    buffers.addAll(phase.readWhole());
    for (Stream stream : streams) {
      if (stream.role() == Stream.Role.INPUT) {
        buffers.add(stream.buffer());
      }
    }
    return buffers;
  }

  /** The buffer that it copies, element for element, if it does nothing else; otherwise -1. */
  int copiedBuffer() {
    if (streams.length != 2 || moves.length != 1 || accesses.length == 0) {
      return -1;
    }
    Stream from = moves[0].from();
    boolean copies =
        from.role() == Stream.Role.INPUT
            && consumers().isEmpty()
            && accesses[0].isIdentity(domain)
            && accesses[1].isIdentity(domain);
    return copies ? from.buffer() : -1;
  }
}
