package dev.tvec.codegen.vector;

import static dev.tvec.spi.LaneType.BOOL;
import static dev.tvec.spi.LaneType.F32;
import static dev.tvec.spi.LaneType.F64;
import static dev.tvec.spi.LaneType.I32;
import static dev.tvec.spi.LaneType.I64;
import static dev.tvec.spi.Opcode.ADD;
import static dev.tvec.spi.Opcode.AND;
import static dev.tvec.spi.Opcode.CONVERT;
import static dev.tvec.spi.Opcode.GE;
import static dev.tvec.spi.Opcode.GT;
import static dev.tvec.spi.Opcode.LE;
import static dev.tvec.spi.Opcode.LT;
import static dev.tvec.spi.Opcode.NE;
import static dev.tvec.spi.Opcode.NEG;
import static dev.tvec.spi.Opcode.NOT;
import static dev.tvec.spi.Opcode.OR;
import static dev.tvec.spi.Opcode.REINTERPRET;
import static dev.tvec.spi.Opcode.SELECT;
import static dev.tvec.spi.Opcode.SHR;
import static dev.tvec.spi.Opcode.SUB;
import static dev.tvec.spi.Opcode.XOR;

import dev.tvec.spi.Instruction;
import dev.tvec.spi.Instruction.Carried;
import dev.tvec.spi.Instruction.Check;
import dev.tvec.spi.Instruction.Compute;
import dev.tvec.spi.Instruction.Lanes;
import dev.tvec.spi.Instruction.Patch;
import dev.tvec.spi.Instruction.Repeat;
import dev.tvec.spi.LaneType;
import dev.tvec.spi.Opcode;
import dev.tvec.spi.Value;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Rewrites the body of a {@link Lanes} for a species that has no masks. Each varying {@code BOOL}
 * becomes an {@code I64} of all ones or all zeros, which sign bits supply and logic consumes. The
 * conditions of loops, patches and checks are left as such values.
 */
final class Unmasking extends Rewriter {
  private final Map<Integer, Value> masks = new HashMap<>();

  Unmasking(KernelEmitter owner) {
    super(owner);
  }

  List<Instruction> rewrite(List<Instruction> body) {
    return block(() -> body.forEach(this::rewrite));
  }

  private void rewrite(Instruction instruction) {
    if (instruction instanceof Compute compute && compute.result().varying()) {
      compute(compute);
    } else if (instruction instanceof Patch patch && patch.result().varying()) {
      Value rare = mask(patch.rare());
      add(
          new Patch(
              patch.result(), rare, patch.usual(), patch.routine(), patch.first(), patch.second()));
    } else if (instruction instanceof Check it && it.bad().varying()) {
      add(
          new Check(
              mask(it.bad()),
              it.report(),
              it.place(),
              it.round(),
              it.origin(),
              it.stride(),
              it.value()));
    } else if (instruction instanceof Repeat repeat) {
      repeat(repeat);
    } else {
      add(instruction);
    }
  }

  private void compute(Compute compute) {
    Value result = compute.result();
    List<Value> operands = compute.operands();
    if (compute.opcode() == SELECT) {
      select(operands.get(0), operands.get(1), operands.get(2));
      renameLast(result);
    } else if (result.type() != BOOL) {
      add(compute);
    } else if (operands.getFirst().type() == BOOL) {
      op(compute.opcode(), operands.stream().map(this::mask).toArray(Value[]::new));
      renameLast(mask(result));
    } else {
      op(
          SHR,
          sign(compute.opcode(), widen(operands.get(0)), widen(operands.get(1))),
          bits(I64, 63));
      renameLast(mask(result));
    }
  }

  private void repeat(Repeat loop) {
    List<Value> initial = new ArrayList<>();
    loop.carried().forEach(each -> initial.add(like(each.variable(), each.initial())));
    List<Carried> carried = new ArrayList<>();
    List<Instruction> body =
        block(
            () -> {
              loop.body().forEach(this::rewrite);
              for (Carried each : loop.carried()) {
                Value variable = each.variable();
                carried.add(
                    new Carried(
                        like(variable, variable),
                        initial.get(carried.size()),
                        like(variable, each.next())));
              }
            });
    Value proceed = loop.proceed();
    add(
        new Repeat(
            loop.counter(),
            loop.from(),
            loop.to(),
            carried,
            body,
            proceed == null ? null : like(proceed, proceed)));
  }

  /** {@code value} in the form that {@code variable} takes. */
  private Value like(Value variable, Value value) {
    return variable.varying() && variable.type() == BOOL ? mask(value) : value;
  }

  private Value mask(Value bool) {
    return bool.varying()
        ? masks.computeIfAbsent(bool.id(), _ -> owner.newValue(I64, true))
        : define(NEG, I64, false, define(CONVERT, I64, false, bool));
  }

  private void select(Value condition, Value chosen, Value otherwise) {
    LaneType type = chosen.type();
    Value mask = mask(condition);
    Value other = raw(otherwise);
    Value fitted = other.type() == I64 ? mask : define(CONVERT, other.type(), mask);
    Value blended = op(XOR, other, op(AND, fitted, op(XOR, raw(chosen), other)));
    if (type.isReal()) {
      define(REINTERPRET, type, blended);
    }
  }

  /** An integer that is negative where the comparison holds. */
  private Value sign(Opcode comparison, Value left, Value right) {
    if (comparison == GT || comparison == GE) {
      return sign(comparison == GT ? LT : LE, right, left);
    }
    if (comparison == LT) {
      return less(left, right);
    }
    Value fails = less(right, left);
    if (comparison != LE) {
      fails = op(OR, fails, less(left, right));
    }
    if (left.type().isReal()) {
      fails = op(OR, fails, op(OR, notANumber(left), notANumber(right)));
    }
    return comparison == NE ? fails : op(NOT, fails);
  }

  private Value less(Value left, Value right) {
    Value difference = op(SUB, left, right);
    if (left.type() == I64) {
      Value overflow = op(AND, op(XOR, left, right), op(XOR, difference, left));
      return op(XOR, difference, overflow);
    }
    // Unequal reals never differ by zero. The first step rules out -0, and the second a NaN.
    Value below = op(SUB, raw(difference), bits(I64, 1));
    return op(AND, below, op(ADD, below, bits(I64, 1L << 52)));
  }

  private Value notANumber(Value real) {
    long infinity = Double.doubleToRawLongBits(Double.POSITIVE_INFINITY);
    return op(SUB, bits(I64, infinity), op(AND, raw(real), bits(I64, Long.MAX_VALUE)));
  }

  private Value widen(Value value) {
    return value.type().bytes() == Long.BYTES
        ? value
        : define(CONVERT, value.type().isReal() ? F64 : I64, value);
  }

  private Value raw(Value value) {
    return value.type().isReal()
        ? define(REINTERPRET, value.type() == F32 ? I32 : I64, value)
        : value;
  }
}
