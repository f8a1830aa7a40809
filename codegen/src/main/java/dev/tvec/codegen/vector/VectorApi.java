package dev.tvec.codegen.vector;

import static dev.tvec.codegen.vector.ScalarOperations.arrayOf;
import static dev.tvec.codegen.vector.ScalarOperations.typeOf;

import dev.tvec.spi.LaneType;
import dev.tvec.spi.Opcode;
import java.util.Arrays;
import net.bytebuddy.jar.asm.Opcodes;
import net.bytebuddy.jar.asm.Type;

/**
 * Emits calls of the Vector API for a fixed number of lanes. It names only public types, and calls
 * only methods that C2 is forced to inline, since a vector that reaches a real call is boxed.
 */
final class VectorApi {
  /** The size of the narrowest species. */
  static final int LEAST_BYTES = 8;

  static final Type VECTOR = named("Vector");
  static final Type MASK = named("VectorMask");
  private static final Type CLASS = Type.getType(Class.class);
  private static final Type OBJECT = Type.getType(Object.class);
  private static final Type SHUFFLE = named("VectorShuffle");
  private static final Type SPECIES = named("VectorSpecies");
  private static final Type OPERATORS = named("VectorOperators");

  /** The declared type of a constant in {@code VectorOperators}. */
  enum Kind {
    UNARY("Unary"),
    BINARY("Binary"),
    ASSOCIATIVE("Associative"),
    TERNARY("Ternary"),
    COMPARISON("Comparison"),
    CONVERSION("Conversion");

    private final String simpleName;

    Kind(String simpleName) {
      this.simpleName = simpleName;
    }

    Type type() {
      return named("VectorOperators$" + simpleName);
    }
  }

  private final MethodWriter method;
  private final StaticFields fields;
  private final int lanes;

  VectorApi(MethodWriter method, StaticFields fields, int lanes) {
    this.method = method;
    this.fields = fields;
    this.lanes = lanes;
  }

  private static Type named(String simpleName) {
    return Type.getObjectType("jdk/incubator/vector/" + simpleName);
  }

  private static String word(LaneType type) {
    return switch (type) {
      case BOOL, I8 -> "Byte";
      case I16 -> "Short";
      case I32 -> "Int";
      case I64 -> "Long";
      case F32 -> "Float";
      case F64 -> "Double";
    };
  }

  /** The class of a varying value. */
  static Type vectorOf(LaneType type) {
    return type == LaneType.BOOL ? MASK : named(word(type) + "Vector");
  }

  /** Whether the lanes fill only the start of the narrowest species. */
  boolean isPartial(LaneType type) {
    return lanes * type.bytes() < LEAST_BYTES;
  }

  private int bits(LaneType type) {
    return Math.max(LEAST_BYTES, lanes * type.bytes()) * Byte.SIZE;
  }

  private void pushSpecies(LaneType type) {
    pushSpecies(method, type);
  }

  private void pushSpecies(MethodWriter writer, LaneType type) {
    writer.field(Opcodes.GETSTATIC, vectorOf(type), "SPECIES_" + bits(type), SPECIES);
  }

  /** Gives the vector on top of the stack its exact class. */
  void sharpen(LaneType type) {
    sharpen(vectorOf(type), type, "vectorType");
  }

  void sharpenMask(LaneType type) {
    sharpen(MASK, type, "maskType");
  }

  /**
   * C2 loses the exact class, which generated code may not name, where paths merge and wherever it
   * puts off inlining in a long method. The Vector API then relies on type profiles that all
   * species share, and boxes. {@link Class#cast} on a constant class restores it, and costs nothing
   * once the method is compiled.
   */
  private void sharpen(Type declared, LaneType type, String accessor) {
    fields.push(
        method,
        accessor + word(type) + bits(type),
        CLASS,
        initialiser -> {
          pushSpecies(initialiser, type);
          initialiser.invoke(Opcodes.INVOKEINTERFACE, SPECIES, accessor, CLASS);
        });
    method.op(Opcodes.SWAP);
    method.invoke(Opcodes.INVOKEVIRTUAL, CLASS, "cast", OBJECT, OBJECT);
    method.cast(declared);
  }

  /** Pushes the mask of the lanes whose bits are set. */
  void pushMask(LaneType type, long laneBits) {
    fields.push(
        method,
        "mask" + word(type) + bits(type) + "_" + Long.toHexString(laneBits),
        MASK,
        initialiser -> {
          pushSpecies(initialiser, type);
          initialiser.push(LaneType.I64, laneBits);
          initialiser.invoke(Opcodes.INVOKESTATIC, MASK, "fromLong", MASK, SPECIES, Type.LONG_TYPE);
        });
  }

  /** Takes a vector, and gives each lane the value of the lane that {@code sources} names. */
  void rearrange(LaneType type, int[] sources) {
    fields.push(
        method,
        "shuffle" + word(type) + Arrays.toString(sources).replaceAll("\\W+", "_"),
        SHUFFLE,
        initialiser -> {
          pushSpecies(initialiser, type);
          initialiser.push(sources);
          Type array = arrayOf(LaneType.I32);
          initialiser.invoke(Opcodes.INVOKESTATIC, SHUFFLE, "fromValues", SHUFFLE, SPECIES, array);
        });
    call(type, "rearrange", SHUFFLE);
  }

