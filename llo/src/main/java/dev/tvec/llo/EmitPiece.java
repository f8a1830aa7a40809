package dev.tvec.llo;

import static java.util.Objects.requireNonNull;

import dev.tvec.llo.Item.Form;
import dev.tvec.llo.Piece.Store;
import dev.tvec.llo.Piece.Variant;
import dev.tvec.llo.Routine.Argument;
import dev.tvec.llo.Routine.Source;
import dev.tvec.llo.Stream.Role;
import dev.tvec.spi.LaneType;
import dev.tvec.spi.Opcode;
import dev.tvec.spi.Value;
import dev.tvec.vip.KernelBuilder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Writes one variant of a piece in VIP: a loop over rows around a loop over lanes. */
final class EmitPiece implements Consumer<Value>, Runnable {
  private static final int SAMPLE_ROWS = 3;
  private static final int SAMPLE_COUNT = 1024;

  private final Piece piece;
  private final Variant variant;
  private final KernelBuilder builder = new KernelBuilder();
  private final List<Integer> bufferPlaces = new ArrayList<>();
  private final List<Argument> arguments = new ArrayList<>();
  private final Map<Integer, Integer> buffers = new HashMap<>();
  private final Map<Place, Value> offsets = new HashMap<>();
  private final Map<Place, Value> rowStrides = new HashMap<>();
  private final Map<Item, Value> values = new HashMap<>();
  private final Value rows;
  private final Value count;
  private Value row;

  EmitPiece(Piece piece, Variant variant) {
    this.piece = piece;
    this.variant = variant;
    this.rows = argument(Source.ROWS, 0, LaneType.I32, 1, SAMPLE_ROWS);
    this.count = argument(Source.COUNT, 0, LaneType.I32, 1, SAMPLE_COUNT);
    this.row = builder.integer(0);
  }

  Routine emit() {
    for (Item input : piece.inputs) {
      if (input.form == Form.LOAD && input.isUniform()) {
        Stream stream = input.stream();
        values.put(input, builder.loadUniform(bufferOf(stream), offsetOf(stream)));
      }
    }
    boolean perPosition = false;
    for (Store store : piece.stores) {
      perPosition |= !store.single();
      if (store.single()) {
        builder.store(bufferOf(store.target()), builder.integer(0), valueOf(store.value()));
      }
    }
    if (perPosition) {
      builder.each(builder.integer(0), rows, this);
    }
    return new Routine(builder.build(name()), bufferPlaces, arguments);
  }

  /** Writes one row. */
  @Override
  public void accept(Value counter) {
    row = counter;
    for (Item input : piece.inputs) {
      if (input.form == Form.LOAD
          && !input.isUniform()
          && has(variant.splat(), input.stream())
          && !isKnownInside(input)) {
        values.put(input, builder.loadUniform(bufferOf(input.stream()), startOf(input.stream())));
      }
    }
    builder.lanes(count, true, this);
  }

  /** Writes the lanes. */
  @Override
  public void run() {
    if (piece.loop != null) {
      emitRounds(piece.loop);
      return;
    }
    Map<Item, List<Place>> targets = new LinkedHashMap<>();
    for (Store store : piece.stores) {
      if (!store.single()) {
        targets.putIfAbsent(store.value(), new ArrayList<>());
        requireNonNull(targets.get(store.value())).add(store.target());
      }
    }
    // Storing each value as soon as it exists frees its machine register.
    for (Item item : piece.items) {
      values.put(item, compute(item));
      storeAll(targets.remove(item), item);
    }
    for (Map.Entry<Item, List<Place>> rest : targets.entrySet()) {
      storeAll(rest.getValue(), rest.getKey());
    }
  }

  private void storeAll(@Nullable List<Place> targets, Item item) {
    if (targets != null) {
      for (Place target : targets) {
        builder.store(bufferOf(target), startOf(target), valueOf(item));
      }
    }
  }

  /** The piece's stores are the loop's next values, and then its condition if it has one. */
  private void emitRounds(Item loop) {
    int width = loop.states.size();
    boolean conditional = piece.stores.size() > width;
    Item counter = null;
    for (Item input : piece.inputs) {
      if (input.form == Form.COUNTER && input.number == loop.number) {
        counter = input;
      } else if (!input.isUniform() && !isKnownInside(input)) {
        valueOf(input);
      }
    }
    List<Value> initial = new ArrayList<>(loop.states.stream().map(this::valueOf).toList());
    if (conditional) {
      initial.add(builder.constant(LaneType.BOOL, 1));
    }
    Item ownCounter = counter;
    List<Value> last =
        builder.repeatWhile(
            builder.integer(0),
            argument(Source.ROUNDS, 0, LaneType.I32, 1, 8),
            initial,
            (round, variables) -> {
              if (ownCounter != null) {
                Value passed = builder.convert(round, LaneType.I64);
                values.put(ownCounter, builder.add(valueOf(ownCounter), passed));
              }
              for (int i = 0; i < width; i++) {
                values.put(loop.states.get(i), variables.get(i));
              }
              piece.items.forEach(item -> values.put(item, compute(item)));
              List<Value> next = piece.stores.stream().map(each -> valueOf(each.value())).toList();
              return new KernelBuilder.Round(next, conditional ? next.getLast() : null);
            });
    for (int i = 0; i < last.size(); i++) {
      Place target = piece.stores.get(i).target();
      builder.store(bufferOf(target), startOf(target), last.get(i));
    }
  }

