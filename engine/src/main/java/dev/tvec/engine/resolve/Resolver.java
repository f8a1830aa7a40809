package dev.tvec.engine.resolve;

import static java.util.Objects.requireNonNull;

import dev.tvec.engine.plan.ReusablePlan;
import dev.tvec.engine.plan.Runner;
import dev.tvec.engine.run.Resources;
import dev.tvec.frontend.derive.Algebra;
import dev.tvec.frontend.derive.Packs;
import dev.tvec.frontend.trace.Expander;
import dev.tvec.frontend.trace.Template;
import dev.tvec.ir.AwaitsShapes;
import dev.tvec.ir.AwaitsValues;
import dev.tvec.ir.AwaitsValues.Call;
import dev.tvec.ir.AwaitsValues.Extent;
import dev.tvec.ir.AwaitsValues.Recurrence;
import dev.tvec.ir.AwaitsValues.Rounds;
import dev.tvec.ir.AwaitsValues.Streamed;
import dev.tvec.ir.AwaitsValues.UncountedPack;
import dev.tvec.ir.Dims;
import dev.tvec.ir.Form;
import dev.tvec.ir.Node;
import dev.tvec.ir.Operation;
import dev.tvec.ir.Operation.Constant;
import dev.tvec.ir.Operation.Copy;
import dev.tvec.ir.Operation.Failed;
import dev.tvec.ir.Operation.Parameter;
import dev.tvec.ir.Operation.Pending;
import dev.tvec.ir.Operation.Result;
import dev.tvec.ir.Operation.Stored;
import dev.tvec.ir.Operation.Tuple;
import dev.tvec.ir.Updates;
import dev.tvec.ir.Walk;
import dev.tvec.mm.ElementType;
import dev.tvec.mm.Storage;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Replaces what is pending and checks the shapes that were unknown, and hands the settled graph to
 * the {@link Runner}. Thread-safe.
 */
public final class Resolver implements Values {
  /**
   * Planning is more than linear in its results, and more of them than this share no further pass.
   */
  private static final int MOST_ROOTS = 128;

  private final Runner runner;
  private final LoopingCalls calls;

  /** Evaluates what settling needs, which is no wish of the user's; it is its own helper. */
  private final Resolver helper;

  /** Told what each outermost loop or recurrence is about to run. */
  private final @Nullable Consumer<String> observer;

  public Resolver(Runner runner) {
    this(runner, new Resolver(runner, null, null), null);
  }

  private Resolver(Runner runner, @Nullable Resolver helper, @Nullable Consumer<String> observer) {
    this.runner = runner;
    this.calls = helper == null ? new LoopingCalls() : helper.calls;
    this.helper = helper == null ? this : helper;
    this.observer = observer;
  }

  /** Drops the routines that it has kept. */
  public void clear() {
    calls.clear();
  }

  Resolver observedBy(Consumer<String> observer) {
    return new Resolver(runner, helper, observer);
  }

  @Override
  public Resources resources() {
    return runner.resources();
  }

  @Override
  public void evaluate(List<Node> roots) {
    if (roots.size() > MOST_ROOTS) {
      for (int from = 0; from < roots.size(); from += MOST_ROOTS) {
        evaluate(roots.subList(from, Math.min(roots.size(), from + MOST_ROOTS)));
      }
      return;
    }
    List<Node> wanted = new ArrayList<>(roots.size());
    for (Node root : roots) {
      requireValue(root);
      if (!Runner.adoptsOwned(root) && !wanted.contains(root)) {
        wanted.add(root);
      }
    }
    if (wanted.isEmpty()) {
      return;
    }
    Walk walk = settled(wanted);
    boolean adopted = false;
    for (Node root : wanted) {
      adopted |= Runner.adoptsOwned(root);
    }
    if (adopted) {
      evaluate(wanted);
    } else {
      runner.store(walk, wanted, helper == this);
    }
  }

  @Override
  public Storage storageOf(Node node) {
    if (!(node.form().operation() instanceof Stored)) {
      evaluate(List.of(node));
    }
    return Runner.storageOf(node);
  }

