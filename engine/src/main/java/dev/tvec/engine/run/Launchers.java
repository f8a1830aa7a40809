package dev.tvec.engine.run;

import dev.tvec.engine.matmul.MatrixProduct;
import dev.tvec.llo.call.Step;
import dev.tvec.llo.call.Task;
import dev.tvec.llo.product.Layout;
import dev.tvec.llo.schedule.Schedule;
import dev.tvec.vip.Launcher;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Finds the kernels in a list of calls. */
final class Launchers {
  private final Schedule.Calls calls;
  private final MatrixProduct products;
  private final Set<Launcher> found = new LinkedHashSet<>();

  private Launchers(Schedule.Calls calls, MatrixProduct products) {
    this.calls = calls;
    this.products = products;
  }

  static List<Launcher> of(Schedule.Calls calls, MatrixProduct products) {
    Launchers all = new Launchers(calls, products);
    calls.entries().forEach(entry -> entry.tasks().forEach(all::add));
    return List.copyOf(all.found);
  }

  private void add(Task task) {
    switch (task) {
      case Task.Blocks blocks -> add(blocks, blocks.blocks());
      case Task.Copy copy -> add(copy.task());
      case Task.Ragged ragged -> ragged.whole().forEach(this::add);
      case Task.Product it ->
          found.addAll(
              products.kernelsFor(
                  calls.types().get(it.result()), it.leftLayout(), it.rightLayout()));
      case Task.Sort _, Task.Order _ -> {}
    }
  }

  private void add(Task.Blocks task, Step... steps) {
    for (Step step : steps) {
      switch (step) {
        case Step.Call call -> found.add(call.kernel());
        case Step.Transfer transfer -> {
          if (transfer.far() instanceof Step.Far.Draw draw) {
            found.add(draw.kernel());
          }
        }
        case Step.Product it ->
            found.addAll(
                products.kernelsFor(
                    calls.types().get(task.memory()[it.right()].shared()),
                    Layout.plain(Integer.MAX_VALUE, it.rightLayout().rows().count()),
                    it.rightLayout()));
        case Step.Fill _, Step.Append _ -> {}
        case Step.Nested nested -> add(task, nested.body());
      }
    }
  }
}
