package dev.tvec.codegen.vector;

import dev.tvec.codegen.GeneratedClass;
import dev.tvec.spi.Code;
import dev.tvec.spi.Instruction;
import dev.tvec.spi.Instruction.Lanes;
import dev.tvec.spi.Kernel;
import dev.tvec.spi.LaneType;
import dev.tvec.spi.Value;
import dev.tvec.vip.Instructions;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.DoubleBinaryOperator;
import net.bytebuddy.jar.asm.ClassWriter;
import net.bytebuddy.jar.asm.Opcodes;
import net.bytebuddy.jar.asm.Type;

/** Emits the class of one kernel: {@link Code#run}, and the scalar copies of its lanes. */
final class KernelEmitter {
  static final Type ROUTINE = Type.getType(DoubleBinaryOperator.class);

  /** The parameters of {@link Code#run}. */
  static final int BUFFERS = 0;

  static final int SCALARS = 1;

  /**
   * They cost only HotSpot's interpreter, so that the idle loop's speed shows clearly who runs it.
   */
  private static final int IDLE_STEPS = 16;

  private static final Type ROUTINES = Type.getType(DoubleBinaryOperator[].class);
  private static final Type OBJECT = Type.getType(Object.class);

  final Kernel kernel;
  final Machine machine;
  final int bits;

  /** Whether the method has room for second copies of its bodies. */
  final boolean roomy;

  /** Whether it has room for a second group in a body without a loop. */
  final boolean mayPair;

  final Type type;
  final StaticFields fields;

  /** The bits of the constants met so far, by value id. They take no locals. */
  final Map<Integer, Long> constants = new HashMap<>();

  /**
   * Sums of an offset and a constant, as a stencil has many. They are added where they are used.
   */
  final Map<Integer, Instruction.Compute> neighbours = new HashMap<>();

  private final ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_FRAMES);
  private final List<DoubleBinaryOperator> routines = new ArrayList<>();
  private int methods;
  private int lastId;
  private boolean tooLarge;

  private KernelEmitter(Kernel kernel, Machine machine, int bits, boolean roomy) {
    this.roomy = roomy;
    this.mayPair =
        roomy
            && Instructions.flatten(kernel.body()).stream().filter(Lanes.class::isInstance).count()
                == 1;
    this.kernel = kernel;
    this.machine = machine;
    this.bits = bits;

    type = Type.getObjectType(GeneratedClass.nameFor(getClass(), kernel).replace('.', '/'));
    fields = new StaticFields(type);
  }

  /** The class for vectors of {@code bits}, or empty if HotSpot would not compile it. */
  static Optional<GeneratedClass> emit(Kernel kernel, Machine machine, int bits) {
    return new KernelEmitter(kernel, machine, bits, true)
        .emit()
        .or(() -> new KernelEmitter(kernel, machine, bits, false).emit());
  }

  private Optional<GeneratedClass> emit() {
    writer.visit(
        Opcodes.V21,
        Opcodes.ACC_PUBLIC | Opcodes.ACC_FINAL | Opcodes.ACC_SUPER,
        type.getInternalName(),
        null,
        OBJECT.getInternalName(),
        new String[] {Type.getInternalName(Code.class)});
    emitConstructor();
    emitRun();
    fields.finish(writer);
    writer.visitEnd();
    return tooLarge
        ? Optional.empty()
        : Optional.of(new GeneratedClass(writer.toByteArray(), routines));
  }

  private void emitConstructor() {
    int access = Opcodes.ACC_PRIVATE | Opcodes.ACC_FINAL;
    writer.visitField(access, "routines", ROUTINES.getDescriptor(), null, null).visitEnd();
    MethodWriter method = new MethodWriter(writer, Opcodes.ACC_PUBLIC, "<init>", ROUTINES);
    method.loadThis();
    method.invoke(Opcodes.INVOKESPECIAL, OBJECT, "<init>", Type.VOID_TYPE);
    method.loadThis();
    method.load(method.parameter(0));
    method.field(Opcodes.PUTFIELD, type, "routines", ROUTINES);
    finish(method);
  }

  private void emitRun() {
    MethodWriter method =
        new MethodWriter(
            writer,
            Opcodes.ACC_PUBLIC,
            "run",
            Type.getType(Object[].class),
            Type.getType(long[].class));
    // Tiering makes calls without buffers, to have the method compiled without running it boxed.
    method.load(method.parameter(BUFFERS));
    method.op(Opcodes.ARRAYLENGTH);
    method.unless(Opcodes.IFNE, () -> idle(method));
    ScalarEmitter scalars = new ScalarEmitter(this, method);
    for (int buffer = 0; buffer < kernel.buffers().size(); buffer++) {
      method.load(method.parameter(BUFFERS));
      method.op(Opcodes.AALOAD, buffer);
      method.cast(scalars.bufferType(buffer));
      scalars.bindBuffer(buffer, method.keep(scalars.bufferType(buffer)));
    }
    scalars.fetchSpills(kernel.body());
    scalars.emitAll(new RunningExtremes(this).rewriteScalars(kernel.body()));
    finish(method);
  }

  /** Goes round an empty loop as often as the first scalar says, and returns. */
  private static void idle(MethodWriter method) {
    method.load(method.parameter(SCALARS));
    method.op(Opcodes.LALOAD, 0);
    method.op(Opcodes.L2I);
    MethodWriter.Local rounds = method.keep(Type.INT_TYPE);
    method.push(0);
    method.loop(
        method.keep(Type.INT_TYPE),
        () -> method.load(rounds),
        1,
        _ -> {
          for (int i = 0; i < IDLE_STEPS; i++) {
            method.op(Opcodes.NOP);
          }
        });
    method.op(Opcodes.RETURN);
  }

  /** Adds a private method that {@code body} writes, and returns its name. */
  String addMethod(String purpose, Type[] parameters, Consumer<MethodWriter> body) {
    String name = purpose + methods++;
    MethodWriter method = new MethodWriter(writer, Opcodes.ACC_PRIVATE, name, parameters);
    body.accept(method);
    finish(method);
    return name;
  }

  /** The value that has a local, and that {@code value} is a constant away from. */
  Value baseOf(Value value) {
    Instruction.Compute neighbour = neighbours.get(value.id());
    return neighbour == null ? value : baseOf(neighbour.operands().getFirst());
  }

  /** New values count downwards, clear of the kernel's own. */
  Value newValue(LaneType laneType, boolean varying) {
    return new Value(--lastId, laneType, varying);
  }

  void pushRoutine(MethodWriter method, DoubleBinaryOperator routine) {
    method.loadThis();
    method.field(Opcodes.GETFIELD, type, "routines", ROUTINES);
    method.op(Opcodes.AALOAD, routines.size());
    routines.add(routine);
  }

  private void finish(MethodWriter method) {
    tooLarge |= method.finish() > GeneratedClass.GREATEST_METHOD_BYTES;
  }
}