  /** The bits of a node that has one element. */
  public long bitsOf(Node node) {
    return node.form().operation() instanceof Constant constant
        ? constant.bits()
        : storageOf(node).get(0);
  }

  @Override
  public @Nullable ReusablePlan prepare(
      List<Node> inputs, List<Node> results, Collection<Node> spent) {
    Walk walk = settledUnlessTraced(results);
    return walk == null ? null : runner.prepare(walk, inputs, results, spent);
  }

  /** A walk of settled forms. It may evaluate, and throws the faults that waited for a value. */
  public Walk settled(List<Node> roots) {
    return requireNonNull(settledUnlessTraced(roots), "a traced node has no value");
  }

  /** The same, or null if pending work needs the value of something traced. */
  private @Nullable Walk settledUnlessTraced(List<Node> roots) {

    Deque<Node> left = new ArrayDeque<>(0);
    while (true) {
      Walk walk = walkIfSettled(roots, left);
      if (walk != null) {
        return walk;
      }
      while (!left.isEmpty()) {
        Node node = left.removeFirst();
        if (!node.traces().isEmpty() && waitsForValues(node)) {
          return null;
        }
        settle(node);
      }
    }
  }

  /**
   * Null if some nodes are unsettled, which then join {@code left} with all that follow them.
   * Settling may store values, and a walk would hold every one of them until the end.
   */
  private @Nullable Walk walkIfSettled(List<Node> roots, Deque<Node> left) {
    Walk walk = runner.walk(roots);
    if (walk.isSettled()) {
      return walk;
    }
    for (int slot = 0; slot < walk.size(); slot++) {
      if (!left.isEmpty() || !walk.form(slot).isSettled()) {
        left.add(walk.node(slot));
      }
    }
    return null;
  }

  private static boolean waitsForValues(Node node) {
    Form form = node.form();
    if (form.operation() instanceof AwaitsValues) {
      return true;
    }
    for (int i = 0; i < form.arity(); i++) {
      if (!form.operand(i).dims().isKnown()) {
        return true;
      }
    }
    return false;
  }

  @Override
  public Dims dims(Node node) {
    return node.dims().isKnown() ? node.dims() : settleShape(node);
  }

  /** Replaces only what a node's shape depends on. */
  private Dims settleShape(Node node) {
    Deque<Node> left = new ArrayDeque<>(Walk.of(List.of(node), Resolver::hasUnknownShape).nodes());
    while (!left.isEmpty()) {
      settle(left.removeFirst());
    }
    if (!node.dims().isKnown()) {
      requireValue(node);
    }
    return node.dims();
  }

  private static boolean hasUnknownShape(Node node) {
    return !node.dims().isKnown()
        || (node.form().operation() instanceof Pending pending
            && pending.results().stream().anyMatch(result -> !result.dims().isKnown()));
  }

  /** Settles one node, whose operands have known shapes. */
  private void settle(Node node) {
    Form form = node.form();
    Operation operation = form.operation();
    if (operation instanceof Failed failed) {
      throw failed.exception();
    } else if (operation instanceof Pending pending) {
      replace(node, form, pending);
    } else if (operation instanceof Result result
        && form.operand(0).form().operation() instanceof Tuple) {
      node.becomeIfStill(form, new Copy(), form.operand(0).form().operand(result.index()));
    } else if (!form.isSettled()) {
      if (operation instanceof Parameter) {
        requireValue(node);
      }
      node.becomeIfStill(form, operation, form.operands().toArray(new Node[0]));
    }
  }

  private void replace(Node node, Form form, Pending pending) {
    List<Node> results =
        switch (pending) {
          case AwaitsShapes operation -> Expander.expand(operation, form.operands());
          case AwaitsValues operation -> {
            requireValue(node);
            yield perform(operation, form);
          }
        };
    for (Node result : results) {
      if (result.traces().isEmpty()) {
        settleShape(result);
      }
    }
    node.becomeIfStill(
        form, results.size() == 1 ? new Copy() : new Tuple(), results.toArray(new Node[0]));
  }