  private Value valueOf(Item item) {
    Value value = values.get(item);
    if (value == null) {
      value = obtain(item);
      values.put(item, value);
    }
    return value;
  }

  private Value obtain(Item item) {
    if (item.form == Form.CONSTANT) {
      LaneType type = item.laneType();
      return argument(Source.CONSTANT, item.term.slot(), type, 1, type == LaneType.BOOL ? 1 : 3);
    }
    if (item.form == Form.COUNTER) {
      return argument(Source.COUNTER, item.number, LaneType.I64, 0, 100);
    }
    if (item.isUniform()) {
      return compute(item);
    }
    Place place = item.form == Form.LOAD ? item.stream() : requireNonNull(item.place);
    return builder.load(bufferOf(place), startOf(place));
  }

  private Value compute(Item item) {
    if (item.form == Form.EDGE) {
      Value value = valueOf(item.operands.getLast());
      return isKnownInside(item.operands.getFirst())
          ? value
          : builder.compute(
              Opcode.SELECT,
              valueOf(item.operands.getFirst()),
              value,
              builder.constant(value.type(), 0));
    }
    List<Value> operands = new ArrayList<>();
    for (Item operand : item.operands) {
      operands.add(valueOf(operand));
    }
    return item.apply(builder, operands);
  }

  private boolean isKnownInside(Item item) {
    return variant.interior()
        && item.form == Form.LOAD
        && !item.isUniform()
        && item.stream().role() == Role.INSIDE;
  }

  private boolean has(long set, Stream stream) {
    return (set >> piece.streams().indexOf(stream) & 1) != 0;
  }

  /** Streams that read one array share an argument, which spares a stencil many registers. */
  private int bufferOf(Place place) {
    int key = place.index();
    if (place instanceof Stream stream && stream.role() == Role.INSIDE) {
      key = Integer.MIN_VALUE;
    } else if (place instanceof Stream stream
        && stream.role() == Role.INPUT
        && piece.streams().contains(stream)
        && !has(variant.copied(), stream)) {
      key = ~stream.buffer();
    }
    Integer buffer = buffers.get(key);
    if (buffer == null) {
      buffer = builder.buffer(KernelBuilder.laneType(place.type()));
      bufferPlaces.add(place.index());
      buffers.put(key, buffer);
    }
    return buffer;
  }

  private Value offsetOf(Stream stream) {
    Value offset = offsets.get(stream);
    if (offset == null) {
      offset = argument(Source.OFFSET, stream.index(), LaneType.I32, 0, 63);
      offsets.put(stream, offset);
    }
    return offset;
  }

  /** Where the current row starts. */
  private Value startOf(Place place) {
    if (!(place instanceof Stream stream)) {
      return builder.multiply(row, count);
    }
    int index = piece.streams().indexOf(stream);
    if (index >= 0 && index < variant.neighbours().size()) {
      Piece.Neighbour neighbour = variant.neighbours().get(index);
      if (neighbour.leader() != index) {
        return builder.add(startOf(piece.streams().get(neighbour.leader())), neighbour.distance());
      }
    }
    Value stride = rowStrides.get(stream);
    if (stride == null) {
      stride = argument(Source.ROW_STRIDE, stream.index(), LaneType.I32, 0, SAMPLE_COUNT);
      rowStrides.put(stream, stride);
    }
    return builder.add(offsetOf(stream), builder.multiply(row, stride));
  }

  private Value argument(Source source, int index, LaneType type, int least, int greatest) {
    arguments.add(new Argument(source, index));
    return builder.parameter(type, least, greatest);
  }

  private String name() {
    Set<String> labels = new LinkedHashSet<>();
    for (Item item : piece.items) {
      if (labels.size() < 6) {
        labels.add(item.term.label());
      }
    }
    String kind = piece.loop != null ? "loop " : "map ";
    return labels.isEmpty() ? "fill" : kind.concat(String.join(" ", labels));
  }
}
