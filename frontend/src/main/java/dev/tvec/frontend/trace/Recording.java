package dev.tvec.frontend.trace;

import dev.tvec.ir.Dims;
import dev.tvec.ir.Node;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** One trace of a compiled function, for given types and ranks. Thread-safe. */
public final class Recording {
  /** Takes the caller's round, the arguments, and the first draw of each reservation. */
  private final Shortcuts shortcuts;

  private final List<Tracing.Reservation> reservations;
  private final @Nullable Dims[] askedLengths;

  public Recording(List<Node> arguments, UnaryOperator<List<Node>> function) {
    Tracing tracing = new Tracing("compile", Tracing.Purpose.COMPILE);
    List<Node> parameters = new ArrayList<>();
    for (Node argument : arguments) {
      parameters.add(tracing.parameter(argument, Graphs.anyLengths(argument.dims())));
    }
    shortcuts = new Shortcuts(tracing.record(() -> function.apply(parameters)));
    reservations = tracing.reservations();
    askedLengths = new Dims[arguments.size()];
    for (int i = 0; i < askedLengths.length; i++) {
      askedLengths[i] = tracing.askedLengths(parameters.get(i));
    }
  }

  /** Whether the function asked for a length, so that this holds for that length alone. */
  public boolean isSpecialised() {
    for (Dims asked : askedLengths) {
      if (asked != null) {
        return true;
      }
    }
    return false;
  }

  /**
   * Whether arguments of the recorded types and ranks have the lengths that were asked for.
   *
   * @param measure gives the known dims of any node
   */
  public boolean accepts(List<Node> arguments, Function<Node, Dims> measure) {
    for (int i = 0; i < askedLengths.length; i++) {
      if (askedLengths[i] != null && !measure.apply(arguments.get(i)).equals(askedLengths[i])) {
        return false;
      }
    }
    return true;
  }

  public List<Node> replay(List<Node> arguments) {
    List<Node> inputs = Graphs.join(Tracing.round(), arguments);
    for (Tracing.Reservation reservation : reservations) {
      inputs.add(reservation.draws().take(reservation.count()));
    }
    return shortcuts.apply(inputs);
  }
}