  private List<Node> perform(AwaitsValues operation, Form form) {
    List<Node> operands = form.operands();
    return switch (operation) {
      case UncountedPack _ -> {
        Node keep = operands.get(1);
        Node count = Packs.count(keep);
        // Counting and packing are two passes, and what is dear should be computed in only one.
        List<Node> first = new ArrayList<>(List.of(count));
        if (runner.isWorthStoring(keep)) {
          first.add(keep);
          Node values = operands.getFirst();
          if (runner.isWorthStoring(values) && Walk.of(List.of(keep)).indexOf(values) >= 0) {
            first.add(values);
          }
        }
        helper.evaluate(first);
        yield List.of(Packs.packed(operands.getFirst(), keep, helper.bitsOf(count)));
      }
      case AwaitsValues.Distinct distinct ->
          Distincts.of(helper, operands.getFirst(), distinct.results().size() > 1);
      case Extent _ -> {
        Storage offsets = helper.storageOf(operands.getFirst());
        yield List.of(Algebra.index(ElementType.I64, offsets.get(offsets.length() - 1)));
      }
      case Rounds _, Recurrence _ -> run(form);
      case Call call -> {
        runner.requireOpen();
        yield call.loops()
            ? calls.run(helper, call, operands, observer)
            : Calls.expand(helper, call, operands);
      }
      case Streamed streamed -> {
        // Whatever asks for values has read its streams first, so this is a wish for the shape.
        streamed.feed().requireUnread();
        throw new IllegalStateException(
            "stream: its length is not known until it has been read; use size(0), which counts in the"
                + " same pass as other results, or eval() to hold it in memory");
      }
    };
  }

  /**
   * If a node is just a recurrence's one result, writes it straight to an array that it does not
   * read, and returns true.
   */
  public boolean recursInto(Node node, Storage into) {
    Node elements = Updates.elementsOf(node);
    Form form = elements.form();
    if (!(form.operation() instanceof Recurrence recurrence)
        || recurrence.results().size() > 1
        || !into.fillsArray()) {
      return false;
    }
    Walk operands = settled(form.operands());
    for (int slot = 0; slot < operands.size(); slot++) {
      if (operands.form(slot).operation() instanceof Stored stored
          && stored.storage().overlaps(into)) {
        return false;
      }
    }
    runner.requireOpen();
    Storage result =
        Runner.storageOf(
            requireNonNull(Routines.run(helper, form, _ -> {}, List.of(into))).getFirst());
    if (result != into) {
      result.copyTo(0, into, 0, into.length());
    }
    return true;
  }

  private List<Node> run(Form form) {
    Consumer<String> told = observer;
    boolean changes = form.operation() instanceof Rounds loop && !loop.steady();
    List<Node> results =
        changes
            ? null
            : Routines.run(
                helper,
                form,
                told == null ? _ -> {} : routine -> told.accept(routine.explain()),
                List.of());
    if (results != null) {
      return results;
    }
    Rounds loop = (Rounds) form.operation();
    int width = loop.results().size();
    Template round = Template.capturing(loop.round(), form.operands(), width);
    Invariants.evaluate(helper, round);
    if (told != null) {
      told.accept(
          SteadyRounds.heading(loop)
              + " plans and runs a round of "
              + loop.round().size()
              + " operators\n  slower: it plans each round anew, since lengths in it change or depend on data\n");
    }
    return new ChangingRounds(helper, loop, round).run(form.operands().subList(0, width));
  }

  /** Refuses a node that stands for whatever a traced function will be given. */
  public static void requireValue(Node node) {
    if (!node.traces().isEmpty()) {
      String name = node.traces().getFirst().name();
      throw new IllegalStateException(
          "this vector is traced by "
              + name
              + ", so it has no value; return it from the function and ask the result of "
              + name
              + ", and inside the function decide with select or loopWhile");
    }
  }
}
