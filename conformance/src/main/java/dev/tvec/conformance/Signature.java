package dev.tvec.conformance;

import static dev.tvec.spi.LaneType.BOOL;
import static dev.tvec.spi.LaneType.F32;
import static dev.tvec.spi.LaneType.F64;
import static dev.tvec.spi.LaneType.I32;
import static dev.tvec.spi.LaneType.I64;

import dev.tvec.spi.LaneType;
import dev.tvec.spi.Opcode;
import dev.tvec.spi.Value;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** An opcode with types that it accepts. */
record Signature(Opcode opcode, LaneType result, List<LaneType> operands) {
  static final List<Signature> ALL = all();

  private static List<Signature> all() {
    List<Signature> all = new ArrayList<>();
    for (Opcode opcode : Opcode.values()) {
      for (LaneType type : LaneType.values()) {
        List<LaneType> operands = new ArrayList<>(Collections.nCopies(opcode.arity(), type));
        if (opcode == Opcode.SELECT) {
          operands.set(0, BOOL);
        }
        for (LaneType result : results(opcode, type)) {
          all.add(new Signature(opcode, result, operands));
        }
      }
    }
    return all;
  }

  /** The result types that an opcode has for operands of one type. */
  private static List<LaneType> results(Opcode opcode, LaneType type) {
    boolean number = type != BOOL;
    return switch (opcode) {
      case CONVERT -> EnumSet.complementOf(EnumSet.of(BOOL, type)).stream().toList();
      case REINTERPRET ->
          Optional.ofNullable(Map.of(F32, I32, I32, F32, F64, I64, I64, F64).get(type)).stream()
              .toList();
      case ADD, SUB, MUL, DIV, MIN, MAX, NEG, ABS -> only(number, type);
      case SQRT, FMA -> only(type.isReal(), type);
      case AND, OR, XOR, NOT -> only(!type.isReal(), type);
      case REM, SHL, SHR, USHR, BIT_COUNT -> only(number && !type.isReal(), type);
      case ROTATE -> only(type == I32 || type == I64, type);
      case LT, LE, GT, GE, EQ, NE -> only(number, BOOL);
      case SELECT -> List.of(type);
    };
  }

  private static List<LaneType> only(boolean accepted, LaneType result) {
    return accepted ? List.of(result) : List.of();
  }

  Value apply(Sketch sketch, Value... values) {
    return sketch.compute(opcode, result, values);
  }

  @Override
  public String toString() {
    return opcode
        + " "
        + operands.getLast()
        + (result == operands.getLast() ? "" : " to " + result);
  }
}
