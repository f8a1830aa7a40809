package dev.tvec.llo.body;

import static java.util.Objects.requireNonNull;

import dev.tvec.llo.body.Item.Form;
import dev.tvec.llo.body.Piece.Store;
import dev.tvec.llo.body.Region.Move;
import dev.tvec.llo.body.Stream.Role;
import dev.tvec.mm.ElementType;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/**
 * Packs items into parts. Arithmetic goes into as few kernels as C2's limits allow; a value that
 * another part needs passes through a register. Needs {@link Expand}.
 */
final class Partition {
  /** What a draw or a look-up costs at each position, in instructions. */
  private static final int FILL_WORK = 40;

  private final boolean fused;
  private final BitSet unreachable;
  private final int variant;
  private final List<Move> moves = new ArrayList<>();
  private final List<Item> ports = new ArrayList<>();
  private final List<Piece> pieces = new ArrayList<>();
  private List<Part> parts = new ArrayList<>();
  private Piece open = new Piece();
  private int depth;
  private boolean draws;
  private int work;

  /** {@link Region#of} says what these mean. */
  Partition(boolean fused, BitSet unreachable, int variant) {
    this.variant = variant;
    this.fused = fused;
    this.unreachable = unreachable;
  }

  Region run(List<Item> items, List<Stream> streams) {
    addAll(items);
    if (fused) {
      makeRoom(ports.size());
      for (Item port : ports) {
        use(port);
        open.results.add(port);
      }
    }
    close();
    for (Piece piece : pieces) {
      piece.seal();
    }
    List<ElementType> registers = AllocateRegisters.run(parts, streams.size());
    Piece tail = fused ? (Piece) parts.removeLast() : null;
    return new Region(streams, registers, moves, parts, tail, depth, draws, work + streams.size());
  }

  private void addAll(List<Item> items) {
    for (Item item : items) {
      switch (item.form) {
        case APPLY, EDGE, CHECK, BOUNDS -> compute(item);
        case STORE -> store(item.stream(), item.operands.getFirst());
        case GATHER -> gather(item);
        case DRAW -> draw(item);
        case LOOP -> loop(item);
        case CONSTANT, COUNTER, LOAD, STATE -> throw new AssertionError("a leaf is no part");
      }
    }
  }

  private void gather(Item item) {
    if (unreachable.get(item.number)) {
      Place indices = registerOf(item.operands.getFirst());
      addAfter(List.of(indices), new Part.LookUp(item.number, indices, define(item)));
    } else {
      compute(item);
    }
  }

  private void makeRoom(int size) {
    if (open.size + size > Piece.MOST_INSTRUCTIONS || open.memory >= Piece.MOST_PLACES) {
      close();
    }
  }

  private void compute(Item item) {
    makeRoom(item.size());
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
      open.memory += item.stream().role() == Role.INSIDE ? 0 : 1;
    } else if (item.isUniform()) {
      for (Item operand : item.operands) {
        use(operand);
      }
    } else {
      registerOf(item);
      open.memory++;
    }
    open.inputs.add(item);
    open.size += item.isUniform() && item.isArithmetic() ? item.size() : 1;
  }

  /** A register with the value at every position. */
  private Place registerOf(Item item) {
    if (item.isUniform() || item.form == Form.LOAD) {
      return copy(item, new Place(item.type), false);
    }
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
    if (fused && target.role() == Role.PORT) {
      ports.add(value);
    } else if (value.form == Form.LOAD && value.stream().role() == Role.INPUT) {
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
    open.memory++;
    return target;
  }

  /** A register whose first element is a value that is the same at every position. */
  private Place singlePlace(Item item) {
    return item.isUniform() ? copy(item, new Place(item.type), true) : registerOf(item);
  }

  /** A part that does not need the open piece runs before it, which leaves it open. */
  private void addAfter(List<Place> reads, Part part) {
    for (Store store : List.copyOf(open.stores)) {
      if (reads.contains(store.target())) {
        close();
      }
    }
    parts.add(part);
    work += FILL_WORK;
  }

  private void draw(Item item) {
    draws = true;
    List<Place> key = new ArrayList<>();
    // A uniform key gets a small piece of its own, so that draws do not cut up the arithmetic.
    Piece interrupted = open;
    open = new Piece();
    for (Item operand : item.operands) {
      key.add(singlePlace(operand));
    }
    close();
    open = interrupted;

    addAfter(key, new Part.Draw(item.term.distribution(), key, define(item), item.stream()));
  }

  private void loop(Item loop) {
    int width = loop.states.size();
    Place times = singlePlace(loop.operands.getFirst());
    List<Place> states = new ArrayList<>();
    for (int i = 0; i < width; i++) {
      states.add(copy(loop.operands.get(1 + i), define(loop.states.get(i)), false));
    }
    close();

    List<Part> outer = parts;
    parts = new ArrayList<>();
    addAll(loop.body);
    List<Place> next = new ArrayList<>();
    for (Item value : loop.operands.subList(1 + width, loop.operands.size())) {
      next.add(copy(value, new Place(value.type), false));
    }
    Place active = next.size() > width ? next.removeLast() : null;
    // Faults are ordered by the outermost loop's round, so an inner loop must stop at its first.
    boolean inKernel = parts.isEmpty() && (loop.number == 0 || open.isPlain());
    if (inKernel) {
      for (Item state : loop.states) {
        use(state);
      }
      open.loop = loop;
    }
    close();
    outer.add(
        new Part.Loop(loop.term.slot(), loop.number, times, states, next, active, inKernel, parts));
    parts = outer;
    depth = Math.max(depth, loop.number + 1);
  }

  private void close() {
    if (!open.isEmpty()) {
      open.number = (long) variant << Integer.SIZE | pieces.size();
      pieces.add(open);
      work += open.size;
      parts.add(open);
      open = new Piece();
    }
  }
}
