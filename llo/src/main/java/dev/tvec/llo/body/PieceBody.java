package dev.tvec.llo.body;

import static java.util.Objects.requireNonNull;

import dev.tvec.ir.Detail;
import dev.tvec.llo.body.Item.Form;
import dev.tvec.llo.body.Piece.Store;
import dev.tvec.llo.body.Stream.Role;
import dev.tvec.llo.call.Address;
import dev.tvec.llo.call.Argument;
import dev.tvec.llo.call.Argument.Source;
import dev.tvec.llo.nest.Body;
import dev.tvec.llo.nest.CallSignature;
import dev.tvec.llo.nest.NestWriter;
import dev.tvec.mm.ElementType;
import dev.tvec.spi.LaneType;
import dev.tvec.spi.Opcode;
import dev.tvec.spi.Value;
import dev.tvec.vip.KernelBuilder;
import dev.tvec.vip.KernelBuilder.Round;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A piece as the body of a nest, among whose operands are the piece's places. */
public final class PieceBody implements Body {
  /** The buffers that gathers read. */
  public interface Sources {
    /** A buffer's number in the task. */
    int local(int buffer);

    long length(int buffer);

    /** Whether its array has just its length. */
    boolean isExact(int buffer);

    /** Whether its array holds only the current part of it. */
    boolean isWindow(int buffer);
  }

  /** Enough rounds for a sample call to show HotSpot a loop. */
  private static final int SAMPLE_ROUNDS = 8;

  private final Piece piece;

  /**
   * The scalar parameter of each constant and counter, and of the length that an index is held to.
   */
  private final Map<Item, Integer> scalars = new HashMap<>();

  /** The array of each gather, and the number of each check. */
  private final Map<Item, Integer> buffers = new HashMap<>();

  /** The gathers and their checks whose limit is their array's own length. */
  private final Map<Item, Integer> exact = new HashMap<>();

  /** For a gather from a window, the scalar with the address of the buffer's first element. */
  private final Map<Item, Integer> origins = new HashMap<>();

  private final int first;
  private final Wiring wiring;
  private final int rounds;
  private final int round;

  /**
   * Declares what it needs of the call.
   *
   * @param outermost the slot of the outermost loop around the piece, or -1
   * @param first the number of its first place among the nest's operands
   */
  public PieceBody(
      Piece piece,
      CallSignature signature,
      Sources sources,
      int outermost,
      int first,
      Wiring wiring) {
    this.piece = piece;
    this.first = first;
    this.wiring = wiring;
    signature.note(piece.number);
    for (Item input : piece.inputs) {
      if (input.form == Form.CONSTANT) {
        int greatest = input.type == ElementType.BOOL ? 1 : 3;
        scalars.put(
            input,
            signature.scalar(
                input.laneType(), 1, greatest, Argument.of(Source.CONSTANT, input.term.slot())));
      } else if (input.form == Form.COUNTER) {
        scalars.put(input, counter(signature, input.number));
      }
    }
    boolean checks = false;
    for (Item item : piece.items) {
      if (item.form == Form.GATHER) {
        buffers.put(item, signature.buffer(sources.local(item.number), item.type));
      }
      if (item.form == Form.GATHER || item.form == Form.BOUNDS) {
        declareLimit(item, signature, sources);
      }
      if (item.form == Form.CHECK || item.form == Form.BOUNDS) {

        buffers.put(item, signature.check(item.term.slot(), outermost));
        checks = true;
      }
    }
    this.round = checks && outermost >= 0 ? counter(signature, 0) : -1;
    this.rounds =
        piece.loop == null
            ? -1
            : signature.integer(1, SAMPLE_ROUNDS, Argument.of(Source.ROUNDS, 0));
  }

  private void declareLimit(Item item, CallSignature signature, Sources sources) {
    boolean window = sources.isWindow(item.number);
    boolean own = window || sources.isExact(item.number);
    signature.note(window ? 2 : own ? 1 : 0);
    if (own) {
      exact.put(item, signature.buffer(sources.local(item.number), item.type));
    } else {
      scalars.put(item, signature.length(item.number, sources.length(item.number)));
    }
    if (window) {
      Address origin = new Address(sources.local(item.number), 0, new long[0], Address.Leaves.NONE);
      origins.put(
          item, signature.scalar(item.operands.getFirst().laneType(), 0, 1, Argument.of(origin)));
    }
  }

