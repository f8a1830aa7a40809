package dev.tvec.vip;

import static dev.tvec.spi.LaneType.BOOL;
import static dev.tvec.spi.LaneType.F32;
import static dev.tvec.spi.LaneType.F64;
import static dev.tvec.spi.LaneType.I32;
import static dev.tvec.spi.LaneType.I64;
import static dev.tvec.vip.KernelPrinter.name;

import dev.tvec.spi.Instruction;
import dev.tvec.spi.Instruction.Carried;
import dev.tvec.spi.Kernel;
import dev.tvec.spi.LaneType;
import dev.tvec.spi.Opcode;
import dev.tvec.spi.Value;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Checks the rules that backends rely on: scopes, types, variance and nesting. */
public final class KernelVerifier {
  private final Kernel kernel;
  private final Set<Integer> defined = new HashSet<>();
  private Map<Integer, Value> visible = new HashMap<>();
  private boolean insideLanes;

  /** The reductions that stand directly in the open lanes. */
  private List<Instruction.Reduce> reductions = List.of();

  private KernelVerifier(Kernel kernel) {
    this.kernel = kernel;
  }

  /**
   * Returns normally if the kernel is well formed.
   *
   * @throws IllegalArgumentException naming the first broken rule, with the kernel's listing
   */
  public static void verify(Kernel kernel) {
    KernelVerifier verifier = new KernelVerifier(kernel);
    for (Kernel.Parameter parameter : kernel.parameters()) {
      verifier.require(parameter.least() <= parameter.greatest(), "a sample range is empty");
    }
    verifier.block(kernel.body(), () -> {});
  }

  /** Checks a block, then runs {@code atEnd} while its values are still visible. */
  private void block(List<Instruction> body, Runnable atEnd) {
    Map<Integer, Value> outer = visible;
    visible = new HashMap<>(outer);
    body.forEach(this::instruction);
    atEnd.run();
    visible = outer;
  }

  private void instruction(Instruction instruction) {
    switch (instruction) {
      case Instruction.Constant(Value result, long bits) -> {
        int spare = Long.SIZE - Byte.SIZE * result.type().bytes();
        boolean fits = result.type() == BOOL ? bits >>> 1 == 0 : (bits << spare) >> spare == bits;
        require(fits, result, "is not encoded as its type demands");
        define(result, false);
      }
      case Instruction.Argument(Value result, int index) -> {
        require(index >= 0 && index < kernel.parameters().size(), result, "has no parameter");
        expect(result, kernel.parameters().get(index).type());
        define(result, false);
      }
      case Instruction.Compute(Value result, Opcode opcode, List<Value> operands) -> {
        require(operands.size() == opcode.arity(), result, "has the wrong number of operands");
        boolean varying = use(operands);
        require(
            accepts(opcode, result.type(), operands),
            result,
            "has types that " + opcode + " refuses");
        define(result, varying);
      }
      case Instruction.Patch patch -> {
        boolean varying = use(List.of(patch.rare(), patch.usual(), patch.first(), patch.second()));
        expect(patch.rare(), BOOL);
        expect(patch.usual(), patch.result().type());
        for (Value real : List.of(patch.usual(), patch.first(), patch.second())) {
          require(real.type().isReal(), real, "must be real");
        }
        define(patch.result(), varying);
      }
      case Instruction.Load(Value result, int buffer, Value offset) -> {
        useUniform(offset, I32);
        expect(result, buffer(buffer));
        define(result, result.varying());
      }
      case Instruction.Store(int buffer, Value offset, Value value) -> {
        useUniform(offset, I32);
        use(List.of(value));
        expect(value, buffer(buffer));
      }
      case Instruction.Length(Value result, int buffer) -> {
        buffer(buffer);
        expect(result, I32);
        require(!insideLanes, result, "is a length inside lanes");
        define(result, false);
      }
      case Instruction.Position(Value result) -> {
        expect(result, I32);
        define(result, true);
      }
      case Instruction.Gather(Value result, int buffer, Value index) -> {
        require(use(List.of(index)), index, "must vary");
        expect(index, I32);
        expect(result, buffer(buffer));
        define(result, true);
      }
      case Instruction.Reduce reduce -> reduce(reduce);
      case Instruction.Check check -> check(check);
      case Instruction.Compress compress -> {
        require(!insideLanes, "compress is inside lanes");
        useUniform(compress.sourceOffset(), I32);
        useUniform(compress.maskOffset(), I32);
        useUniform(compress.count(), I32);
        require(buffer(compress.mask()) == BOOL, "compress needs a BOOL mask");
        require(buffer(compress.source()) == buffer(compress.target()), "compress changes type");
        expect(compress.result(), I32);
        define(compress.result(), false);
      }
      case Instruction.PrefixSum sum -> {
        require(!insideLanes, "prefix sum is inside lanes");
        useUniform(sum.targetOffset(), I32);
        useUniform(sum.sourceOffset(), I32);
        useUniform(sum.count(), I32);
        require(buffer(sum.source()) == buffer(sum.target()), "prefix sum changes type");
        require(buffer(sum.source()).bytes() >= Integer.BYTES, "prefix sum needs 32 or 64 bits");
      }
      case Instruction.Copy copy -> {
        require(!insideLanes, "copy is inside lanes");
        useUniform(copy.targetOffset(), I32);
        useUniform(copy.sourceOffset(), I32);
        useUniform(copy.gap(), I32);
        useUniform(copy.count(), I32);
        require(buffer(copy.source()) == buffer(copy.target()), "copy changes type");
        require(buffer(copy.source()) != BOOL, "copy needs numbers");
        require(copy.ways() >= 1 && copy.step() != 0, "copy needs a way and a step");
      }
      case Instruction.Transpose it -> {
        require(!insideLanes, "transpose is inside lanes");
        for (Value operand : Instructions.operands(it)) {
          useUniform(operand, I32);
        }
        require(buffer(it.source()) == buffer(it.target()), "transpose changes type");
        require(buffer(it.source()) != BOOL, "transpose needs numbers");
      }
      case Instruction.Lanes lanes -> {
        require(!insideLanes, "lanes is inside lanes");
        useUniform(lanes.count(), I32);
        insideLanes = true;
        reductions = Instructions.reductions(lanes.body());
        require(reductions.size() <= Instruction.Reduce.MOST, "lanes has too many reductions");
        block(lanes.body(), () -> insideLanes = false);
        reductions.forEach(reduce -> define(reduce.result(), false));
        reductions = List.of();
      }
      case Instruction.When(Value condition, List<Instruction> body) -> {
        require(!insideLanes, "when is inside lanes");
        useUniform(condition, BOOL);
        block(body, () -> {});
      }
      case Instruction.Repeat repeat -> repeat(repeat);
    }
  }

