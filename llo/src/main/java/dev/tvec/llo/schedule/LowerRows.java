package dev.tvec.llo.schedule;

import dev.tvec.ir.Detail;
import dev.tvec.ir.Dims;
import dev.tvec.ir.Kind;
import dev.tvec.ir.Term;
import dev.tvec.llo.call.Address;
import dev.tvec.llo.call.Step;
import dev.tvec.llo.call.Task;
import dev.tvec.llo.call.Tiling;
import dev.tvec.llo.nest.Fold;
import dev.tvec.llo.product.Layout;
import dev.tvec.llo.schedule.RowChain.Member;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Turns a chain over rows, or a lone stage, into its tasks. */
final class LowerRows {
  private final RowChain group;
  private final Lowering lowering;
  private final Temporaries plan;
  private final List<Task> before = new ArrayList<>();
  private final List<Task> after = new ArrayList<>();
  private final Workspace space;

  LowerRows(RowChain group, Lowering lowering) {
    this.group = group;
    this.lowering = lowering;
    this.plan = lowering.plan();
    this.space = new Workspace(plan);
  }

  /** {@code windows} are the buffers of a chain that nothing else needs. */
  List<Task> tasks(BitSet windows) {
    Task main =
        group.members.size() > 1 || !windows.isEmpty() ? chain(windows) : alone(group.last());
    List<Task> tasks = new ArrayList<>(before);
    if (main != null) {
      tasks.add(main);
    }
    tasks.addAll(after);
    return tasks;
  }

  /**
   * A column lies as its transpose does, and that product reads a transposed matrix along its runs.
   */
  private static Task product(Bound bound, Layout left, Layout right) {
    int first = bound.operandBuffer(0);
    int second = bound.operandBuffer(1);
    return right.columns().count() == 1 && left.isTransposed()
        ? new Task.Product(second, first, bound.result(0), right.transposed(), left.transposed())
        : new Task.Product(first, second, bound.result(0), left, right);
  }

  private @Nullable Task alone(Bound bound) {
    Setting setting = lowering.setting(bound, space, false, true);
    Dims dims = bound.domain;
    if (bound.isEmpty()) {
      fillWithIdentities(setting);
      return null;
    } else if (bound.factors != null) {
      return product(bound, bound.factors.left(), bound.factors.right());
    } else if (bound.order != null) {
      return new Task.Order(
          bound.order,
          bound.operandBuffer(0),
          bound.operandBuffer(1),
          bound.operandBuffer(2),
          bound.operandBuffer(3),
          bound.result(0));
    } else if (bound.kind() == Kind.SORT) {
      Term sort = bound.consumers().getFirst();
      long row = dims.rank() == 0 ? 1 : dims.get(dims.rank() - 1);
      return new Task.Sort(
          bound.operandBuffer(0),
          sort.arity() == 2 ? bound.offsetsBuffer() : -1,
          row,
          sort.has(Detail.Flag.POSITIONS),
          bound.result(0));
    }
    Lowered lowered = lower(setting);
    Task task = space.task(lowered.lengths(), lowered.blocks(), lowered.work());
    int source = bound.copiedBuffer();
    return source < 0 ? task : new Task.Copy(source, bound.result(0), task);
  }

  /** Of the stages without positions, only a reduction has results. */
  private void fillWithIdentities(Setting stage) {
    for (Fold fold :
        stage.bound().kind() == Kind.REDUCE ? Folds.of(stage, _ -> false) : List.<Fold>of()) {
      for (int i = 0; i < fold.width(); i++) {
        Setting own = stage.apart();
        after.add(
            LowerMap.fill(
                own, stage.bound().result(fold.first() + i), Folds.in(own, fold).seeds().get(i)));
      }
    }
  }

  private Lowered lower(Setting setting) {
    Lowered lowered = Lowering.stage(setting);
    before.addAll(lowered.before());
    after.addAll(lowered.after());
    return lowered;
  }

  private Task chain(BitSet windows) {
    long units = group.units();
    Strips strips = Strips.of(group, plan);
    int cuts = strips == null ? 1 : 2;
    long[] extents = {group.unitsPerBlock(), strips == null ? 1 : strips.width()};
    long[] least = {group.shortestBlock(), LoopOrder.VECTOR};
    Tiling blocks = new Tiling(Arrays.copyOf(extents, cuts), least);
    long lastStart = (blocks.count(0, units) - 1) * group.unitsPerBlock();
    List<Member> members = group.members.reversed();
    Map<Integer, Member> lastUsers = new HashMap<>();
    for (Member member : members) {
      for (int buffer : member.bound().buffers) {
        lastUsers.put(buffer, member);
      }
    }
    Map<Integer, Address> live = new HashMap<>();
    List<Step> links = new ArrayList<>();
    double work = 0;
    for (Member member : members) {
      long usual = group.unitsPerBlock() * member.scale() + member.before() + member.after();
      long last = member.rows() - lastStart * member.scale() + member.before();
      long rows =
          member.cyclic()
              ? Math.max(usual, last + member.after())
              : Math.min(member.rows(), Math.max(usual, last));
      List<Address> origins = new ArrayList<>();
      for (int buffer : member.bound().phase.written()) {
        if (windows.get(buffer)) {
          long rowLength = plan.length(buffer) / member.rows();
          long[] strides =
              strips == null
                  ? new long[] {rowLength}
                  : new long[] {rowLength, rowLength / member.bound().grid.lengths[1]};
          int window = space.window(buffer, rows * rowLength, member.cyclic());
          origins.add(new Address(window, 0, strides, Address.Leaves.NONE));
          live.put(buffer, origins.getLast());
        }
      }
      Lowered lowered =
          lower(lowering.setting(member.bound(), space, true, isRegular(member, lastStart)));
      work += lowered.work();
      Step[] body = {
        member.flat()
            ? new Step.Unflatten(lowered.lengths(), new Step[] {lowered.blocks()})
            : lowered.blocks()
      };
      long[] lengths = member.flat() ? new long[] {member.rows()} : lowered.lengths();
      Step.Reach down =
          new Step.Reach(units, member.scale(), member.before(), member.after(), member.cyclic());
      Step.Reach[] reaches =
          strips == null
              ? new Step.Reach[] {down}
              : new Step.Reach[] {down, strips.reaches().get(members.size() - 1 - links.size())};
      links.add(
          new Step.Link(
              reaches,
              lengths,
              origins.toArray(new Address[0]),
              (member.cyclic() ? live.values() : List.<Address>of()).toArray(new Address[0]),
              body));
      for (int buffer : member.bound().buffers) {
        if (windows.get(buffer) && lastUsers.get(buffer) == member) {
          space.release(space.local(buffer));
          live.remove(buffer);
        }
      }
    }
    return space.task(
        strips == null ? new long[] {units} : new long[] {units, group.last().grid.lengths[1]},
        new Step.Tiles(blocks, new Address[0], links.toArray(new Step[0])),
        work);
  }

  /** Whether every block has a few of its rows, and all of them if they are few. */
  private boolean isRegular(Member member, long lastStart) {
    long fewest =
        Math.min(
            group.unitsPerBlock() * member.scale(), member.rows() - lastStart * member.scale());
    return !member.flat()
        && !(member.cyclic() && fewest < Math.max(member.before(), member.after()))
        && ((lastStart == 0 && !member.cyclic())
            || (fewest >= LoopOrder.JAM && member.rows() > LoopOrder.VECTOR));
  }
}
