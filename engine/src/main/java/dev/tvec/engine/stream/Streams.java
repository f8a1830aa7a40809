package dev.tvec.engine.stream;

import dev.tvec.engine.resolve.Invariants;
import dev.tvec.engine.resolve.Values;
import dev.tvec.ir.AwaitsShapes.Matching;
import dev.tvec.ir.AwaitsShapes.Size;
import dev.tvec.ir.AwaitsValues.Streamed;
import dev.tvec.ir.AwaitsValues.UncountedPack;
import dev.tvec.ir.Dims;
import dev.tvec.ir.Form;
import dev.tvec.ir.Node;
import dev.tvec.ir.Operation.Reduce;
import dev.tvec.ir.Operation.Stored;
import dev.tvec.ir.Walk;
import dev.tvec.mm.Storage;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Makes the one pass over the streams beneath some roots. Their reductions, and the roots that are
 * streamed themselves, become stored values, which leaves an ordinary graph for the engine.
 */
public final class Streams {
  private static final Dims FLAT = Dims.of(Dims.UNKNOWN);

  private final Values values;

  /** For each streamed node, the vectors that it goes in step with. */
  private final Map<Node, Flow> flows = new HashMap<>();

  private final Flow unpacked = new Flow();

  /** By the flags that packed them; each comes after the flow that it was packed from. */
  private final Map<Node, Flow> packed = new LinkedHashMap<>();

  /** What is known only once a stream has ended. */
  private final Set<Node> totals = new HashSet<>();

  /** Streamed vectors of one length. */
  private static final class Flow {
    final Set<Node> inputs = new HashSet<>();
    final List<Drain> drains = new ArrayList<>();
  }

  private Streams(Values values) {
    this.values = values;
  }

  public static void read(Values values, List<Node> roots) {
    new Streams(values).read(roots, null);
  }

  /**
   * Returns whether the first root went to the sink, and so is gone. It does if it is streamed,
   * unless the sink would spoil what later pieces read: then it is held in memory.
   */
  public static boolean read(Values values, List<Node> roots, Outlet sink) {
    return new Streams(values).read(roots, sink);
  }

  public static boolean read(Values values, Node root, Storage into) {
    return read(values, List.of(root), new MemorySink(into));
  }

  private boolean read(List<Node> roots, @Nullable Outlet first) {
    Walk walk = Walk.of(roots, node -> node.footprint().pinned());
    for (int i = 0; i < walk.size(); i++) {
      classify(walk.node(i), walk.form(i));
    }
    Outlet sink =
        first != null && flows.containsKey(roots.getFirst()) && !spoils(first, roots)
            ? first
            : null;
    for (int i = 0; i < roots.size(); i++) {
      Node root = roots.get(i);
      if (flows.containsKey(root)) {
        add(
            Drain.into(
                root, i == 0 && sink != null ? sink : new Keeping(values.resources(), root)));
      }
    }
    for (Flow flow : new ArrayList<>(packed.values()).reversed()) {
      if (!flow.drains.isEmpty()) {
        add(new Filtering(piecework(flow, flow.drains)));
      }
    }
    List<Piecework> pieceworks = new ArrayList<>();
    for (List<Drain> related : related(unpacked.drains)) {
      pieceworks.add(piecework(unpacked, related));
    }
    pieceworks.forEach(Streams::pump);
    return sink != null;
  }

  private static boolean spoils(Outlet sink, List<Node> roots) {
    for (Node node : Walk.of(roots).nodes()) {
      if (node.form().operation() instanceof Stored stored && sink.overwrites(stored.storage())) {
        return true;
      }
    }
    return false;
  }

  private void classify(Node node, Form form) {
    if (form.operation() instanceof Streamed streamed) {
      streamed.feed().requireUnread();
      enter(node, unpacked);
      return;
    }
    Flow flow = null;
    for (Node operand : form.operands()) {
      Flow its = flows.get(operand);
      if (flow != null && its != null && !its.equals(flow)) {
        throw Refusals.notByPieces(form);
      }
      flow = its == null ? flow : its;
    }
    if (!Collections.disjoint(totals, form.operands())) {
      if (flow != null) {
        throw Refusals.twoPasses(form);
      }
      totals.add(node);
    } else if (flow != null) {
      follow(node, form, flow);
    }
  }

