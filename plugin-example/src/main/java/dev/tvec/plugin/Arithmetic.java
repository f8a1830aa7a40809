package dev.tvec.plugin;

import static dev.tvec.spi.LaneType.F32;
import static dev.tvec.spi.LaneType.F64;
import static dev.tvec.spi.Opcode.ABS;
import static dev.tvec.spi.Opcode.ADD;
import static dev.tvec.spi.Opcode.AND;
import static dev.tvec.spi.Opcode.DIV;
import static dev.tvec.spi.Opcode.FMA;
import static dev.tvec.spi.Opcode.MAX;
import static dev.tvec.spi.Opcode.MIN;
import static dev.tvec.spi.Opcode.MUL;
import static dev.tvec.spi.Opcode.NEG;
import static dev.tvec.spi.Opcode.OR;
import static dev.tvec.spi.Opcode.SQRT;
import static dev.tvec.spi.Opcode.SUB;

import dev.tvec.spi.LaneType;
import dev.tvec.spi.Opcode;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.TypeKind;
import java.lang.classfile.instruction.OperatorInstruction;
import java.lang.constant.ClassDesc;
import java.lang.constant.ConstantDescs;
import java.lang.constant.MethodTypeDesc;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** The operations on one lane type, for scalars and for registers. Operands are on the stack. */
final class Arithmetic {
  private static final String API = "jdk.incubator.vector";
  private static final ClassDesc SPECIES = ClassDesc.of(API, "VectorSpecies");
  private static final ClassDesc MATH = ClassDesc.of("java.lang.Math");

  /** The Vector API has a method for each of these, of the same name and with the same bits. */
  private static final Set<Opcode> COMMON = EnumSet.of(ADD, SUB, MUL, NEG, MIN, MAX, ABS);

  private static final Set<Opcode> REAL = EnumSet.of(DIV, SQRT, FMA);
  private static final Set<Opcode> INTEGRAL = EnumSet.of(AND, OR);

  final TypeKind kind;
  final ClassDesc array;
  private final CodeBuilder code;
  private final LaneType type;
  private final ClassDesc scalar;
  private final ClassDesc vector;
  private final int registerBits;

  Arithmetic(CodeBuilder code, LaneType type, int registerBits) {
    Declined.unless(type.bytes() >= Integer.BYTES);
    this.code = code;
    this.type = type;
    this.registerBits = registerBits;
    kind = TypeKind.from(type.primitive());
    scalar = kind.upperBound();
    array = scalar.arrayType();
    String word = scalar.displayName();
    vector =
        ClassDesc.of(API, Character.toUpperCase(word.charAt(0)) + word.substring(1) + "Vector");
  }

  /** Turns the 64 bits in which a scalar travels into that scalar. */
  void decode() {
    ClassDesc bits = type.bytes() == Long.BYTES ? ConstantDescs.CD_long : ConstantDescs.CD_int;
    code.conversion(TypeKind.LONG, TypeKind.from(bits));
    if (type == F32) {
      code.invokestatic(ConstantDescs.CD_Float, "intBitsToFloat", MethodTypeDesc.of(scalar, bits));
    } else if (type == F64) {
      code.invokestatic(
          ConstantDescs.CD_Double, "longBitsToDouble", MethodTypeDesc.of(scalar, bits));
    }
  }

  void onScalars(Opcode opcode) {
    String name = methodName(opcode);
    if (opcode == SQRT) {
      MethodTypeDesc sqrt = MethodTypeDesc.of(ConstantDescs.CD_double, ConstantDescs.CD_double);
      code.conversion(kind, TypeKind.DOUBLE)
          .invokestatic(MATH, name, sqrt)
          .conversion(TypeKind.DOUBLE, kind);
    } else if (EnumSet.of(MIN, MAX, ABS, FMA).contains(opcode)) {
      code.invokestatic(
          MATH, name, MethodTypeDesc.of(scalar, Collections.nCopies(opcode.arity(), scalar)));
    } else {
      // The JVM's names are IADD, FDIV and so on.
      code.with(
          OperatorInstruction.of(
              java.lang.classfile.Opcode.valueOf(kind.name().charAt(0) + opcode.name())));
    }
  }

  void onRegisters(Opcode opcode) {
    List<ClassDesc> others = Collections.nCopies(opcode.arity() - 1, ClassDesc.of(API, "Vector"));
    code.invokevirtual(vector, methodName(opcode), MethodTypeDesc.of(vector, others));
  }

  /** Starts a {@link #broadcast} or a {@link #load}. */
  void species() {
    code.getstatic(vector, "SPECIES_" + registerBits, SPECIES);
  }

  void broadcast() {
    code.invokestatic(vector, "broadcast", MethodTypeDesc.of(vector, SPECIES, scalar));
  }

  void load() {
    code.invokestatic(
        vector, "fromArray", MethodTypeDesc.of(vector, SPECIES, array, ConstantDescs.CD_int));
  }

  void store() {
    code.invokevirtual(
        vector, "intoArray", MethodTypeDesc.of(ConstantDescs.CD_void, array, ConstantDescs.CD_int));
  }

  private String methodName(Opcode opcode) {
    Declined.unless(COMMON.contains(opcode) || (type.isReal() ? REAL : INTEGRAL).contains(opcode));
    return opcode.name().toLowerCase(Locale.ROOT);
  }
}
