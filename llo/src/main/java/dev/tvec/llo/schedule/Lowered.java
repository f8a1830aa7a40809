package dev.tvec.llo.schedule;

import dev.tvec.llo.call.Step;
import dev.tvec.llo.call.Task;
import java.util.ArrayList;
import java.util.List;

/**
 * A lowered stage.
 *
 * @param lengths the grid that its blocks cut
 * @param before tasks that must end before its first block starts
 * @param after those that finish its results
 */
record Lowered(
    long[] lengths, Step.Tiles blocks, double work, List<Task> before, List<Task> after) {
  Lowered(long[] lengths, Step.Tiles blocks, double work) {
    this(lengths, blocks, work, List.of(), List.of());
  }

  /** All its tasks in order. */
  List<Task> tasks(Workspace space) {
    List<Task> tasks = new ArrayList<>(before);
    tasks.add(space.task(lengths, blocks, work));
    tasks.addAll(after);
    return tasks;
  }
}