  private void follow(Node node, Form form, Flow flow) {
    if (form.operation() instanceof Reduce reduce) {
      Reducing reducing = new Reducing(values, node, reduce);
      if (!reducing.isExact() || !flows.keySet().containsAll(reducing.operands())) {
        throw Refusals.notByPieces(form);
      }
      add(reducing);
      totals.add(node);
    } else if (form.operation() instanceof Size) {
      add(new Counting(node));
      totals.add(node);
    } else if (!form.dims().equals(FLAT)) {
      throw Refusals.notByPieces(form);
    } else if (form.operation() instanceof UncountedPack
        && flows.keySet().containsAll(form.operands())) {
      // Each pack has wrapped the user's flags in a check of their length.
      Form flags = form.operand(1).form();
      Node given = flags.operation() instanceof Matching ? flags.operand(0) : form.operand(1);
      enter(node, packed.computeIfAbsent(given, _ -> new Flow()));
    } else {
      flows.put(node, flow);
    }
  }

  private void enter(Node input, Flow flow) {
    flow.inputs.add(input);
    flows.put(input, flow);
  }

  private void add(Drain drain) {
    Objects.requireNonNull(flows.get(drain.operands().getFirst())).drains.add(drain);
  }

  /** Groups the drains that share a source. Other sources may differ in length. */
  private List<List<Drain>> related(List<Drain> drains) {
    List<List<Drain>> groups = new ArrayList<>();
    for (Drain drain : drains) {
      List<Drain> joined = new ArrayList<>(List.of(drain));
      List<Node> sources = inputs(unpacked, joined);
      for (List<Drain> group : List.copyOf(groups)) {
        if (!Collections.disjoint(sources, inputs(unpacked, group))) {
          groups.remove(group);
          joined.addAll(0, group);
        }
      }
      groups.add(joined);
    }
    return groups;
  }

  private List<Node> inputs(Flow flow, List<Drain> drains) {
    List<Node> nodes = Walk.of(operands(drains), node -> flow.equals(flows.get(node))).nodes();
    nodes.retainAll(flow.inputs);
    return nodes;
  }

  private static List<Node> operands(List<Drain> drains) {
    return drains.stream().flatMap(drain -> drain.operands().stream()).toList();
  }

  private Piecework piecework(Flow flow, List<Drain> drains) {
    Walk work =
        Walk.of(
            operands(drains), node -> flow.equals(flows.get(node)) && !flow.inputs.contains(node));
    List<Node> invariants = new ArrayList<>();
    for (int i = 0; i < work.size(); i++) {
      invariants.addAll(work.form(i).operands());
    }
    invariants.removeIf(flows::containsKey);
    invariants.forEach(values::dims);
    Piecework piecework = new Piecework(values, inputs(flow, drains), work, drains);
    Invariants.evaluate(values, invariants);
    return piecework;
  }

  private static void pump(Piecework piecework) {
    List<ChannelSource> sources = new ArrayList<>();
    for (Node input : piecework.inputs()) {
      sources.add(new ChannelSource(((Streamed) input.form().operation()).feed()));
    }
    ByteBuffer buffer = ByteBuffer.allocate(ChannelSink.BUFFER_BYTES);
    for (long before = 0; ; before += Piecework.PIECE) {
      int count = sources.getFirst().read(piecework.buffer(0), buffer);
      for (int i = 1; i < sources.size(); i++) {
        int other = sources.get(i).read(piecework.buffer(i), buffer);
        if (other != count) {
          throw new IllegalArgumentException(
              "stream: streams that go together must have one length, but one ends after "
                  + (before + Math.min(count, other))
                  + " elements and another goes on");
        }
      }
      if (count < Piecework.PIECE) {
        piecework.finish(count);
        return;
      }
      piecework.run(count);
    }
  }
}
