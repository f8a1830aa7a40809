package dev.tvec.engine.run;

import static java.util.Objects.requireNonNull;

import dev.tvec.ir.Operation;
import dev.tvec.ir.Walk;
import dev.tvec.llo.call.Step;
import dev.tvec.mm.Storage;
import dev.tvec.vip.Launcher;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A small run as a flat list of calls with their arguments, and temporaries of its own. Playing it
 * costs little more than the kernels. One thread uses it at a time.
 */
final class Tape {
  /**
   * One call.
   *
   * @param constants pairs of a scalar's number and the slot of the constant that it takes
   * @param elements the scalars that take the first element of a buffer
   * @param report what its checks write to; empty if it has none
   * @param startsTask whether it would work on worthless values after an earlier fault
   */
  record Call(
      Launcher kernel,
      Object[] buffers,
      long[] scalars,
      long work,
      int[] constants,
      Element[] elements,
      long[] report,
      Step.Call step,
      int link,
      boolean startsTask) {}

  /**
   * {@code own} is null for one of the caller's buffers, which has that {@code number} among them.
   */
  record Element(int scalar, @Nullable Storage own, int number) {}

  /** A place in a call's buffers that takes one of the caller's. */
  record Use(@Nullable Object[] buffers, int place, int number) {}

  /** How many kernels {@code stats()} counts for it. */
  final int entries;

  final long bytes;

  /**
   * The program's inputs, and then its results. Each must be an array, and of just its length if it
   * is gathered from.
   */
  final @Nullable Storage[] bound;

  private final Call[] calls;
  private final Use[] uses;

  Tape(Call[] calls, Use[] uses, int buffers, int entries, long bytes) {
    this.calls = calls;
    this.uses = uses;
    this.bound = new Storage[buffers];
    this.entries = entries;
    this.bytes = bytes;
  }

  /** Gives the calls what is now {@link #bound}. */
  void bind() {
    for (Use use : uses) {
      Object array = requireNonNull(bound[use.number()]).array();
      if (use.buffers()[use.place()] != array) {
        use.buffers()[use.place()] = array;
      }
    }
  }

  /** Lets go of the caller's memory. */
  void unbind() {
    Arrays.fill(bound, null);
    for (Use use : uses) {
      use.buffers()[use.place()] = null;
    }
  }

  void takeConstants(Walk walk) {
    for (Call call : calls) {
      int[] pairs = call.constants();
      for (int i = 0; i < pairs.length; i += 2) {
        call.scalars()[pairs[i]] =
            ((Operation.Constant) walk.form(pairs[i + 1]).operation()).bits();
      }
    }
  }

  /** Returns its first fault, if it has one. */
  @Nullable Mistake play() {
    Mistake first = null;
    for (Call call : calls) {
      if (first != null && call.startsTask()) {
        break;
      }
      for (Element element : call.elements()) {
        Storage own = element.own();
        call.scalars()[element.scalar()] =
            (own != null ? own : requireNonNull(bound[element.number()])).get(0);
      }
      call.kernel().run(call.buffers(), call.scalars(), call.work());
      if (call.report().length > 0) {
        first = Mistake.least(first, Mistake.take(call.report(), call.step(), call.link()));
      }
    }
    return first;
  }
}
