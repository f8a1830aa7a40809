package dev.tvec.engine.stream;

import dev.tvec.ir.Form;
import dev.tvec.ir.Operation.Apply;
import dev.tvec.ir.Operation.Pending;
import java.util.Locale;

/** The errors for work that one pass over a stream cannot do. */
final class Refusals {
  private Refusals() {}

  static IllegalStateException twoPasses(Form form) {
    return new IllegalStateException(
        "stream: "
            + nameOf(form)
            + " needs a result over a whole stream and also a stream's elements, which takes two"
            + " passes; evaluate that result first, and open the channel again");
  }

  static IllegalStateException notByPieces(Form form) {
    return new IllegalStateException(
        "stream: this "
            + nameOf(form)
            + " cannot be done in one pass, piece by piece; a stream takes element-wise work with"
            + " rank-0 values and streams of its length, pack, flat scans and reductions. Nothing"
            + " has been read: call eval() on it to hold it in memory, or wrap a mapped file");
  }

  private static String nameOf(Form form) {
    if (form.operation() instanceof Pending pending) {
      return pending.name();
    }
    return form.operation() instanceof Apply apply
        ? apply.operator().label()
        : form.operation().getClass().getSimpleName().toLowerCase(Locale.ROOT);
  }
}
