package dev.tvec.llo;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** As much arithmetic as fits one kernel. */
public final class Piece implements Step {
  /**
   * How a piece's streams lie in one part of a stage's shape. Bit {@code i} is for {@code
   * streams().get(i)}.
   *
   * @param splat the streams with one element for a whole row
   * @param copied those that are in scratch, though others of their buffer may not be
   * @param interior whether no shift leaves its operand
   * @param neighbours one for each stream, or none
   */
  public record Variant(long splat, long copied, boolean interior, List<Neighbour> neighbours) {}

  /**
   * A stream that lies a few elements after stream {@code leader}, which may be itself. Taps at
   * constant distances share one address register and one bounds check.
   */
  public record Neighbour(int leader, int distance) {}

  /** A value to store: all of them or, if it is uniform and {@code single}, just the first. */
  record Store(Place target, Item value, boolean single) {}

  /** C2 boxes vectors, or gives up, in methods that are a few times larger than this. */
  static final int MOST_INSTRUCTIONS = 210;

  static final int MOST_PLACES = 40;

  /** One more item brings at most three, and a variant has 64 bits for them. */
  static final int MOST_STREAMS = 60;

  final List<Item> items = new ArrayList<>();
  final List<Store> stores = new ArrayList<>();

  /** The values that it uses and does not compute per position, operands first. */
  final Set<Item> inputs = new LinkedHashSet<>();

  /** The loop whose rounds it runs with the state in machine registers. */
  @Nullable Item loop;

  int number;
  int size;
  int places;
  private final List<Stream> streams = new ArrayList<>();

  Piece() {}

  /** Its position among the pieces of its region. */
  public int number() {
    return number;
  }

  /** The streams that it loads and that are not uniform. */
  public List<Stream> streams() {
    return streams;
  }

  public Routine emit(Variant variant) {
    return new EmitPiece(this, variant).emit();
  }

  boolean isEmpty() {
    return items.isEmpty() && stores.isEmpty();
  }
}
