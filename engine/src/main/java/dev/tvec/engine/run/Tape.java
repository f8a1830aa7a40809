package dev.tvec.engine.run;

import static java.util.Objects.requireNonNull;

import dev.tvec.ir.Operation;
import dev.tvec.ir.Walk;
import dev.tvec.llo.call.Step;
import dev.tvec.mm.Storage;
import dev.tvec.vip.Launcher;
import org.jspecify.annotations.Nullable;

/**
 * A small run as a flat list of calls with their arguments, and temporaries of its own. Playing it
 * costs little more than the kernels. One thread uses it at a time.
 */
final class Tape {
  /**
   * One call.
   *
   * @param given pairs of a place in its buffers and the number of the caller's that it takes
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
      int[] given,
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

  /** How many kernels {@code stats()} counts for it. */
  final int entries;

  final long bytes;

  private final Call[] calls;

  Tape(Call[] calls, int entries, long bytes) {
    this.calls = calls;
    this.entries = entries;
    this.bytes = bytes;
  }

  /**
   * Gives the calls the program's inputs, and then its results, to keep. Each must be an array, and
   * of just its length if it is gathered from.
   */
  void bind(@Nullable Storage[] bound) {
    for (Call call : calls) {
      fill(call.buffers(), call.given(), bound);
    }
  }

  private static Object[] fill(Object[] buffers, int[] given, @Nullable Storage[] bound) {
    for (int i = 0; i < given.length; i += 2) {
      Object array = requireNonNull(requireNonNull(bound[given[i + 1]]).array());
      if (buffers[given[i]] != array) {
        buffers[given[i]] = array;
      }
    }
    return buffers;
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

  /**
   * Returns its first fault, if it has one. Unless it has {@linkplain #bind kept} what is bound,
   * each call gets new buffers: G1 puts a fence after a store into an old array, and the tape holds
   * nothing of the caller's.
   */
  @Nullable Mistake play(@Nullable Storage[] bound, boolean kept) {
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
      Object[] buffers = kept ? call.buffers() : fill(call.buffers().clone(), call.given(), bound);
      call.kernel().run(buffers, call.scalars(), call.work());
      if (call.report().length > 0) {
        first = Mistake.least(first, Mistake.take(call.report(), call.step(), call.link()));
      }
    }
    return first;
  }
}
