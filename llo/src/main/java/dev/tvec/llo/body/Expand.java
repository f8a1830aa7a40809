package dev.tvec.llo.body;

import static java.util.Objects.requireNonNull;

import dev.tvec.hlo.Fusion;
import dev.tvec.hlo.Path;
import dev.tvec.hlo.Stage;
import dev.tvec.hlo.Stage.Output;
import dev.tvec.ir.Detail;
import dev.tvec.ir.Graph;
import dev.tvec.ir.Kind;
import dev.tvec.ir.Term;
import dev.tvec.llo.body.Item.Form;
import dev.tvec.llo.body.Stream.Role;
import dev.tvec.mm.ElementType;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Inlines a stage's terms along their paths, which leaves no views: only items and the streams that
 * they load. Each item lands in the outermost loop that changes it.
 */
final class Expand {
  /** A term, as one path reaches it. */
  private static final class Use {
    final Term term;
    final Path path;

    Use(Term term, Path path) {
      this.term = term;
      this.path = path;
    }

    @Override
    public boolean equals(Object other) {
      return other instanceof Use use && use.term.slot() == term.slot() && use.path.equals(path);
    }

    @Override
    public int hashCode() {
      return 31 * term.slot() + path.hashCode();
    }
  }

  /** The top level, or the body of one loop. */
  private record Block(int loop, List<Item> items, Map<Use, Item> known) {}

  private final Fusion fusion;
  private final Graph graph;
  private final Stage stage;
  private final List<Stream> streams = new ArrayList<>();
  private final List<Block> blocks = new ArrayList<>();

  Expand(Fusion fusion, Stage stage) {
    this.fusion = fusion;
    this.graph = fusion.graph();
    this.stage = stage;
    blocks.add(new Block(-1, new ArrayList<>(), new HashMap<>()));
  }

  List<Stream> streams() {
    return streams;
  }

  /** The items that compute the stage's outputs and {@code ports}. */
  List<Item> run(List<Term> ports) {
    for (int i = stage.outputs().size() - 1; i >= 0; i--) {
      Output output = stage.outputs().get(i);
      store(output.value(), Stream.writing(output, stage.identity()));
    }
    for (int port = 0; port < ports.size(); port++) {
      Term term = ports.get(port);
      store(term, new Stream(Role.PORT, term.type(), stage.identity(), port));
    }
    return blocks.getFirst().items();
  }

  private void store(Term term, Stream target) {
    Item value = expand(new Use(term, stage.identity()));
    add(target);
    blocks.getFirst().items().add(new Item(Form.STORE, term, term.type(), List.of(value), target));
  }

  private Item expand(Use root) {
    Deque<Use> pending = new ArrayDeque<>();
    pending.push(root);
    while (!pending.isEmpty()) {
      Use use = pending.peek();
      Block block = blockOf(use.term);
      if (block.known().containsKey(use)) {
        pending.pop();
        continue;
      }
      List<Use> operands = operandsOf(use);
      List<Item> items = new ArrayList<>();
      for (int i = operands.size() - 1; i >= 0; i--) {
        Use operand = operands.get(i);
        Item item = blockOf(operand.term).known().get(operand);
        if (item == null) {
          pending.push(operand);
        } else {
          items.addFirst(item);
        }
      }
      if (items.size() == operands.size()) {
        block.known().put(use, itemFor(use, items, block.items()));
      }
    }
    return requireNonNull(blockOf(root.term).known().get(root));
  }

  private Block blockOf(Term term) {
    int depth = blocks.size() - 1;
    while (depth > 0 && !fusion.loopsOf(term).get(blocks.get(depth).loop())) {
      depth--;
    }
    return blocks.get(depth);
  }

  /** What must be expanded before a term; a loop's body comes after. */
  private List<Use> operandsOf(Use use) {
    Term term = use.term;
    List<Use> operands = new ArrayList<>();
    if (fusion.isLoaded(term, stage)) {
      return operands;
    }
    if (term.kind() == Kind.LOOP) {
      operands.add(operandOf(use, 0));
      for (int i = 0; i < term.states(); i++) {
        operands.add(operandOf(operandOf(use, 2 + i), 0));
      }
      return operands;
    }
    for (int i = 0; i < term.arity(); i++) {
      if (!term.isIndexing(i)) {
        operands.add(operandOf(use, i));
      }
    }
    return operands;
  }

