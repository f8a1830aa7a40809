package dev.tvec.codegen;

import dev.tvec.spi.Code;
import dev.tvec.spi.Kernel;
import dev.tvec.vip.Instructions;
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.util.List;
import java.util.function.DoubleBinaryOperator;
import javassist.bytecode.BadBytecode;
import javassist.bytecode.ClassFile;
import javassist.bytecode.CodeIterator;
import javassist.bytecode.InstructionPrinter;
import javassist.bytecode.MethodInfo;

/**
 * The class file of one kernel. It implements {@link Code}, and its constructor takes the routines
 * of the kernel's patches as an array.
 */
public final class GeneratedClass {
  /** HotSpot never compiles a longer method. */
  public static final int GREATEST_METHOD_BYTES = 8000;

  private final byte[] bytes;
  private final List<DoubleBinaryOperator> routines;

  public GeneratedClass(byte[] bytes, List<DoubleBinaryOperator> routines) {
    this.bytes = bytes;
    this.routines = routines;
  }

  /** Rules out kernels so long that writing them could pass the limits of a class file. */
  public static boolean mayFit(Kernel kernel) {
    return Instructions.flatten(kernel.body()).size() <= GREATEST_METHOD_BYTES / 4;
  }

  /** A class name in the package of {@code host} that tells a profiler's user which kernel ran. */
  public static String nameFor(Class<?> host, Kernel kernel) {
    StringBuilder name = new StringBuilder(host.getPackageName()).append(".Kernel_");
    for (int i = 0; i < Math.min(kernel.name().length(), 60); i++) {
      char letter = kernel.name().charAt(i);
      name.append(letter < 128 && Character.isLetterOrDigit(letter) ? letter : '_');
    }
    return name.toString();
  }

  /** Defines it as a hidden class, which unloads once the returned code is unreachable. */
  public Code load(MethodHandles.Lookup host) {
    try {
      return (Code)
          host.defineHiddenClass(bytes, true)
              .lookupClass()
              .getConstructor(DoubleBinaryOperator[].class)
              .newInstance((Object) routines.toArray(new DoubleBinaryOperator[0]));
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("A generated kernel could not be loaded", e);
    }
  }

  /** The bytecode listing. */
  @Override
  public String toString() {
    try {
      ClassFile file = new ClassFile(new DataInputStream(new ByteArrayInputStream(bytes)));
      StringBuilder text = new StringBuilder("class ").append(file.getName()).append('\n');
      for (MethodInfo method : file.getMethods()) {
        CodeIterator code = method.getCodeAttribute().iterator();
        text.append("\n  ").append(method.getName()).append(method.getDescriptor());
        text.append(", ").append(code.getCodeLength()).append(" bytes\n");
        while (code.hasNext()) {
          int at = code.next();
          String instruction = InstructionPrinter.instructionString(code, at, file.getConstPool());
          text.append("    ").append(at).append(": ").append(instruction).append('\n');
        }
      }
      return text.toString();
    } catch (IOException | BadBytecode e) {
      throw new IllegalStateException("A generated kernel could not be listed", e);
    }
  }
}
