package dev.tvec.engine.resolve;

import dev.tvec.engine.plan.ReusablePlan;
import dev.tvec.engine.plan.Runner;
import dev.tvec.frontend.trace.Graphs;
import dev.tvec.frontend.trace.Preparation.Drawing;
import dev.tvec.frontend.trace.Preparation.Traced;
import dev.tvec.ir.Node;
import dev.tvec.ir.Nodes;
import dev.tvec.ir.Operation;
import dev.tvec.ir.Shapes;
import dev.tvec.ir.Trace;
import dev.tvec.mm.Storage;
import dev.tvec.vip.Launcher;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Runs a traced call on the memory that it named. It is planned when it is first needed. One thread
 * uses it at a time.
 */
public final class PreparedCall {
  /** HotSpot has compiled the engine's own part of a small run after so many. */
  private static final int WARMING_RUNS = 20_000;

  private static final long WARMING_NANOS = 100_000_000;

  /**
   * A larger call takes so long that the engine's own part does not show, and is not worth a copy
   * of its memory.
   */
  private static final long SMALL_BYTES = 1 << 20;

  /** A way to run the call. */
  private interface Way {
    void run();

    /** Its kernels. It changes none of the caller's memory. */
    List<Launcher> rehearse();
  }

  private final Resolver values;
  private final Runner runner;
  private final Traced call;
  private final Storage[] sources;
  private final Storage[] destinations;
  private final Drawing[] drawings;
  private @Nullable Way way;

  public PreparedCall(Resolver values, Runner runner, Traced call) {
    this.values = values;
    this.runner = runner;
    this.call = call;
    this.sources = call.sources().toArray(new Storage[0]);
    this.destinations = call.destinations().toArray(new Storage[0]);
    this.drawings = call.drawings().toArray(new Drawing[0]);
  }

  public void run() {
    Way planned = way();
    values.resources().workers().poll();
    for (Storage destination : destinations) {
      destination.requireWritable();
    }
    for (Drawing drawing : drawings) {
      drawing.first().set(0, drawing.draws().advance(drawing.count()));
    }
    planned.run();
  }

  public void warmUp() {
    try {
      values.resources().kernels().warm(way().rehearse());
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
      throw new CancellationException("the thread that asked for this work was interrupted");
    }
  }

  private Way way() {
    runner.requireOpen();
    Way known = way;
    return known != null ? known : (way = plan());
  }

  private Way plan() {
    Invariants.evaluate(values, call.template());
    List<Node> parameters = Graphs.parametersLike(new Trace("prepare"), call.parameters());
    List<Node> roots = rootsOf(parameters);
    if (roots.isEmpty() || !Nodes.areShaped(roots)) {
      return new Replayed();
    }
    ReusablePlan plan = values.prepare(parameters, roots);
    if (plan != null) {
      return new Planned(plan);
    }
    Spares spares = new Spares(values.resources());
    Round round =
        Arrays.stream(sources).allMatch(Storage::fillsArray)
            ? Round.plan(Routines::plan, values, spares, parameters, 0, roots)
            : null;
    return round != null ? new WithLoops(round, spares) : new Replayed();
  }

  /** Nodes of their own, since the same value may be wanted twice. */
  private List<Node> rootsOf(List<Node> arguments) {
    return call.template().apply(arguments).stream()
        .map(result -> Node.of(new Operation.Copy(), result.type(), result))
        .toList();
  }

  private void deliver(Storage[] results) {
    for (int i = 0; i < results.length; i++) {
      if (results[i] != destinations[i]) {
        results[i].copyTo(0, destinations[i], 0, results[i].length());
      }
    }
  }

  private static Storage blank(Storage like) {
    return Storage.allocate(like.type(), like.length());
  }

  /** One plan, which writes straight to each destination that overlaps nothing else. */
  private final class Planned implements Way {
    private final ReusablePlan plan;
    private final ReusablePlan.Runs runs;
    private final Storage[] outputs;

    Planned(ReusablePlan plan) {
      this.plan = plan;
      this.runs = plan.new Runs();
      List<Storage> all =
          Stream.concat(Arrays.stream(sources), Arrays.stream(destinations)).toList();
      this.outputs =
          Arrays.stream(destinations)
              .map(into -> all.stream().filter(into::overlaps).count() > 1 ? blank(into) : into)
              .toArray(Storage[]::new);
    }

    @Override
    public void run() {
      runs.run(sources, outputs);
      deliver(outputs);
    }

    @Override
    public List<Launcher> rehearse() {
      // On blank data a loop might never end.
      if (!plan.loops()
          && Stream.of(sources, outputs).flatMap(Arrays::stream).mapToLong(Storage::bytes).sum()
              <= SMALL_BYTES) {
        Storage[] inputs = Arrays.stream(sources).map(PreparedCall::blank).toArray(Storage[]::new);
        Storage[] results = Arrays.stream(outputs).map(PreparedCall::blank).toArray(Storage[]::new);
        long start = System.nanoTime();
        try (ReusablePlan.Runs twin = plan.new Runs()) {
          for (int i = 0; i < WARMING_RUNS && System.nanoTime() - start < WARMING_NANOS; i++) {
            twin.run(inputs, results);
          }
        } catch (IndexOutOfBoundsException | ArithmeticException | IllegalArgumentException _) {
          // Blank data need not be valid.
        }
      }
      return plan.kernels();
    }
  }

  /** Plans, with loops or recurrences between them. */
  private final class WithLoops implements Way {
    private final Round round;
    private final Spares spares;
    private final Storage[] outputs = new Storage[destinations.length];

    WithLoops(Round round, Spares spares) {
      this.round = round;
      this.spares = spares;
    }

    @Override
    public void run() {
      // A fault loses the buffers that are in use, so the run after it plans anew.
      way = null;
      round.run(sources, outputs);
      way = this;
      deliver(outputs);
      for (Storage output : outputs) {
        spares.give(output);
      }
    }

    @Override
    public List<Launcher> rehearse() {
      return round.kernels();
    }
  }

  /** Lengths depend on data, so each run builds the graph. */
  private final class Replayed implements Way {
    private Storage[] compute() {
      List<Node> roots =
          rootsOf(
              IntStream.range(0, sources.length)
                  .mapToObj(i -> Nodes.stored(sources[i], call.parameters().get(i).dims(), false))
                  .toList());
      values.evaluate(roots);
      IntStream.range(0, roots.size())
          .forEach(i -> Shapes.requireFills(roots.get(i).dims(), destinations[i]));
      return roots.stream().map(values::storageOf).toArray(Storage[]::new);
    }

    @Override
    public void run() {
      deliver(compute());
    }

    @Override
    public List<Launcher> rehearse() {
      return values
          .resources()
          .kernels()
          .usedBy(
              () -> {
                try {
                  compute();
                } catch (IndexOutOfBoundsException
                    | ArithmeticException
                    | IllegalArgumentException _) {
                  // The caller's memory need not be valid yet.
                }
              });
    }
  }
}