  private void reduce(Instruction.Reduce reduce) {
    Value result = reduce.result();
    require(reductions.contains(reduce), result, "must stand directly in lanes");
    use(List.of(reduce.value()));
    expect(reduce.value(), result.type());
    require(result.type().bytes() >= Integer.BYTES, result, "needs 32 or 64 bits");
    require(
        List.of(Opcode.ADD, Opcode.MUL, Opcode.MIN, Opcode.MAX).contains(reduce.opcode()),
        result,
        "cannot reduce by " + reduce.opcode());
  }

  private void check(Instruction.Check check) {
    use(List.of(check.bad(), check.value()));
    expect(check.bad(), BOOL);
    expect(check.value(), check.value().type() == I32 ? I32 : I64);
    for (Value number : List.of(check.round(), check.origin(), check.stride())) {
      useUniform(number, I64);
    }
    require(
        buffer(check.report()) == I64 && check.place() >= 0,
        "check needs a place in an I64 buffer");
  }

  private void repeat(Instruction.Repeat repeat) {
    Value counter = repeat.counter();
    require(counter.type() == I32 || counter.type() == I64, counter, "must be I32 or I64");
    useUniform(repeat.from(), counter.type());
    useUniform(repeat.to(), counter.type());
    repeat.carried().forEach(carried -> assign(carried, carried.initial()));
    repeat.carried().forEach(carried -> define(carried.variable(), carried.variable().varying()));
    define(counter, false);
    block(
        repeat.body(),
        () -> {
          repeat.carried().forEach(carried -> assign(carried, carried.next()));
          Value proceed = repeat.proceed();
          if (proceed != null) {
            use(List.of(proceed));
            expect(proceed, BOOL);
          }
        });
    visible.remove(counter.id());
  }

  private void assign(Carried carried, Value value) {
    boolean varying = use(List.of(value));
    expect(value, carried.variable().type());
    require(!varying || carried.variable().varying(), value, "varies, but its variable does not");
  }

  private static boolean accepts(Opcode opcode, LaneType result, List<Value> operands) {
    LaneType first = operands.getFirst().type();
    LaneType last = operands.getLast().type();
    boolean alike = operands.stream().allMatch(operand -> operand.type() == result);
    return switch (opcode) {
      case CONVERT -> result != BOOL && first != result;
      case REINTERPRET ->
          (first == F32 && result == I32)
              || (first == I32 && result == F32)
              || (first == F64 && result == I64)
              || (first == I64 && result == F64);
      case ADD, SUB, MUL, DIV, MIN, MAX, NEG, ABS -> alike && result != BOOL;
      case SQRT, FMA -> alike && result.isReal();
      case AND, OR, XOR, NOT -> alike && !result.isReal();
      case REM, SHL, SHR, USHR, BIT_COUNT -> alike && !result.isReal() && result != BOOL;
      case ROTATE -> alike && (result == I32 || result == I64);
      case LT, LE, GT, GE, EQ, NE -> result == BOOL && first == last && first != BOOL;
      case SELECT -> first == BOOL && operands.get(1).type() == result && last == result;
    };
  }

  private LaneType buffer(int index) {
    require(index >= 0 && index < kernel.buffers().size(), "there is no buffer b" + index);
    return kernel.buffers().get(index);
  }

  private void define(Value result, boolean varying) {
    require(result.id() >= 0 && defined.add(result.id()), result, "needs an id of its own");
    require(result.varying() == varying, result, varying ? "must vary" : "must be uniform");
    require(insideLanes || !varying, result, "varies outside lanes");
    visible.put(result.id(), result);
  }

  /** Checks that the values are in scope, and tells whether any varies. */
  private boolean use(List<Value> values) {
    for (Value value : values) {
      require(value.equals(visible.get(value.id())), value, "is not in scope");
    }
    return values.stream().anyMatch(Value::varying);
  }

  private void useUniform(Value value, LaneType type) {
    require(!use(List.of(value)), value, "must be uniform");
    expect(value, type);
  }

  private void expect(Value value, LaneType type) {
    if (value.type() != type) {
      require(false, value, "is " + value.type() + " where " + type + " is needed");
    }
  }

  private void require(boolean holds, Value subject, String otherwise) {
    if (!holds) {
      require(false, name(subject) + " " + otherwise);
    }
  }

  private void require(boolean holds, String otherwise) {
    if (!holds) {
      throw new IllegalArgumentException(otherwise + " in\n" + KernelPrinter.print(kernel));
    }
  }
}
