package dev.tvec.vip.interpreter;

import static dev.tvec.vip.interpreter.Decoded.NONE;

import dev.tvec.spi.LaneType;
import dev.tvec.spi.Opcode;
import dev.tvec.spi.Value;
import dev.tvec.vip.Fma;
import dev.tvec.vip.interpreter.DecodedKernel.Action;
import java.util.List;
import java.util.Set;

/**
 * Decodes arithmetic on tiles. It prefers the loops that do many things, since C2 must compile
 * each.
 */
final class TileArithmetic {
  private static final Set<Opcode> BY_UNIFORM =
      Set.of(Opcode.MIN, Opcode.MAX, Opcode.MUL, Opcode.ADD, Opcode.SUB, Opcode.AND);

  private final Decoder decoder;

  TileArithmetic(Decoder decoder) {
    this.decoder = decoder;
  }

  void decode(Opcode opcode, Value result, List<Value> operands) {
    Value first = operands.getFirst();
    Value second = operands.get(Math.min(1, operands.size() - 1));
    boolean shared =
        result.type().isReal()
            ? asMultiplyAdd(opcode, result, first, second, operands.getLast())
            : result.type() == LaneType.I32 && byUniform(opcode, result, first, second);
    if (!shared) {
      inLanes(opcode, result, operands);
    }
  }

  /** Takes the loop that has its uniform operands as such, if there is one. */
  private void inLanes(Opcode opcode, Value result, List<Value> operands) {
    if (opcode == Opcode.GT || opcode == Opcode.LE) {
      inLanes(
          opcode == Opcode.GT ? Opcode.LT : Opcode.GE,
          result,
          List.of(operands.get(1), operands.get(0)));
      return;
    }
    LaneType from = operands.getFirst().type();
    int uniforms = 0;
    for (int i = 1; i < operands.size(); i++) {
      uniforms |= operands.get(i).varying() ? 0 : 1 << (i - 1);
    }
    Unit loop = Loops.of(opcode, from, result.type(), uniforms);
    if (loop == null) {
      uniforms = 0;
      loop = Loops.of(opcode, from, result.type(), uniforms);
    }
    if (loop == null) {
      throw new IllegalArgumentException(opcode + " is not defined for " + from);
    }
    int[] places = {NONE, NONE, NONE};
    for (int i = 0; i < operands.size(); i++) {
      places[i] = decoder.operand(operands.get(i), (uniforms << 1 >> i & 1) == 0);
    }
    boolean choosesReals = opcode == Opcode.SELECT && result.type().isReal();
    Decoded step =
        decoder.emit(
            choosesReals ? Action.TILE_SELECT : Action.TILE_COMPUTE,
            decoder.define(result),
            places[0],
            places[1]);
    step.third = places[2];
    if (choosesReals) {
      step.blend = Priming.of(loop);
    } else {
      step.unit = Priming.of(loop);
    }
  }

  /**
   * With a factor of 1 or a term of -0, a multiply-add is exactly a sum or a product. So its four
   * loops do most real arithmetic. Returns whether they do this.
   */
  private boolean asMultiplyAdd(
      Opcode opcode, Value result, Value first, Value second, Value third) {
    LaneType type = result.type();
    if (opcode == Opcode.FMA && !Fma.IS_FAST) {
      emulate(result, first, second, third);
    } else if (opcode == Opcode.FMA) {
      multiplyAdd(result, first, second, third);
    } else if (!Fma.IS_FAST) {
      return false;
    } else if (opcode == Opcode.MUL) {
      multiplyAdd(result, first, second, number(type, -0.0));
    } else if (opcode == Opcode.ADD) {
      multiplyAdd(
          result,
          first.varying() ? first : second,
          number(type, 1),
          first.varying() ? second : first);
    } else if (opcode == Opcode.SUB && second.varying()) {
      multiplyAdd(result, second, number(type, -1), first);
    } else if (opcode == Opcode.SUB) {
      multiplyAdd(result, first, number(type, 1), uniform(Opcode.NEG, second));
    } else {
      return false;
    }
    return true;
  }

  private void multiplyAdd(Value result, Value one, Value other, Value term) {
    inLanes(
        Opcode.FMA, result, one.varying() ? List.of(one, other, term) : List.of(other, one, term));
  }

  private void emulate(Value result, Value one, Value other, Value term) {
    int[] tiles = {
      decoder.operand(one, true), decoder.operand(other, true), decoder.operand(term, true)
    };
    Decoded step = decoder.emit(Action.TILE_COMPUTE, decoder.define(result), tiles[0], tiles[1]);
    step.unit = EmulatedMultiplyAdds.UNIT;
    step.third = tiles[2];
    step.fourth = decoder.allocator.spare(result.type(), 0);
    step.fifth = decoder.allocator.spare(result.type(), 1);
    step.type = result.type();
  }

  /** Returns whether {@link IntegersByUniforms} does this. */
  private boolean byUniform(Opcode opcode, Value result, Value first, Value second) {
    boolean fits =
        first.varying() != second.varying()
            && (BY_UNIFORM.contains(opcode) || (opcode == Opcode.SHL && first.varying()));
    if (!fits) {
      return false;
    }
    Value given = first.varying() ? second : first;
    if (opcode == Opcode.SHL) {
      given = uniform(Opcode.SHL, number(LaneType.I32, 1), given);
    } else if (opcode == Opcode.SUB && first.varying()) {
      given = uniform(Opcode.NEG, given);
    }
    int value = decoder.register(given);
    int factor = opcode == Opcode.SUB && second.varying() ? -1 : 1;
    Decoded step =
        decoder.emit(
            Action.TILE_COMPUTE,
            decoder.define(result),
            decoder.register(first.varying() ? first : second),
            opcode == Opcode.MIN ? value : decoder.constant(Integer.MAX_VALUE));
    step.third = opcode == Opcode.MAX ? value : decoder.constant(Integer.MIN_VALUE);
    step.fourth = opcode == Opcode.MUL || opcode == Opcode.SHL ? value : decoder.constant(factor);
    step.fifth = opcode == Opcode.ADD || opcode == Opcode.SUB ? value : decoder.constant(0);
    step.sixth = opcode == Opcode.AND ? value : decoder.constant(-1);
    step.unit = Priming.of(new IntegersByUniforms());
    return true;
  }

  /** A uniform operation that the kernel itself does not have. */
  private Value uniform(Opcode opcode, Value... operands) {
    Value result = decoder.newUniform(operands[0].type());
    decoder.compute(opcode, result, List.of(operands));
    return result;
  }

  /** A uniform value that the kernel itself does not have. */
  private Value number(LaneType type, double number) {
    long bits = type.isReal() ? Uniforms.encode(type, number) : (long) number;
    Value value = decoder.newUniform(type);
    decoder.defineConstant(value, bits);
    return value;
  }
}
