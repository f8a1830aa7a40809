package dev.tvec.llo.body;

import static java.util.Objects.requireNonNull;

import dev.tvec.ir.Operator;
import dev.tvec.llo.body.Item.Form;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** As much arithmetic as fits one kernel. */
public final class Piece implements Part {
  /** A value to store: all of them or, if it is uniform and {@code single}, just the first. */
  record Store(Place target, Item value, boolean single) {}

  /** C2 boxes vectors, or gives up, in methods that are a few times larger than this. */
  public static final int MOST_INSTRUCTIONS = 210;

  /** C2 takes long over the range checks of many more arrays and offsets. */
  static final int MOST_PLACES = 40;

  final List<Item> items = new ArrayList<>();
  final List<Store> stores = new ArrayList<>();

  /** What it hands to a sink. */
  final List<Item> results = new ArrayList<>();

  /** The values that it uses and does not compute per position, operands first. */
  final Set<Item> inputs = new LinkedHashSet<>();

  /** The loop whose rounds it runs with the state in machine registers. */
  @Nullable Item loop;

  /** Unique among the pieces of a stage. */
  long number;

  int size;
  int memory;

  private final List<Place> places = new ArrayList<>();

  Piece() {}

  /** All that it reads and writes by position. */
  public List<Place> places() {
    return places;
  }

  /** Roughly its vector instructions. */
  public int size() {
    return size;
  }

  /** Its instructions apart from loads and stores. */
  public int operators() {
    int operators = 0;
    for (Item item : items) {
      operators += item.size();
    }
    return operators;
  }

  /** Whether it has a math function, which is too long for scalar code. */
  public boolean approximates() {
    boolean approximates = false;
    for (Item item : items) {
      approximates |=
          item.form == Form.APPLY && item.term.apply().operator().has(Operator.Trait.APPROXIMATES);
    }
    return approximates;
  }

  /** Whether it is loads, arithmetic and stores alone, so that several rows can share its loop. */
  public boolean isPlain() {
    boolean plain = loop == null;
    for (Item item : items) {
      plain &= item.isArithmetic();
    }
    for (Store store : stores) {
      plain &= !store.single();
    }
    return plain;
  }

  /** Whether it does anything at each position, as opposed to storing single values. */
  public boolean visitsPositions() {
    boolean visits = !items.isEmpty() || !results.isEmpty();
    for (Store store : stores) {
      visits |= !store.single();
    }
    return visits;
  }

  boolean isEmpty() {
    return items.isEmpty() && stores.isEmpty() && results.isEmpty();
  }

  /** Lists its places. Until the whole region is cut, a later piece may ask for another store. */
  void seal() {
    Set<Place> all = new LinkedHashSet<>();
    for (Item input : inputs) {
      if (input.form == Form.LOAD) {
        all.add(input.stream());
      } else if (!input.isUniform()) {
        all.add(requireNonNull(input.place));
      }
    }
    for (Item item : items) {
      if (item.form == Form.CHECK || item.form == Form.BOUNDS) {
        all.add(item.stream());
      }
    }
    for (Store store : stores) {
      all.add(store.target());
    }
    places.addAll(all);
  }

  /** Its first few operators, for people. */
  String label() {
    Set<String> labels = new LinkedHashSet<>();
    for (Item item : items) {
      if (labels.size() < 6) {
        labels.add(item.term.label());
      }
    }
    return String.join(" ", labels);
  }

  @Override
  public String toString() {
    List<Place> writes = stores.stream().map(Store::target).toList();
    List<Place> reads = new ArrayList<>(places);
    reads.removeAll(writes);
    return "%s = %d operators on %s".formatted(writes, items.size(), reads);
  }
}
