package dev.tvec.vip.interpreter;

import static dev.tvec.vip.interpreter.Decoded.NONE;

import dev.tvec.mm.ElementType;
import dev.tvec.spi.Instruction;
import dev.tvec.spi.Instruction.Carried;
import dev.tvec.spi.Kernel;
import dev.tvec.spi.LaneType;
import dev.tvec.spi.Opcode;
import dev.tvec.spi.Value;
import dev.tvec.vip.Instructions;
import dev.tvec.vip.Launcher;
import dev.tvec.vip.interpreter.DecodedKernel.Action;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Flattens a kernel into a chain of steps. */
final class Decoder {
  /** Bounds a frame. Further uniform operands are filled into a working tile at each use. */
  private static final int MOST_BROADCASTS = 96;

  private final List<LaneType> buffers;
  private final Map<Idiom, Launcher> idioms;
  private final @Nullable Phrasing phrasing;
  private final List<Decoded> steps = new ArrayList<>();
  final RegisterAllocator allocator = new RegisterAllocator();
  private final TileArithmetic arithmetic = new TileArithmetic(this);
  private final Map<Integer, Integer> registers = new HashMap<>();
  private final List<Long> constants = new ArrayList<>();

  // Of the Lanes being decoded. Registers below firstInside were made before it.
  private final Map<Integer, Integer> broadcasts = new HashMap<>();
  private final List<Decoded> prologue = new ArrayList<>();
  private int[] broadcastsOfKind = new int[RegisterFile.KINDS];
  private int firstInside = NONE;

  private Decoder(Kernel kernel, Map<Idiom, Launcher> idioms) {
    this.buffers = kernel.buffers();
    this.idioms = idioms;
    this.phrasing = idioms.isEmpty() ? null : new Phrasing(kernel, idioms.keySet());
  }

  static DecodedKernel decode(Kernel kernel, Map<Idiom, Launcher> idioms) {
    Decoder decoder = new Decoder(kernel, idioms);
    decoder.block(kernel.body());
    return decoder.finish();
  }

  private DecodedKernel finish() {
    emit(Action.RETURN, NONE, NONE, NONE);
    for (int index = 1; index < steps.size(); index++) {
      steps.get(index - 1).next = steps.get(index);
    }
    long[] bits = new long[constants.size()];
    for (int index = 0; index < bits.length; index++) {
      bits[index] = constants.get(index);
    }
    return new DecodedKernel(steps.getFirst(), bits, allocator.allocate(steps));
  }

  // Not a pattern switch, whose bootstrap would take longer than a program's whole first call.
  private void block(List<Instruction> body) {
    for (Instruction instruction : body) {
      if (instruction instanceof Instruction.Compute compute) {
        if (!byIdiom(compute.result())) {
          compute(compute.opcode(), compute.result(), compute.operands());
        }
      } else if (instruction instanceof Instruction.Constant constant) {
        defineConstant(constant.result(), constant.bits());
      } else if (instruction instanceof Instruction.Argument argument) {
        emit(Action.ARGUMENT, define(argument.result()), NONE, NONE).immediate = argument.index();
      } else if (instruction instanceof Instruction.Load load) {
        load(load);
      } else if (instruction instanceof Instruction.Store store) {
        store(store);
      } else if (instruction instanceof Instruction.Lanes lanes) {
        lanes(lanes);
      } else if (instruction instanceof Instruction.Patch patch) {
        if (!byIdiom(patch.result())) {
          patch(patch);
        }
      } else if (instruction instanceof Instruction.Repeat repeat) {
        repeat(repeat);
      } else if (instruction instanceof Instruction.When when) {
        Decoded skip = emit(Action.SKIP_UNLESS, NONE, register(when.condition()), NONE);
        block(when.body());
        skip.partner = steps.getLast();
      } else if (instruction instanceof Instruction.Reduce reduce) {
        int value = operand(reduce.value(), true);
        emit(Action.TILE_REDUCE, NONE, register(reduce.result()), value).opcode = reduce.opcode();
      } else if (instruction instanceof Instruction.Length length) {
        emit(Action.LENGTH, define(length.result()), NONE, NONE).immediate = length.buffer();
      } else if (instruction instanceof Instruction.Position position) {
        emit(Action.TILE_POSITION, define(position.result()), NONE, NONE);
      } else if (instruction instanceof Instruction.Gather gather) {
        gather(gather);
      } else if (instruction instanceof Instruction.Check check) {
        check(check);
      } else if (instruction instanceof Instruction.PrefixSum sum) {
        prefixSum(sum);
      } else if (instruction instanceof Instruction.Copy copy) {
        copy(copy);
      } else if (instruction instanceof Instruction.Transpose transpose) {
        transpose(transpose);
      } else {
        compress((Instruction.Compress) instruction);
      }
    }
  }

