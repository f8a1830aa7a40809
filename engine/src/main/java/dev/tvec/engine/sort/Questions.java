package dev.tvec.engine.sort;

import dev.tvec.ir.Operation;
import dev.tvec.mm.BufferPool;
import dev.tvec.mm.Storage;
import dev.tvec.trt.Workers;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * The buffers of an {@link Operation.Order}. It shares the work out in ways that no answer depends
 * on.
 */
public record Questions(
    Storage values, Ranges ranges, Storage arguments, Ranges asked, Storage answers) {
  /** The work that a thread claims at once. */
  private static final int BATCH = 1 << 14;

  /** Answers the arguments {@code from} below {@code to}, which belong to one range. */
  interface Answerer {
    void answer(long range, long from, long to);
  }

  public void answer(
      Operation.Order order, Workers workers, BufferPool pool, boolean onCallerOnly) {
    Team team = new Team(workers, pool, onCallerOnly);
    switch (order.question()) {
      case LEAST -> byRanges(team, _ -> new Least(this, workers));
      case RANKED -> byRanges(team, sharers -> new Ranked(this, sharers));
      // Each batch first fills its window, so it must be several windows long.
      case RANKED_IN_WINDOW ->
          byArguments(
              team,
              Math.max(BATCH, 4 * Math.min(order.width(), values.length())),
              () -> new WindowRanks(this, order.width(), workers));
      case LOWER_BOUND -> byArguments(team, BATCH, () -> new Search(this, false));
      case UPPER_BOUND -> byArguments(team, BATCH, () -> new Search(this, true));
    }
  }

  /** Threads take batches of whole ranges, and may ask idle ones for help with a long range. */
  private void byRanges(Team team, Function<Team, Answerer> maker) {
    team.forEach(
        Math.toIntExact(ranges.workBefore(ranges.count() - 1) / BATCH + 1),
        batch -> {
          long last = ranges.firstAfter((batch + 1L) * BATCH);
          long range = ranges.firstAfter((long) batch * BATCH);
          for (Answerer answerer = maker.apply(team); range < last; range++) {
            answerer.answer(range, asked.start(range), asked.start(range + 1));
          }
        });
  }

  private void byArguments(Team team, long size, Supplier<Answerer> maker) {
    team.forEach(
        Math.toIntExact(Math.ceilDiv(asked.elements(), size)),
        batch -> {
          Answerer answerer = maker.get();
          long from = batch * size;
          long end = Math.min(from + size, asked.elements());
          for (long range = asked.containing(from); from < end; range++) {
            long to = Math.min(end, asked.start(range + 1));
            answerer.answer(range, from, to);
            from = to;
          }
        });
  }

  void set(int answer, long argument, long bits) {
    answers.set(answer * arguments.length() + argument, bits);
  }
}
