package dev.tvec.engine.run;

import dev.tvec.llo.Piece;
import dev.tvec.llo.Piece.Neighbour;
import dev.tvec.llo.Stream;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Which of a piece's streams are a few elements apart in one row, as a stencil's taps are. */
final class Taps {
  static final Taps NONE = new Taps(List.of(), List.of());

  /** Distances become part of the kernel, which pays only where it would run out of registers. */
  private static final int FEWEST_FOLLOWERS = 4;

  private static final int FARTHEST = 64;

  final List<Neighbour> neighbours;
  private final List<Stream> streams;

  private Taps(List<Neighbour> neighbours, List<Stream> streams) {
    this.neighbours = neighbours;
    this.streams = streams;
  }

  /** As they lie in the grid's interior. */
  static Taps of(Piece piece, Grid grid) {
    List<Stream> streams = piece.streams();
    Ruler last = grid.rulers[grid.rulers.length - 1];
    int interior = last.longest();
    List<Neighbour> neighbours = new ArrayList<>();
    int followers = 0;
    for (int i = 0; i < streams.size() && streams.size() > FEWEST_FOLLOWERS; i++) {
      Stream stream = streams.get(i);
      int leader = i;
      long distance = 0;
      for (int j = 0; j < streams.size(); j++) {
        Stream other = streams.get(j);
        long apart =
            last.offsets()[interior][stream.index()] - last.offsets()[interior][other.index()];
        boolean earlier = apart > distance || (apart == distance && j < leader);
        if (earlier && apart <= FARTHEST && shareRows(stream, other, grid, interior)) {
          leader = j;
          distance = apart;
        }
      }
      neighbours.add(new Neighbour(leader, (int) distance));
      followers += leader == i ? 0 : 1;
    }
    return followers < FEWEST_FOLLOWERS ? NONE : new Taps(neighbours, streams);
  }

  private static boolean shareRows(Stream one, Stream other, Grid grid, int interior) {
    int a = one.index();
    int b = other.index();
    long[] lanes = grid.rulers[grid.rulers.length - 1].strides()[interior];
    boolean share =
        one.role() == Stream.Role.INPUT
            && other.role() == Stream.Role.INPUT
            && one.buffer() == other.buffer()
            && lanes[a] == 1
            && lanes[b] == 1;
    for (int axis = 0; share && axis < grid.rulers.length - 1; axis++) {
      Ruler ruler = grid.rulers[axis];
      for (int k = 0; k < ruler.intervals(); k++) {
        share &=
            ruler.offsets()[k][a] == ruler.offsets()[k][b]
                && ruler.strides()[k][a] == ruler.strides()[k][b];
      }
    }
    return share;
  }

  /** Whether they lie so in a tile, as they may not in a border. */
  boolean holdAt(long[] addresses, long[] laneStrides, long @Nullable [] rowStrides) {
    for (int i = 0; i < neighbours.size(); i++) {
      Neighbour neighbour = neighbours.get(i);
      int own = streams.get(i).index();
      int leader = streams.get(neighbour.leader()).index();
      if (addresses[own] != addresses[leader] + neighbour.distance()
          || laneStrides[own] != laneStrides[leader]
          || (rowStrides != null && rowStrides[own] != rowStrides[leader])) {
        return false;
      }
    }
    return true;
  }

  @SuppressWarnings("ReferenceEquality") // Only a short cut.
  boolean equal(List<Neighbour> others) {
    return neighbours == others || neighbours.equals(others);
  }
}