  private Use operandOf(Use use, int index) {
    Term operand = graph.operand(use.term, index);
    return new Use(operand, use.path.to(use.term, operand));
  }

  private Item itemFor(Use use, List<Item> operands, List<Item> block) {
    Term term = use.term;
    if (fusion.isLoaded(term, stage)) {
      return load(Role.INPUT, term, term.type(), use.path, fusion.bufferOf(term));
    }
    return switch (term.kind()) {
      case CONSTANT -> new Item(Form.CONSTANT, term, term.type(), operands, null);
      case INDEX -> load(Role.INDEX, term, term.type(), use.path, -1);
      case DISTRIBUTE, SEGMENT_SHIFT -> {
        Stream stream = add(Stream.following(term, use.path, sourceOf(term)));
        yield new Item(Form.LOAD, term, term.type(), List.of(), stream);
      }
      case RESHAPE, BROADCAST, TRANSPOSE, SLICE, WINDOWS -> operands.getFirst();
      case SHIFT ->
          term.has(Detail.Flag.ZEROS_OUTSIDE) ? edge(use, operands, block) : operands.getFirst();
      case APPLY -> append(block, Form.APPLY, term, operands, null);
      case RANDOM -> append(block, Form.DRAW, term, operands, positions(use));
      case CHECK -> {
        append(block, Form.CHECK, term, operands, positions(use));
        yield operands.getFirst();
      }
      case GATHER -> {
        if (term.canFault()) {
          append(block, Form.BOUNDS, term, operands, positions(use)).number = sourceOf(term);
        }
        Item gather = append(block, Form.GATHER, term, operands, null);
        gather.number = sourceOf(term);
        yield gather;
      }
      case LOOP -> loop(use, operands, block);
      case RESULT -> operands.getFirst().states.get(term.component());
      case INPUT,
          COPY,
          CONCAT,
          REPLACE,
          REDUCE,
          SCAN,
          PACK,
          SCATTER,
          SORT,
          ORDER,
          MATMUL,
          COUNTER,
          STATE,
          TUPLE ->
          throw new AssertionError("cannot inline " + term);
    };
  }

  private Item edge(Use use, List<Item> operands, List<Item> block) {
    Path shifted = use.path.through(use.term, graph.operand(use.term, 0));
    Item inside = load(Role.INSIDE, use.term, ElementType.BOOL, shifted, -1);
    return append(block, Form.EDGE, use.term, List.of(inside, operands.getFirst()), null);
  }

  private Item loop(Use use, List<Item> operands, List<Item> outer) {
    Term term = use.term;
    Block block = new Block(term.loop(), new ArrayList<>(), new HashMap<>());
    Use counterUse = operandOf(use, 1);
    Item counter = new Item(Form.COUNTER, counterUse.term, ElementType.I64, List.of(), null);
    counter.number = blocks.size() - 1;
    block.known().put(counterUse, counter);
    List<Item> states = new ArrayList<>();
    for (int i = 0; i < term.states(); i++) {
      Use state = operandOf(use, 2 + i);
      states.add(new Item(Form.STATE, state.term, state.term.type(), List.of(), null));
      block.known().put(state, states.getLast());
    }
    blocks.add(block);
    for (int i = 2 + term.states(); i < term.arity(); i++) {
      operands.add(expand(operandOf(use, i)));
    }
    blocks.removeLast();
    Item loop = append(outer, Form.LOOP, term, operands, null);
    loop.number = counter.number;
    loop.states.addAll(states);
    loop.body.addAll(block.items());
    return loop;
  }

  private int sourceOf(Term term) {
    return fusion.sourceOf(term, 0);
  }

  private Stream positions(Use use) {
    return add(new Stream(Role.POSITION, ElementType.I64, use.path, -1));
  }

  private Item load(Role role, Term term, ElementType type, Path path, int buffer) {
    Stream stream = add(new Stream(role, type, path, buffer));
    return new Item(Form.LOAD, term, type, List.of(), stream);
  }

  private Stream add(Stream stream) {
    stream.index = streams.size();
    streams.add(stream);
    return stream;
  }

  private static Item append(
      List<Item> block, Form form, Term term, List<Item> operands, @Nullable Stream stream) {
    Item item = new Item(form, term, term.type(), operands, stream);
    if (!item.isUniform()) {
      block.add(item);
    }
    return item;
  }
}
