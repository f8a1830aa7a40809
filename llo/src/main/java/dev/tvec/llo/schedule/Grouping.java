package dev.tvec.llo.schedule;

import dev.tvec.ir.Interrupts;
import dev.tvec.ir.Kind;
import dev.tvec.ir.Scope;
import dev.tvec.llo.body.Stream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Cuts a plan's stages into groups. It goes from the last to the first, and each joins the earliest
 * group that reads it, if it can.
 */
final class Grouping {
  private final long[] lengths;
  private final int threads;
  private final boolean chains;
  private final List<Group> backwards = new ArrayList<>();

  /** For each buffer, the earliest group so far that uses it. */
  private final int[] earliestUsers;

  /**
   * An update may overwrite what an earlier stage reads, so none moves past the latest one's group.
   */
  private int barrier = -1;

  private Grouping(long[] lengths, int threads, boolean chains) {
    this.lengths = lengths;
    this.threads = threads;
    this.chains = chains;
    this.earliestUsers = new int[lengths.length];
    Arrays.fill(earliestUsers, -1);
  }

  /**
   * {@code lengths} has those of all buffers. Unless it {@code chains}, each stage is a group of
   * its own.
   */
  static List<Group> of(List<Bound> stages, long[] lengths, int threads, boolean chains) {
    Grouping grouping = new Grouping(lengths, threads, chains);
    List<Bound> left = new ArrayList<>(stages);
    while (!left.isEmpty()) {
      grouping.place(left.removeLast(), left);
    }
    Collections.reverse(grouping.backwards);
    return List.copyOf(grouping.backwards);
  }

  private void place(Bound stage, List<Bound> earlier) {
    Interrupts.poll();
    int home = -1;
    for (int buffer : stage.phase.written()) {
      home = Math.max(home, earliestUsers[buffer]);
    }
    Group pair = chains ? paired(stage, earlier) : null;
    Group joined =
        pair == null && chains && home > barrier ? joining(stage, backwards.get(home)) : null;
    if (joined != null) {
      backwards.set(home, joined);
    } else {
      home = backwards.size();
      Group alone = pair != null ? pair : SegmentChain.of(List.of(stage), lengths);
      backwards.add(alone != null ? alone : new RowChain(stage, lengths, threads));
    }
    barrier = stage.kind() == Kind.SCATTER || stage.phase.stage().overwrites() ? home : barrier;
    for (Bound placed : pair != null ? pair.stages() : List.of(stage)) {
      for (int buffer : placed.buffers) {
        earliestUsers[buffer] = Math.max(earliestUsers[buffer], home);
      }
    }
  }

  private @Nullable Group joining(Bound stage, Group group) {
    return group instanceof RowChain rows && rows.tryToPrepend(stage)
        ? rows
        : SegmentChain.prepending(stage, group, lengths);
  }

  /**
   * A reduction by segment beside one by key of the same data, as in a symmetric sparse product. It
   * takes the partner out of {@code earlier}. Stages of one level do not depend on each other.
   */
  private @Nullable Group paired(Bound stage, List<Bound> earlier) {
    boolean keyed = stage.scope instanceof Scope.Keys;
    for (int i = earlier.size() - 1;
        i >= 0 && stage.kind() == Kind.REDUCE && !stage.isDense();
        i--) {
      Bound other = earlier.get(i);
      if (other.phase.stage().level() != stage.phase.stage().level()) {
        break;
      }
      boolean suits =
          other.kind() == Kind.REDUCE
              && (keyed ? other.scope instanceof Scope.Segments : other.scope instanceof Scope.Keys)
              && sharesInput(stage, other);
      Group pair =
          suits
              ? SegmentChain.of(keyed ? List.of(other, stage) : List.of(stage, other), lengths)
              : null;
      if (pair != null) {
        earlier.remove(i);
        return pair;
      }
    }
    return null;
  }

  private static boolean sharesInput(Bound one, Bound other) {
    boolean shares = false;
    for (Stream stream : one.streams) {
      shares |=
          stream.role() == Stream.Role.INPUT
              && !stream.path().isUniform()
              && other.buffers.contains(stream.buffer());
    }
    return shares;
  }
}
