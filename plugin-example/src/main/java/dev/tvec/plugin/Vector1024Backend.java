package dev.tvec.plugin;

import dev.tvec.spi.Backend;
import dev.tvec.spi.Code;
import dev.tvec.spi.Kernel;
import java.lang.classfile.ClassFile;
import java.lang.constant.ClassDesc;
import java.lang.constant.ConstantDescs;
import java.lang.constant.MethodTypeDesc;
import java.lang.invoke.MethodHandles;
import java.util.Optional;
import java.util.function.BiConsumer;

/**
 * Vectors of 1,024 bits, each held in several of the hardware's registers. It takes arithmetic on
 * one type of 32 or 64 bits, and leaves every other kernel to other backends.
 */
public final class Vector1024Backend implements Backend {
  static final int BITS = 1024;

  private static final String MODULE = "jdk.incubator.vector";

  /** HotSpot never compiles a longer method. */
  private static final int GREATEST_METHOD_BYTES = 8000;

  @Override
  public String name() {
    return "vector1024";
  }

  @Override
  public Optional<String> obstacle() {
    return ModuleLayer.boot().findModule(MODULE).isPresent()
        ? Optional.empty()
        : Optional.of("it needs the JVM flag --add-modules=" + MODULE);
  }

  @Override
  public int vectorBits() {
    return BITS;
  }

  @Override
  public Optional<Code> compile(Kernel kernel, BiConsumer<String, Object> listings) {
    try {
      byte[] bytes = generate(kernel, registerBits());
      listings.accept("bytecode", new Listing(bytes));
      // A hidden class unloads when the engine drops its code.
      Class<?> type = MethodHandles.lookup().defineHiddenClass(bytes, true).lookupClass();
      return Optional.of((Code) type.getConstructor().newInstance());
    } catch (Declined _) {
      return Optional.empty();
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("vector1024 cannot load " + kernel.name(), e);
    }
  }

  /** Uses reflection so that this class also loads without the module. */
  private static int registerBits() throws ReflectiveOperationException {
    Class<?> shape = Class.forName(MODULE + ".VectorShape");
    Vector1024Backend.class.getModule().addReads(shape.getModule());
    Object preferred = shape.getMethod("preferredShape").invoke(null);
    return Math.min(
        512, Integer.highestOneBit((int) shape.getMethod("vectorBitSize").invoke(preferred)));
  }

  private static byte[] generate(Kernel kernel, int registerBits) {
    MethodTypeDesc run =
        MethodTypeDesc.of(
            ConstantDescs.CD_void,
            ConstantDescs.CD_Object.arrayType(),
            ConstantDescs.CD_long.arrayType());
    byte[] bytes =
        ClassFile.of()
            .build(
                ClassDesc.of(Vector1024Backend.class.getPackageName(), "Kernel"),
                type ->
                    type.withInterfaceSymbols(ClassDesc.of(Code.class.getName()))
                        .withMethodBody(
                            ConstantDescs.INIT_NAME,
                            ConstantDescs.MTD_void,
                            ClassFile.ACC_PUBLIC,
                            code ->
                                code.aload(0)
                                    .invokespecial(
                                        ConstantDescs.CD_Object,
                                        ConstantDescs.INIT_NAME,
                                        ConstantDescs.MTD_void)
                                    .return_())
                        .withMethodBody(
                            "run",
                            run,
                            ClassFile.ACC_PUBLIC,
                            code -> new Emitter(code, kernel, registerBits).emit()));
    // The whole class is a little longer than its method.
    Declined.unless(bytes.length <= GREATEST_METHOD_BYTES);
    return bytes;
  }

  /** Is turned into text only if somebody dumps it. */
  private static final class Listing {
    private final byte[] bytes;

    Listing(byte[] bytes) {
      this.bytes = bytes;
    }

    @Override
    public String toString() {
      return ClassFile.of().parse(bytes).toDebugString();
    }
  }
}