  /** Returns whether an idiom computes the value, or has made it needless. */
  private boolean byIdiom(Value result) {
    Phrasing.Use use = phrasing == null ? null : phrasing.useFor(result);
    if (use == null) {
      return phrasing != null && phrasing.spares(result);
    }
    int[] tiles = new int[use.operands().size()];
    for (int i = 0; i < tiles.length; i++) {
      tiles[i] = operand(use.operands().get(i), true);
    }
    Decoded step = emit(Action.TILE_IDIOM, define(result), tiles[0], tiles[1 % tiles.length]);
    step.third = tiles[tiles.length - 1];
    step.immediate = tiles.length;
    step.idiom = idioms.get(use.idiom());
    step.unit = IdiomCalls.UNIT;
    return true;
  }

  void compute(Opcode opcode, Value result, List<Value> operands) {
    if (result.varying()) {
      arithmetic.decode(opcode, result, operands);
      return;
    }
    Value first = operands.getFirst();
    Value second = operands.get(Math.min(1, operands.size() - 1));
    Decoded step =
        emit(
            Actions.uniform(opcode, first.type(), result.type()),
            define(result),
            register(first),
            register(second));
    step.third = register(operands.getLast());
    step.opcode = opcode;
    step.type = result.type();
    step.operandType = first.type();
    LaneType width = opcode == Opcode.CONVERT ? result.type() : first.type();
    step.immediate = Long.SIZE - Byte.SIZE * width.bytes();
  }

  /** A value that the kernel itself does not have. Define it before asking for another. */
  Value newUniform(LaneType type) {
    return new Value(-1 - registers.size(), type, false);
  }

  void defineConstant(Value value, long bits) {
    registers.put(value.id(), constant(bits));
  }

  int constant(long bits) {
    constants.add(bits);
    return allocator.constant();
  }

  private void patch(Instruction.Patch patch) {
    boolean varying = patch.result().varying();
    int rare = operand(patch.rare(), varying);
    int usual = operand(patch.usual(), varying);
    int first = varying ? operand(patch.first(), true) : widened(patch.first());
    int second = varying ? operand(patch.second(), true) : widened(patch.second());
    Decoded step =
        emit(varying ? Action.TILE_PATCH : Action.PATCH, define(patch.result()), rare, usual);
    step.third = first;
    step.fourth = second;
    step.type = patch.result().type();
    step.routine = patch.routine();
  }

  private int widened(Value value) {
    Decoded step = emit(Action.CONVERT, allocator.uniform(), register(value), NONE);
    step.operandType = value.type();
    step.type = LaneType.F64;
    return step.result;
  }

  private void load(Instruction.Load load) {
    Value result = load.result();
    Action action = result.varying() ? Action.TILE_LOAD : Actions.uniformLoad(result.type());
    Decoded step = emit(action, define(result), register(load.offset()), NONE);
    step.immediate = load.buffer();
    step.type = result.type();
  }

  private void store(Instruction.Store store) {
    boolean varying = firstInside != NONE;
    int value = operand(store.value(), varying);
    Decoded step =
        emit(varying ? Action.TILE_STORE : Action.STORE, NONE, register(store.offset()), value);
    step.immediate = store.buffer();
    step.type = store.value().type();
  }

