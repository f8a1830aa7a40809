package dev.tvec.llo;

import static java.util.Objects.requireNonNull;

import dev.tvec.ir.Distribution;
import dev.tvec.llo.Item.Form;
import dev.tvec.llo.Piece.Store;
import dev.tvec.llo.Region.Move;
import dev.tvec.llo.Stream.Role;
import java.util.ArrayList;
import java.util.List;

/**
 * Packs items into steps. Arithmetic goes into as few kernels as C2's limits allow; a value that
 * another step needs passes through a register. Needs {@link Expand}.
 */
final class Partition {
  /**
   * A counted loop returns to its tile often, so that the processor overlaps the chains of several
   * vectors. A conditional one stays, so that each vector leaves as soon as its lanes are done.
   */
  private static final int COUNTED_ROUNDS = 8;

  private static final int CONDITIONAL_ROUNDS = 1024;
  private static final int DRAW_WORK = 40;
  private static final int GATHER_WORK = 12;

  private final List<Move> moves = new ArrayList<>();
  private List<Step> steps = new ArrayList<>();
  private Piece open = new Piece();

  /** Steps that read what the open piece stores, and that nothing waits for. */
  private final List<Step> afterOpen = new ArrayList<>();

  private int pieces;
  private int depth;
  private int work;

  private Partition() {}

  static Region run(List<Item> items, List<Stream> streams) {
    Partition partition = new Partition();
    partition.addAll(items);
    partition.close();
    return new Region(
        streams,
        AllocateRegisters.run(partition.steps, streams.size()),
        partition.moves,
        partition.steps,
        partition.pieces,
        partition.depth,
        partition.work + streams.size());
  }

  private void addAll(List<Item> items) {
    for (Item item : items) {
      switch (item.form) {
        case APPLY, EDGE -> {
          makeRoom(item.size());
          compute(item);
        }
        case STORE -> store(item.stream(), item.operands.getFirst());
        case GATHER -> {
          Place indices = densePlace(item.operands.getFirst());
          addAfter(
              List.of(indices),
              new Step.Gather(item.term.slot(), item.number, indices, define(item), item.stream));
          work += GATHER_WORK;
        }
        case CHECK -> {
          Place values = densePlace(item.operands.getFirst());
          Place bad = densePlace(item.operands.getLast());
          afterOpen.add(new Step.Check(item.term.slot(), values, bad, item.stream()));
        }
        case DRAW -> draw(item);
        case LOOP -> loop(item);
        case CONSTANT, COUNTER, LOAD, STATE -> throw new AssertionError("a leaf is no step");
      }
    }
  }

  private void makeRoom(int size) {
    if (open.size + size > Piece.MOST_INSTRUCTIONS
        || open.places >= Piece.MOST_PLACES
        || open.streams().size() >= Piece.MOST_STREAMS) {
      close();
    }
  }

  private void compute(Item item) {
    for (Item operand : item.operands) {
      use(operand);
    }
    item.piece = open;
    open.items.add(item);
    open.size += item.size();
  }

  /** Makes a value available to the open piece. */
  private void use(Item item) {
    if (open.equals(item.piece) || open.inputs.contains(item)) {
      return;
    }
    if (item.form == Form.LOAD) {
      item.stream().stepped = true;
      if (!item.isUniform()) {
        open.streams().add(item.stream());
      }
      open.places += item.stream().role() == Role.INSIDE ? 0 : 1;
    } else if (item.isUniform()) {
      for (Item operand : item.operands) {
        use(operand);
      }
    } else {
      registerOf(item);
      open.places++;
    }
    open.inputs.add(item);
    open.size += item.isUniform() && item.isArithmetic() ? item.size() : 1;
  }

  private Place registerOf(Item item) {
    if (item.place == null) {
      requireNonNull(item.piece).stores.add(new Store(define(item), item, false));
    }
    return requireNonNull(item.place);
  }

  private static Place define(Item item) {
    Place place = new Place(item.type);
    item.place = place;
    return place;
  }

  private void store(Stream target, Item value) {
    if (value.form == Form.LOAD && value.stream().role() != Role.INSIDE) {
      moves.add(new Move(value.stream(), target));
    } else {
      copy(value, target, false);
    }
  }

  private Place copy(Item value, Place target, boolean single) {
    makeRoom(1);
    use(value);
    open.stores.add(new Store(target, value, single));
    open.size++;
    open.places++;
    return target;
  }

  /** A place with the value at every position. */
  private Place densePlace(Item item) {
    if (item.form == Form.LOAD) {
      item.stream().stepped = true;
      item.stream().dense = true;
      return item.stream();
    }
    return item.isUniform() ? copy(item, new Place(item.type), false) : registerOf(item);
  }

  /** A place whose first element is a value that is the same at every position. */
  private Place singlePlace(Item item) {
    return item.isUniform() ? copy(item, new Place(item.type), true) : densePlace(item);
  }

  /** A step that does not need the open piece runs before it, which leaves it open. */
  private void addAfter(List<Place> reads, Step step) {
    for (Store store : List.copyOf(open.stores)) {
      if (reads.contains(store.target())) {
        close();
      }
    }
    steps.add(step);
  }

  private void draw(Item item) {
    List<Place> key = new ArrayList<>();
    // A uniform key gets a small piece of its own, so that draws do not cut up the arithmetic.
    Piece interrupted = open;
    open = new Piece();
    for (Item operand : item.operands) {
      if (open.places >= Piece.MOST_PLACES) {
        closeAlone();
      }
      key.add(operand.isUniform() ? single(operand) : densePlace(operand));
    }
    closeAlone();
    open = interrupted;
    Distribution distribution = Distribution.values()[item.term.detail()];
    addAfter(key, new Step.Draw(distribution, key, define(item), item.stream()));
    work += DRAW_WORK;
  }

  private Place single(Item uniform) {
    use(uniform);
    Place target = new Place(uniform.type);
    open.stores.add(new Store(target, uniform, true));
    return target;
  }

  private void loop(Item loop) {
    int width = loop.states.size();
    Place times = singlePlace(loop.operands.getFirst());
    List<Place> states = new ArrayList<>();
    for (int i = 0; i < width; i++) {
      states.add(copy(loop.operands.get(1 + i), define(loop.states.get(i)), false));
    }
    close();
    List<Step> outer = steps;
    steps = new ArrayList<>();
    int piecesBefore = pieces;
    addAll(loop.body);
    List<Place> next = new ArrayList<>();
    for (Item value : loop.operands.subList(1 + width, loop.operands.size())) {
      next.add(copy(value, new Place(value.type), false));
    }
    Place active = next.size() > width ? next.removeLast() : null;
    int rounds = 1;
    if (steps.isEmpty() && afterOpen.isEmpty() && pieces == piecesBefore) {
      for (Item state : loop.states) {
        use(state);
      }
      open.loop = loop;
      rounds = active == null ? COUNTED_ROUNDS : CONDITIONAL_ROUNDS;
    }
    close();
    outer.add(
        new Step.Loop(loop.term.slot(), loop.number, times, states, next, active, rounds, steps));
    steps = outer;
    depth = Math.max(depth, loop.number + 1);
  }

  private void close() {
    closeAlone();
    steps.addAll(afterOpen);
    afterOpen.clear();
  }

  private void closeAlone() {
    if (!open.isEmpty()) {
      open.number = pieces++;
      work += open.size;
      steps.add(open);
      open = new Piece();
    }
  }
}