  private static int counter(CallSignature signature, int depth) {
    return signature.scalar(LaneType.I64, 0, 63, Argument.of(Source.COUNTER, depth));
  }

  @Override
  public String label() {
    return piece.label();
  }

  @Override
  public void prepare(NestWriter nest) {
    Row row = new Row(nest, 0);
    for (Store store : piece.stores) {
      if (store.single()) {
        nest.storeFirst(operandOf(store.target()), row.valueOf(store.value()));
      }
    }
  }

  @Override
  public List<List<Value>> write(NestWriter nest) {
    List<Row> rows = new ArrayList<>();
    for (int copy = 0; copy < nest.copies(); copy++) {
      rows.add(new Row(nest, copy));
    }
    if (piece.loop != null) {
      rows.getFirst().writeRounds(piece.loop);
    } else if (rows.size() == 1) {
      rows.getFirst().writeAlone();
    } else {
      writeInStep(rows, lag(nest));
    }
    List<List<Value>> results = new ArrayList<>();
    for (Row row : rows) {
      results.add(row.valuesOf(piece.results));
    }
    return results;
  }

  /** Each row runs {@code lag} items behind the one before it. */
  private void writeInStep(List<Row> rows, int lag) {
    int reach = Math.abs(lag) * rows.size();
    for (int time = -reach; time < piece.items.size() + reach; time++) {
      for (Row row : rows) {
        int due = time - row.copy * lag;
        if (due >= 0 && due < piece.items.size()) {
          row.define(piece.items.get(due));
        }
      }
    }
    for (Row row : rows) {
      piece.stores.forEach(row::store);
    }
  }

  /**
   * The lag at which two rows want a load that they share at the same time, which frees its
   * register.
   */
  private int lag(NestWriter nest) {
    List<Item> loads = new ArrayList<>();
    List<Integer> times = new ArrayList<>();
    for (int time = 0; time < piece.items.size(); time++) {
      for (Item operand : piece.items.get(time).operands) {
        if (operand.form == Form.LOAD && operand.stream().role() == Role.INPUT) {
          loads.add(operand);
          times.add(time);
        }
      }
    }
    // The first few loads of a sum all meet in one item, so the last ones tell more.
    for (int i = loads.size() - 1; i >= 0; i--) {
      for (int k = 0; k < loads.size(); k++) {
        if (i != k
            && nest.isInNextRow(
                operandOf(loads.get(i).stream()), operandOf(loads.get(k).stream()))) {
          return times.get(i) - times.get(k);
        }
      }
    }
    return 0;
  }

  private int operandOf(Place place) {
    return first + piece.places().indexOf(place);
  }

  /** The values of one of the rows that share a loop. */
  private final class Row {
    private final NestWriter nest;
    private final KernelBuilder builder;
    private final int copy;
    private final Map<Item, Value> values = new HashMap<>();

    /** The rounds that the piece's own loop has run in this call. */
    private @Nullable Value passed;

    Row(NestWriter nest, int copy) {
      this.nest = nest;
      this.builder = nest.builder();
      this.copy = copy;
    }

    /** Storing each value as soon as it exists frees its machine register. */
    void writeAlone() {
      for (Item item : piece.items) {
        define(item);
        for (Store store : piece.stores) {
          if (store.value() == item) {
            store(store);
          }
        }
      }
      for (Store store : piece.stores) {
        if (store.value().piece != piece) {
          store(store);
        }
      }
    }

    /** The piece's stores are the loop's next values, and then its condition if it has one. */
    void writeRounds(Item loop) {
      int width = loop.states.size();
      boolean conditional = piece.stores.size() > width;
      List<Value> initial = valuesOf(loop.states);
      if (conditional) {
        initial.add(builder.constant(LaneType.BOOL, 1));
      }
      List<Value> last =
          builder.repeatWhile(
              builder.integer(0),
              nest.scalar(rounds),
              initial,
              (counter, variables) -> {
                passed = builder.convert(counter, LaneType.I64);
                for (int i = 0; i < width; i++) {
                  values.put(loop.states.get(i), variables.get(i));
                }
                piece.items.forEach(this::define);
                List<Value> next = valuesOf(piece.stores.stream().map(Store::value).toList());
                return new Round(next, conditional ? next.getLast() : null);
              });
      for (int i = 0; i < last.size(); i++) {
        nest.store(operandOf(piece.stores.get(i).target()), copy, last.get(i));
      }
    }