  private void gather(Instruction.Gather gather) {
    Decoded step =
        emit(Action.TILE_GATHER, define(gather.result()), register(gather.index()), NONE);
    step.immediate = gather.buffer();
    step.type = gather.result().type();
    step.element = ElementType.valueOf(step.type.name());
  }

  private void check(Instruction.Check check) {
    boolean varying = firstInside != NONE;
    int bad = operand(check.bad(), varying);
    int value = operand(check.value(), varying);
    Decoded step = emit(varying ? Action.TILE_CHECK : Action.CHECK, NONE, bad, value);
    step.third = register(check.round());
    step.fourth = register(check.origin());
    step.fifth = register(check.stride());
    step.sourceBuffer = check.report();
    step.immediate = check.place();
  }

  private void compress(Instruction.Compress compress) {
    int sourceOffset = register(compress.sourceOffset());
    int maskOffset = register(compress.maskOffset());
    Decoded step = emit(Action.COMPRESS, define(compress.result()), sourceOffset, maskOffset);
    step.third = register(compress.count());
    step.immediate = compress.target();
    step.sourceBuffer = compress.source();
    step.maskBuffer = compress.mask();
  }

  private void prefixSum(Instruction.PrefixSum sum) {
    Decoded step =
        emit(Action.PREFIX_SUM, NONE, register(sum.targetOffset()), register(sum.sourceOffset()));
    step.third = register(sum.count());
    step.immediate = sum.target();
    step.sourceBuffer = sum.source();
  }

  private void copy(Instruction.Copy copy) {
    Decoded step =
        emit(Action.COPY, NONE, register(copy.targetOffset()), register(copy.sourceOffset()));
    step.third = register(copy.gap());
    step.fourth = register(copy.count());
    step.element = ElementType.valueOf(buffers.get(copy.source()).name());
    step.copy = copy;
  }

  private void transpose(Instruction.Transpose it) {
    Decoded step =
        emit(Action.TRANSPOSE, NONE, register(it.targetOffset()), register(it.targetGap()));
    step.third = register(it.sourceOffset());
    step.fourth = register(it.sourceGap());
    step.fifth = register(it.rows());
    step.sixth = register(it.columns());
    step.immediate = it.target();
    step.sourceBuffer = it.source();
    step.element = ElementType.valueOf(buffers.get(it.source()).name());
  }

  private void lanes(Instruction.Lanes lanes) {
    List<Instruction.Reduce> reductions = Instructions.reductions(lanes.body());
    for (Instruction.Reduce reduce : reductions) {
      // Until the lanes end, the result stands for a tile of totals.
      Decoded start = emit(Action.START_TOTALS, allocator.tile(reduce.result().type()), NONE, NONE);
      start.opcode = reduce.opcode();
      start.type = reduce.result().type();
      registers.put(reduce.result().id(), start.result);
    }
    Decoded enter = emit(Action.ENTER_LANES, NONE, register(lanes.count()), NONE);
    int start = steps.size();
    firstInside = allocator.uniform();
    block(lanes.body());
    Decoded next = emit(Action.NEXT_TILE, NONE, NONE, NONE);
    steps.addAll(start, prologue);
    enter.partner = next;
    next.partner = prologue.isEmpty() ? enter : prologue.getLast();
    prologue.clear();
    broadcasts.clear();
    broadcastsOfKind = new int[RegisterFile.KINDS];
    firstInside = NONE;
    for (Instruction.Reduce reduce : reductions) {
      int totals = register(reduce.result());
      emit(Action.FINISH_TOTALS, define(reduce.result()), totals, NONE).opcode = reduce.opcode();
    }
  }

