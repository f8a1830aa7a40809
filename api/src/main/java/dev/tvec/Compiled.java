package dev.tvec;

import dev.tvec.frontend.trace.Recording;
import dev.tvec.ir.Node;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A function that is traced once for each combination of ranks and kinds of shape, and then
 * replayed without running its Java. Thread-safe. Its results are lazy, like any operator's, and it
 * may be called inside another traced function.
 *
 * <p>Lengths are free to change. If the Java asked for a length, another length traces again, as
 * does another number of keys; the 64 latest such traces are kept. Whatever else the Java read is
 * fixed as it was when traced.
 *
 * @param <A> a vector, or a record of vectors and such records
 * @param <R> likewise
 */
public final class Compiled<A, R> implements Function<A, R> {
  /** Bounds the memory of traces that serve one length, and the search that each call makes. */
  private static final int MAXIMUM_SPECIALISED = 64;

  private final Function<A, R> function;
  private final Object tracingLock = new Object();

  /** The latest first. Replaced and never changed, so that a call takes no lock. */
  private volatile List<Variant> variants = List.of();

  Compiled(Function<A, R> function) {
    this.function = function;
  }

  @Override
  public R apply(A argument) {
    Bundle<A> arguments = new Bundle<>("compile", "the argument", argument);
    List<Node> nodes = arguments.nodes();
    List<@Nullable Object> signature = signature(arguments);
    Variant variant = find(signature, nodes);
    return (variant != null ? variant : trace(signature, arguments, nodes)).replay(nodes);
  }

  /** All that the Java can see of its argument without asking for a length. */
  private static List<@Nullable Object> signature(Bundle<?> arguments) {
    List<@Nullable Object> signature = new ArrayList<>(arguments.classes);
    boolean nested = false;
    for (TVec<?> vector : arguments.vectors) {
      signature.add(vector.nesting == null ? vector.rank() : vector.nesting.kind());
      signature.add(vector.tolerance);
      nested |= vector.nesting != null;
    }
    signature.add(nested ? arguments.places() : null);
    return signature;
  }

  private @Nullable Variant find(List<@Nullable Object> signature, List<Node> nodes) {
    for (Variant variant : variants) {
      if (variant.signature.equals(signature)
          && variant.recording.accepts(nodes, Transfers::dims)) {
        return variant;
      }
    }
    return null;
  }

  private Variant trace(List<@Nullable Object> signature, Bundle<A> arguments, List<Node> nodes) {
    synchronized (tracingLock) {
      Variant variant = find(signature, nodes);
      if (variant == null) {
        variant = new Variant(signature, arguments, nodes);
        List<Variant> kept = new ArrayList<>(variants);
        kept.addFirst(variant);
        int specialised = 0;
        for (int i = 0; i < kept.size(); i++) {
          if (kept.get(i).isSpecialised && ++specialised > MAXIMUM_SPECIALISED) {
            kept.remove(i);
            break;
          }
        }
        variants = kept;
      }
      return variant;
    }
  }

  private final class Variant {
    final List<@Nullable Object> signature;
    final Recording recording;

    /** Whether it serves only some lengths, or only some numbers of keys. */
    final boolean isSpecialised;

    private final Bundle<R> result;
    private final List<List<Integer>> places;

    Variant(List<@Nullable Object> signature, Bundle<A> arguments, List<Node> nodes) {
      List<Bundle<R>> returned = new ArrayList<>();
      this.signature = signature;
      this.recording =
          new Recording(
              nodes,
              parameters -> {
                A traced = arguments.with(arguments.onNodes(parameters, arguments.places()));
                returned.add(new Bundle<>("compile", "the result", function.apply(traced)));
                return returned.getFirst().nodes();
              });
      boolean keyed = false;
      for (TVec<?> vector : arguments.vectors) {
        keyed |= vector.nesting != null && vector.nesting.hasKeys();
      }
      this.isSpecialised = keyed || recording.isSpecialised();
      this.result = returned.getFirst();
      this.places = result.places();
    }

    R replay(List<Node> arguments) {
      return result.with(result.onNodes(recording.replay(arguments), places));
    }
  }
}
