package dev.tvec.conformance;

import static dev.tvec.spi.LaneType.BOOL;
import static dev.tvec.spi.LaneType.F64;
import static dev.tvec.spi.Opcode.ADD;
import static dev.tvec.spi.Opcode.NOT;
import static dev.tvec.spi.Opcode.SELECT;
import static dev.tvec.spi.Opcode.XOR;

import dev.tvec.spi.Kernel;
import dev.tvec.spi.LaneType;
import dev.tvec.spi.Opcode;
import dev.tvec.spi.Value;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Random;

/** Every opcode at every type, with varying, uniform and constant operands; and random mixtures. */
final class OperatorKernels {
  /** How many of a type's edge values are tried as constants. */
  private static final int CONSTANTS = 8;

  private static final int MIXTURES = 40;

  private OperatorKernels() {}

  static List<Kernel> all() {
    List<Kernel> kernels = new ArrayList<>();
    for (Signature signature : Signature.ALL) {
      kernels.add(varyingAndUniform(signature));
      if (signature.opcode().arity() > 1) {
        kernels.add(constants(signature));
      }
      if (signature.result() == BOOL && signature.operands().getFirst().bytes() >= Integer.BYTES) {
        kernels.add(selection(signature));
      }
    }
    for (int seed = 0; seed < MIXTURES; seed++) {
      kernels.add(mixture(seed));
    }
    return kernels;
  }

  private static Kernel varyingAndUniform(Signature signature) {
    Sketch sketch = new Sketch();
    Value count = sketch.count();
    Value from = sketch.offset();
    Value to = sketch.offset();
    signature.operands().forEach(sketch::buffer);
    sketch.lanes(
        count,
        true,
        () -> sketch.output(to, signature.apply(sketch, loads(sketch, signature, from))));
    sketch.each(count, i -> sketch.output(i, signature.apply(sketch, loads(sketch, signature, i))));
    if (signature.opcode().arity() > 1) {
      Value width = sketch.compute(Opcode.MIN, count, sketch.integer(3 * CallData.EDGES));
      sketch.each(sketch.integer(CallData.EDGES), row -> oneUniform(sketch, signature, row, width));
    }
    return sketch.build(signature.toString());
  }

  /** Each operand in turn is the edge value {@code row}, and the others run through the edges. */
  private static void oneUniform(Sketch sketch, Signature signature, Value row, Value width) {
    Value start = sketch.compute(Opcode.MUL, row, width);
    List<Value> uniforms = new ArrayList<>();
    for (int operand = 0; operand < signature.operands().size(); operand++) {
      uniforms.add(sketch.load(source(signature, operand), row));
    }
    sketch.lanes(
        width,
        false,
        () -> {
          for (int uniform = 0; uniform < uniforms.size(); uniform++) {
            Value[] operands = new Value[uniforms.size()];
            for (int i = 0; i < operands.length; i++) {
              operands[i] =
                  i == uniform
                      ? uniforms.get(i)
                      : sketch.load(source(signature, i), sketch.integer(0));
            }
            sketch.output(start, signature.apply(sketch, operands));
          }
        });
  }

  /** The first buffer that has an operand's type. */
  private static int source(Signature signature, int operand) {
    return signature.operands().indexOf(signature.operands().get(operand));
  }

  private static Kernel constants(Signature signature) {
    Sketch sketch = new Sketch();
    Value count = sketch.count();
    Value offset = sketch.offset();
    signature.operands().forEach(sketch::buffer);
    LaneType type = signature.operands().getLast();
    List<Value> constants =
        Arrays.stream(CallData.edges(type))
            .limit(CONSTANTS)
            .mapToObj(bits -> sketch.constant(type, bits))
            .toList();
    sketch.lanes(
        count,
        true,
        () -> {
          Value[] operands = loads(sketch, signature, offset);
          for (Value constant : constants) {
            operands[operands.length - 1] = constant;
            sketch.output(offset, signature.apply(sketch, operands));
          }
        });
    return sketch.build(signature + " with constants");
  }

  /** A mask that never reaches memory, amid enough work on wide lanes that vectors pay. */
  private static Kernel selection(Signature comparison) {
    Sketch sketch = new Sketch();
    Value count = sketch.count();
    Value offset = sketch.offset();
    Value invert = sketch.parameter(BOOL, 0, 1);
    comparison.operands().forEach(sketch::buffer);
    sketch.lanes(
        count,
        true,
        () -> {
          Value[] operands = loads(sketch, comparison, offset);
          Value mask = sketch.compute(XOR, comparison.apply(sketch, operands), invert);
          Value step = sketch.load(sketch.buffer(F64), offset);
          Value sum = step;
          for (int i = 0; i < 16; i++) {
            sum = sketch.compute(ADD, sum, step);
          }
          sketch.output(offset, sketch.compute(SELECT, mask, sum, step));
          sketch.output(
              offset, sketch.compute(SELECT, sketch.compute(NOT, mask), operands[0], operands[1]));
        });
    return sketch.build(comparison + " in a selection");
  }

  private static Value[] loads(Sketch sketch, Signature signature, Value offset) {
    Value[] operands = new Value[signature.operands().size()];
    Arrays.setAll(operands, buffer -> sketch.load(buffer, offset));
    return operands;
  }

  /** Random operators on three types, so that lanes and masks of different widths meet. */
  private static Kernel mixture(int seed) {
    Random random = new Random(seed);
    List<LaneType> types = new ArrayList<>(EnumSet.complementOf(EnumSet.of(LaneType.BOOL)));
    Collections.shuffle(types, random);
    types.subList(3, types.size()).clear();
    types.add(LaneType.BOOL);
    // Reinterpreting would expose the payloads of NaNs, which are open.
    List<Signature> signatures =
        Signature.ALL.stream()
            .filter(each -> types.contains(each.result()) && types.containsAll(each.operands()))
            .filter(each -> each.opcode() != Opcode.REINTERPRET)
            .toList();
    Sketch sketch = new Sketch();
    Value count = sketch.count();
    Value offset = sketch.offset();
    List<Value> values = new ArrayList<>();
    types.forEach(type -> values.add(sketch.load(sketch.buffer(type), offset)));
    sketch.lanes(
        count,
        seed % 2 == 0,
        () -> {
          for (int buffer = 0; buffer < types.size(); buffer++) {
            values.add(sketch.load(buffer, offset));
            values.add(sketch.load(sketch.buffer(types.get(buffer)), offset));
          }
          for (int step = 0; step < 16; step++) {
            Signature signature = signatures.get(random.nextInt(signatures.size()));
            Value[] operands =
                signature.operands().stream()
                    .map(type -> pick(values, type, random))
                    .toArray(Value[]::new);
            values.add(signature.apply(sketch, operands));
            sketch.output(offset, values.getLast());
          }
        });
    return sketch.build("mixture " + seed + " of " + types);
  }

  private static Value pick(List<Value> values, LaneType type, Random random) {
    List<Value> choices = values.stream().filter(value -> value.type() == type).toList();
    return choices.get(random.nextInt(choices.size()));
  }
}