  private void repeat(Instruction.Repeat repeat) {
    for (Carried carried : repeat.carried()) {
      Value initial = carried.initial();
      move(carried.variable(), define(carried.variable()), initial.varying(), register(initial));
    }
    int counter = define(repeat.counter());
    int to = register(repeat.to());
    Decoded enter = emit(Action.ENTER_LOOP, counter, register(repeat.from()), to);
    int start = steps.size();
    block(repeat.body());
    Value proceed = repeat.proceed();
    int goOn = NONE;
    if (proceed != null) {
      goOn = allocator.uniform();
      emit(proceed.varying() ? Action.TILE_ANY : Action.MOVE, goOn, register(proceed), NONE);
    }
    advance(repeat.carried(), start);
    Decoded next =
        emit(proceed == null ? Action.NEXT_ROUND : Action.NEXT_ROUND_IF, NONE, counter, to);
    next.third = goOn;
    enter.partner = next;
    next.partner = enter;
  }

  /** Gives all of a loop's variables their next values at once. */
  private void advance(List<Carried> all, int start) {
    List<Integer> variables = new ArrayList<>();
    List<Integer> sources = new ArrayList<>();
    for (Carried carried : all) {
      variables.add(register(carried.variable()));
      sources.add(register(carried.next()));
    }
    for (int i = 0; i < all.size(); i++) {
      Carried carried = all.get(i);
      if (carried.next().varying() == carried.variable().varying()
          && !sources.contains(variables.get(i))
          && sources.indexOf(sources.get(i)) == sources.lastIndexOf(sources.get(i))
          && computeInPlace(sources.get(i), variables.get(i), start)) {
        sources.set(i, NONE);
      }
    }
    for (int i = 0; i < all.size(); i++) {
      if (variables.contains(sources.get(i))) {
        Value next = all.get(i).next();
        int saved = fresh(next);
        move(next, saved, next.varying(), sources.get(i));
        sources.set(i, saved);
      }
    }
    for (int i = 0; i < all.size(); i++) {
      if (sources.get(i) != NONE) {
        move(all.get(i).variable(), variables.get(i), all.get(i).next().varying(), sources.get(i));
      }
    }
  }

  /** Lets the body write {@code next} straight into the variable, if that is dead by then. */
  private boolean computeInPlace(int next, int variable, int start) {
    int definition = start;
    while (definition < steps.size() && steps.get(definition).result != next) {
      definition++;
    }
    if (definition == steps.size()) {
      return false;
    }
    for (Decoded later : steps.subList(definition + 1, steps.size())) {
      if (later.reads(variable)) {
        return false;
      }
    }
    for (Decoded step : steps.subList(definition, steps.size())) {
      step.rename(next, variable);
    }
    return true;
  }

  private void move(Value like, int target, boolean sourceVaries, int source) {
    Action action =
        !like.varying() ? Action.MOVE : sourceVaries ? Action.TILE_MOVE : Action.TILE_FILL;
    emit(action, target, source, NONE);
  }

  /** The register of a value, broadcast to a tile if the step wants one. */
  int operand(Value value, boolean asTile) {
    int register = register(value);
    if (value.varying() || !asTile) {
      return register;
    }
    Integer known = broadcasts.get(register);
    if (known != null) {
      return known;
    }
    if (register > firstInside || broadcasts.size() == MOST_BROADCASTS) {
      return emit(Action.TILE_FILL, allocator.tile(value.type()), register, NONE).result;
    }
    int tile =
        allocator.broadcastTile(value.type(), broadcastsOfKind[RegisterFile.kind(value.type())]++);
    prologue.add(new Decoded(Action.TILE_BROADCAST, tile, register, NONE));
    broadcasts.put(register, tile);
    return tile;
  }

  int register(Value value) {
    return Objects.requireNonNull(
        registers.get(value.id()), "a value is used before it is defined");
  }

  int define(Value value) {
    int register = fresh(value);
    registers.put(value.id(), register);
    return register;
  }

  private int fresh(Value like) {
    return like.varying() ? allocator.tile(like.type()) : allocator.uniform();
  }

  Decoded emit(Action action, int result, int first, int second) {
    Decoded step = new Decoded(action, result, first, second);
    steps.add(step);
    return step;
  }
}