    void store(Store store) {
      if (!store.single()) {
        wiring.store(nest, store.target(), operandOf(store.target()), copy, valueOf(store.value()));
      }
    }

    void define(Item item) {
      if (item.form == Form.CHECK) {
        check(
            item,
            wiring.fails(
                nest,
                item.term.slot(),
                valueOf(item.operands.getFirst()),
                valueOf(item.operands.getLast())));
      } else if (item.form == Form.BOUNDS) {
        check(item, isOutside(item));
      } else {
        values.put(item, item.form == Form.GATHER ? gather(item) : compute(item));
      }
    }

    List<Value> valuesOf(List<Item> items) {
      List<Value> found = new ArrayList<>();
      for (Item item : items) {
        found.add(valueOf(item));
      }
      return found;
    }

    Value valueOf(Item item) {
      Value value = values.get(item);
      if (value == null) {
        value = obtain(item);
        values.put(item, value);
      }
      return value;
    }

    private Value obtain(Item item) {
      if (item.form == Form.CONSTANT) {
        return scalarOf(item);
      } else if (item.form == Form.COUNTER) {
        return counter(scalarOf(item), item.number);
      } else if (item.form != Form.LOAD) {
        return item.isUniform()
            ? compute(item)
            : nest.load(operandOf(requireNonNull(item.place)), copy);
      }
      int operand = operandOf(item.stream());
      return switch (item.stream().role()) {
        case INDEX -> nest.number(operand, copy);
        case INSIDE -> builder.compute(Opcode.EQ, nest.number(operand, copy), builder.integer(0));
        case INPUT, SEGMENTED -> wiring.load(nest, item.stream(), operand, copy);
        case POSITION, OUTPUT, PORT -> throw new AssertionError("cannot load " + item.stream());
      };
    }

    private Value scalarOf(Item item) {
      return nest.scalar(requireNonNull(scalars.get(item)));
    }

    private Value counter(Value atCall, int depth) {
      return passed != null && requireNonNull(piece.loop).number == depth
          ? builder.add(atCall, passed)
          : atCall;
    }

    private Value compute(Item item) {
      if (item.form != Form.EDGE) {
        return item.apply(builder, valuesOf(item.operands));
      }
      Item inside = item.operands.getFirst();
      Value value = valueOf(item.operands.getLast());
      return inside.form == Form.LOAD && nest.isZero(operandOf(inside.stream()), copy)
          ? value
          : builder.select(valueOf(inside), value, builder.constant(value.type(), 0));
    }

    private Value indexOf(Item item) {
      Value index = valueOf(item.operands.getFirst());
      Integer origin = origins.get(item);
      return origin == null ? index : builder.add(index, nest.scalar(origin));
    }

    private Value isOutside(Item item) {
      Integer array = exact.get(item);
      return nest.isOutside(
          indexOf(item), array == null ? natural(scalarOf(item)) : builder.length(array));
    }

    private Value natural(Value length) {
      return length.type() == LaneType.I32
          ? builder.compute(Opcode.AND, length, builder.integer(Integer.MAX_VALUE))
          : length;
    }

    private Value gather(Item item) {
      Value run =
          item.term.has(Detail.Flag.RUNS)
              ? nest.loadRun(requireNonNull(buffers.get(item)), indexOf(item))
              : null;
      if (run != null) {
        return run;
      }
      Value bad = isOutside(item);
      Value index = builder.convert(indexOf(item), LaneType.I32);
      Value element =
          builder.gather(
              requireNonNull(buffers.get(item)), builder.select(bad, builder.integer(0), index));
      // After a fault, no value counts.
      return item.term.canFault()
          ? element
          : builder.select(bad, builder.constant(element.type(), 0), element);
    }

    private void check(Item item, Value bad) {
      Value value = valueOf(item.operands.getFirst());
      nest.check(
          requireNonNull(buffers.get(item)),
          bad,
          round < 0 ? builder.constant(LaneType.I64, 0) : counter(nest.scalar(round), 0),
          operandOf(item.stream()),
          value.type() == LaneType.I64 ? value : builder.convert(value, LaneType.I32));
    }
  }
}
