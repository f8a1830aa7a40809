package dev.tvec.engine.resolve;

import dev.tvec.engine.resolve.Stepper.Chunk;
import dev.tvec.engine.run.Resources;
import dev.tvec.ir.Fault;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.function.ObjLongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Shares a recurrence among lanes and threads, with the bits of a sequential loop. Many sequences
 * each take a lane. A few long ones are cut into chunks, at the starts of segments where those are
 * near. Any other chunk starts from a guess. It is then verified: the chunk before it runs on into
 * it, until a state has the bits that the guess led to.
 */
final class Speculation {
  /** Enough lanes to hide the latency of a step, and few enough streams for the prefetchers. */
  private static final int LANES = 16;

  /** Sequences whose lanes are adjacent in memory are read best in wide rows. */
  private static final int WIDEST = 512;

  /**
   * A guess takes hundreds or thousands of steps to be forgotten, so a shorter chunk gains nothing.
   */
  private static final long SHORTEST_GUESSED = 1 << 11;

  private static final long SHORTEST_CHUNK = 1 << 8;

  /** With fewer lanes at work, copying to and from them costs more than they gain. */
  private static final int FEWEST_LANES = 4;

  /** Fewer steps do not repay waking a thread. */
  private static final long WORTH_SHARING = 1 << 14;

  private final Resources resources;
  private final Sequences data;
  private final long @Nullable [] offsets;
  private final long length;
  private final int threads;
  private StepCalls.@Nullable Found fault;

  Speculation(Resources resources, Sequences data, long @Nullable [] offsets) {
    this.resources = resources;
    this.data = data;
    this.offsets = offsets;
    this.length = data.shape().length();
    this.threads = data.count() * length >= WORTH_SHARING ? resources.workers().threads() : 1;
  }

  void run() {
    if (data.count() >= LANES) {
      runWhole();
    } else {
      runChunks();
    }
    StepCalls.Found found = fault;
    if (found != null) {
      throw Fault.of(found.form(), found.round(), found.value());
    }
  }

  private void share(long blocks, int width, ObjLongConsumer<Stepper> block) {
    resources
        .workers()
        .bulk(
            blocks,
            false,
            threads == 1,
            claims -> {
              try (Stepper stepper = new Stepper(data, resources, width)) {
                for (long number = claims.next(); number >= 0; number = claims.next()) {
                  block.accept(stepper, number);
                }
              }
            });
  }

  /** Keeps the lowest fault, and returns whether there is none. */
  private synchronized boolean passes(StepCalls.@Nullable Found found) {
    if (found != null && (fault == null || found.round() < fault.round())) {
      fault = found;
    }
    return found == null;
  }

  private void runWhole() {
    long outer = data.shape().outer();
    long inner = data.shape().inner();
    boolean adjacent = inner >= Math.min(outer, LANES);
    long across = adjacent ? inner : outer;
    long widest = adjacent ? WIDEST : Math.clamp(4L * WIDEST / length, LANES, WIDEST);
    int width =
        Math.clamp(data.count() / threads / LANES * LANES, LANES, (int) widest / LANES * LANES);
    long bundles = Math.ceilDiv(across, width);
    share(
        bundles * (data.count() / across),
        width,
        (stepper, number) -> {
          long lane = number % bundles * width;
          long apart = adjacent ? 1 : inner;
          long first = lane * apart + number / bundles * (adjacent ? inner : 1);
          int count = (int) Math.min(width, across - lane);
          if (!stepper.whole(first, count, apart)) {
            for (int i = 0; i < count; i++) {
              stepper.start(0, 1, first + i * apart, 0);
              passes(stepper.alone(new Chunk(first + i * apart, 0, length, false), false));
            }
          }
        });
  }

  private void runChunks() {
    long perSequence = Math.max(1, 2L * LANES * threads / data.count());
    long size = Math.max(SHORTEST_CHUNK, Math.ceilDiv(length, perSequence) | 1);
    List<Chunk> guessing = cut(size, size >= SHORTEST_GUESSED);
    List<Chunk> chunks = forgets(guessing, size) ? guessing : cut(size, false);
    boolean[] done = new boolean[chunks.size()];
    share(
        Math.ceilDiv(chunks.size(), LANES),
        LANES,
        (stepper, number) -> {
          int first = (int) number * LANES;
          List<Chunk> bundle = chunks.subList(first, Math.min(chunks.size(), first + LANES));
          LongSummaryStatistics steps =
              bundle.stream().mapToLong(chunk -> chunk.to() - chunk.from()).summaryStatistics();
          Arrays.fill(
              done,
              first,
              first + bundle.size(),
              steps.getSum() >= FEWEST_LANES * steps.getMax() && stepper.chunks(bundle));
        });
    share(
        chunks.size(),
        1,
        (stepper, number) -> {
          if (!chunks.get((int) number).guessed()) {
            finish(stepper, chunks, done, (int) number);
          }
        });
  }

  /**
   * Completes a chunk whose start is known, and the guessed ones after it. Only here does a fault
   * count.
   */
  private void finish(Stepper stepper, List<Chunk> chunks, boolean[] done, int first) {
    Chunk known = chunks.get(first);
    stepper.start(0, 1, known.sequence(), 0);
    boolean sound = done[first] || passes(stepper.alone(known, false));
    for (int i = first + 1; sound && i < chunks.size() && chunks.get(i).guessed(); i++) {
      stepper.resume(data.position(known.sequence(), chunks.get(i).from() - 1));
      sound = passes(stepper.alone(chunks.get(i), done[i]));
    }
  }

  private List<Chunk> cut(long size, boolean guesses) {
    List<Chunk> chunks = new ArrayList<>();
    for (long sequence = 0; sequence < data.count(); sequence++) {
      boolean guessed = false;
      for (long from = 0, to; from < length; from = to) {
        long wanted = Math.min(length, (from + size / 2) / size * size + size);
        long start = nextStart(wanted);
        to = guesses && start - wanted > size / 4 ? wanted : start;
        chunks.add(new Chunk(sequence, from, to, guessed));
        guessed = to != start;
      }
    }
    return chunks;
  }

  /** The first step from there on at which a segment starts, or else the end. */
  private long nextStart(long step) {
    if (offsets == null) {
      return length;
    }
    int found = Arrays.binarySearch(offsets, step);
    return offsets[found >= 0 ? found : ~found];
  }

  /**
   * Tries one guess before all are made, so that a recurrence which never forgets its start pays
   * for little more than the plain loop. The results that it writes are all written again.
   */
  private boolean forgets(List<Chunk> chunks, long size) {
    Chunk trial = chunks.stream().filter(Chunk::guessed).findFirst().orElse(null);
    if (trial == null) {
      return true;
    }
    long middle = trial.from();
    Chunk after =
        new Chunk(trial.sequence(), middle, Math.min(trial.to(), middle + size / 2), true);
    try (Stepper stepper = new Stepper(data, resources, 1)) {
      stepper.start(0, 1, trial.sequence(), 0);
      boolean sound = stepper.alone(after, false) == null;
      // Any other state will do to meet the guess, such as that of an earlier guess.
      stepper.start(0, 1, trial.sequence(), 0);
      sound &=
          stepper.alone(new Chunk(trial.sequence(), middle - SHORTEST_CHUNK, middle, true), false)
              == null;
      return sound && stepper.alone(after, true) == null && stepper.hasMerged();
    }
  }
}