  void pushOperator(String name, Kind kind) {
    method.field(Opcodes.GETSTATIC, OPERATORS, name, kind.type());
  }

  /** Calls a method of a vector that returns a vector of its own type. */
  void call(LaneType type, String name, Type... arguments) {
    method.invoke(Opcodes.INVOKEVIRTUAL, vectorOf(type), name, vectorOf(type), arguments);
  }

  void callMask(String name, Type result, Type... arguments) {
    method.invoke(Opcodes.INVOKEVIRTUAL, MASK, name, result, arguments);
  }

  /** Takes a vector, a comparison and a vector. */
  void compare(LaneType type) {
    method.invoke(
        Opcodes.INVOKEVIRTUAL, vectorOf(type), "compare", MASK, Kind.COMPARISON.type(), VECTOR);
  }

  void broadcast(LaneType type, Runnable scalar) {
    pushSpecies(type);
    scalar.run();
    Type vector = vectorOf(type);
    method.invoke(Opcodes.INVOKESTATIC, vector, "broadcast", vector, SPECIES, typeOf(type));
    sharpen(type);
  }

  /** {@code element} pushes an array and an index. */
  void load(LaneType type, Runnable element) {
    fromArray(vectorOf(type), type, arrayOf(type), element);
  }

  /**
   * {@code indices} pushes an array and an index, where the lanes' indices into {@code array} lie.
   */
  void gather(LaneType type, Runnable array, Runnable indices) {
    pushSpecies(type);
    array.run();
    method.push(0);
    indices.run();
    Type[] arguments = {
      SPECIES, arrayOf(type), Type.INT_TYPE, arrayOf(LaneType.I32), Type.INT_TYPE
    };
    method.invoke(Opcodes.INVOKESTATIC, vectorOf(type), "fromArray", vectorOf(type), arguments);
    sharpen(type);
  }

  /** Pushes 0, 1, 2 and so on, as {@code I32}. */
  void laneNumbers() {
    int[] numbers = new int[lanes];
    Arrays.setAll(numbers, lane -> lane);
    load(
        LaneType.I32,
        () -> {
          fields.push(
              method,
              "numbers" + lanes,
              arrayOf(LaneType.I32),
              initialiser -> initialiser.push(numbers));
          method.push(0);
        });
  }

  /** Takes a vector, and combines it with the one that {@code right} pushes. */
  void combine(LaneType type, Opcode opcode, Runnable right) {
    pushOperator(opcode.name(), Kind.ASSOCIATIVE);
    right.run();
    call(type, "lanewise", Kind.BINARY.type(), VECTOR);
  }

  void loadMask(LaneType maskType, Runnable element) {
    fromArray(MASK, maskType, arrayOf(LaneType.BOOL), element);
  }

  private void fromArray(Type result, LaneType species, Type array, Runnable element) {
    pushSpecies(species);
    element.run();
    method.invoke(Opcodes.INVOKESTATIC, result, "fromArray", result, SPECIES, array, Type.INT_TYPE);
  }

  /** Takes a vector, which for {@code BOOL} holds bytes. */
  void store(LaneType type, Runnable element) {
    boolean bool = type == LaneType.BOOL;
    sharpen(bool ? LaneType.I8 : type);
    element.run();
    method.invoke(
        Opcodes.INVOKEVIRTUAL,
        vectorOf(bool ? LaneType.I8 : type),
        bool ? "intoBooleanArray" : "intoArray",
        Type.VOID_TYPE,
        arrayOf(type),
        Type.INT_TYPE);
  }

  /** Takes a vector and leaves one of its lanes. */
  void lane(LaneType type, int index) {
    method.push(index);
    method.invoke(Opcodes.INVOKEVIRTUAL, vectorOf(type), "lane", typeOf(type), Type.INT_TYPE);
  }

  void reinterpret(LaneType from, LaneType to) {
    sharpen(from);
    method.invoke(
        Opcodes.INVOKEVIRTUAL, vectorOf(from), "reinterpretAs" + word(to) + "s", vectorOf(to));
  }

  void convert(LaneType from, LaneType to) {
    if (from == to) {
      return;
    }
    if (!isPartial(from)) {
      sharpen(from);
      convertShape(from, to);
      return;
    }
    // On x86, C2 cuts out four bytes with a move that waits for its target register's last value.
    new VectorApi(method, fields, LEAST_BYTES).convert(from, LaneType.I16);
    convertShape(LaneType.I16, LaneType.I32);
    convert(LaneType.I32, to);
  }

  private void convertShape(LaneType from, LaneType to) {
    pushOperator(word(from).charAt(0) + "2" + word(to).charAt(0), Kind.CONVERSION);
    pushSpecies(to);
    method.push(0);
    Type[] arguments = {Kind.CONVERSION.type(), SPECIES, Type.INT_TYPE};
    method.invoke(Opcodes.INVOKEVIRTUAL, VECTOR, "convertShape", VECTOR, arguments);
    sharpen(to);
  }

  void castMask(LaneType to) {
    pushSpecies(to);
    callMask("cast", MASK, SPECIES);
    sharpenMask(to);
  }
}
