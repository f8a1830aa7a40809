package dev.tvec.engine.run;

import dev.tvec.llo.Piece;
import dev.tvec.llo.Place;
import dev.tvec.llo.Step;
import dev.tvec.llo.Stream;
import dev.tvec.mm.Storage;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntBinaryOperator;
import org.jspecify.annotations.Nullable;

/** Runs the steps of a tile that are not kernels. */
final class Steps {
  private static final boolean[] ALL_FALSE = new boolean[Tile.CAPACITY];

  private final Tile tile;

  /** A loop that runs on what a fault left behind might never end. */
  private boolean faulted;

  private Step.@Nullable Loop outermost;

  Steps(Tile tile) {
    this.tile = tile;
  }

  void endTile() {
    faulted = false;
  }

  void run(Step step) {
    switch (step) {
      case Piece piece -> tile.compute(piece, tile.numbers[Tile.ROUNDS]);
      case Step.Gather gather -> gather(gather);
      case Step.Check check -> check(check);
      case Step.Draw draw -> Generators.draw(tile, draw);
      case Step.Loop loop -> loop(loop);
    }
  }

  static long firstLong(Tile tile, Place place) {
    return ((long[]) tile.arrays[place.index()])[tile.startOf(place, 0)];
  }

  private void gather(Step.Gather gather) {
    Storage source = tile.worker.storage(gather.buffer());
    Place indices = gather.indices();
    Object array = tile.arrays[indices.index()];
    Object target = tile.arrays[gather.target().index()];
    int runs = tile.strideOf(indices) == tile.count() ? 1 : tile.rows();
    int length = tile.rows() / runs * tile.count();
    boolean bad = false;
    for (int run = 0; run < runs; run++) {
      bad |= source.gather(array, tile.startOf(indices, run), target, run * length, length) >= 0;
    }
    Stream positions = gather.positions();
    if (bad && positions != null) {
      Storage values = Storage.ofArray(indices.type(), array);
      IntBinaryOperator outside =
          (row, lane) -> {
            long index = values.get(tile.startOf(indices, row) + lane);
            return index < 0 || index >= source.length() ? 1 : 0;
          };
      report(gather.slot(), positions, indices, outside);
    }
  }

  private void check(Step.Check check) {
    if (any(check.bad())) {
      boolean[] bad = (boolean[]) tile.arrays[check.bad().index()];
      IntBinaryOperator set = (row, lane) -> bad[tile.startOf(check.bad(), row) + lane] ? 1 : 0;
      report(check.slot(), check.positions(), check.values(), set);
    }
  }

  private boolean any(Place mask) {
    boolean[] array = (boolean[]) tile.arrays[mask.index()];
    int runs = tile.strideOf(mask) == tile.count() ? 1 : tile.rows();
    int length = tile.rows() / runs * tile.count();
    for (int run = 0; run < runs; run++) {
      int start = tile.startOf(mask, run);
      if (!Arrays.equals(array, start, start + length, ALL_FALSE, 0, length)) {
        return true;
      }
    }
    return false;
  }

  /** Reports the lowest bad position, which under a view need not be the first. */
  private void report(int slot, Stream positions, Place values, IntBinaryOperator isBad) {
    long lowest = Long.MAX_VALUE;
    int at = 0;
    for (int row = 0; row < tile.rows(); row++) {
      for (int lane = 0; lane < tile.count(); lane++) {
        if (isBad.applyAsInt(row, lane) != 0 && tile.addressOf(positions, row, lane) < lowest) {
          lowest = tile.addressOf(positions, row, lane);
          at = tile.startOf(values, row) + lane;
        }
      }
    }
    long value = Storage.ofArray(values.type(), tile.arrays[values.index()]).get(at);
    int place = outermost == null ? slot : outermost.slot();
    long round = outermost == null ? 0 : tile.numbers[Tile.counterIndex(tile.bound.region, 0)];
    faulted = true;
    tile.worker.faulted = true;
    tile.worker.run.report(new Mistake(tile.worker.link, place, round, slot, lowest, value));
  }

  private void loop(Step.Loop loop) {
    outermost = loop.depth() == 0 ? loop : outermost;
    long times = firstLong(tile, loop.times());
    int counter = Tile.counterIndex(tile.bound.region, loop.depth());
    List<Step> body = loop.body();
    Place active = loop.active();
    for (long round = 0, rounds; round < times && !faulted; round += rounds) {
      tile.worker.poll();
      rounds = Math.min(loop.roundsPerPass(), times - round);
      tile.numbers[counter] = round;
      for (int i = 0; i < body.size(); i++) {
        tile.numbers[Tile.ROUNDS] = rounds;
        run(body.get(i));
      }
      for (int i = 0; i < loop.states().size(); i++) {
        swap(loop.states().get(i).index(), loop.next().get(i).index());
      }
      if (active != null && !any(active)) {
        break;
      }
    }
    outermost = loop.depth() == 0 ? null : outermost;
  }

  private void swap(int one, int other) {
    Object array = tile.arrays[one];
    tile.arrays[one] = tile.arrays[other];
    tile.arrays[other] = array;
  }
}
