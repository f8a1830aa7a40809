package dev.tvec.codegen.scalar;

import dev.tvec.codegen.GeneratedClass;
import dev.tvec.spi.Code;
import java.io.IOException;
import java.util.Optional;
import javassist.CannotCompileException;
import javassist.ClassClassPath;
import javassist.ClassPool;
import javassist.CtClass;
import javassist.CtField;
import javassist.CtMethod;
import javassist.CtNewConstructor;
import javassist.NotFoundException;

/** Compiles printed source with Javassist. */
final class SourceCompiler {
  /** Keeps the JDK's classes parsed. It is not safe for threads, hence the lock. */
  private static final ClassPool POOL = new ClassPool();

  static {
    POOL.appendClassPath(new ClassClassPath(Object.class));
    POOL.appendClassPath(new ClassClassPath(Code.class));
  }

  private SourceCompiler() {}

  /** The class, or empty if HotSpot would not compile it. */
  static synchronized Optional<GeneratedClass> compile(Source source) {
    CtClass type = POOL.makeClass(source.className());
    try {
      type.addInterface(POOL.get(Code.class.getName()));
      type.addField(CtField.make(Source.FIELD, type));
      type.addConstructor(CtNewConstructor.make(source.constructor(), type));
      CtMethod run = CtMethod.make(source.run(), type);
      if (run.getMethodInfo().getCodeAttribute().getCodeLength()
          > GeneratedClass.GREATEST_METHOD_BYTES) {
        return Optional.empty();
      }
      type.addMethod(run);
      return Optional.of(new GeneratedClass(type.toBytecode(), source.routines()));
    } catch (CannotCompileException | NotFoundException | IOException e) {
      throw new IllegalStateException("Javassist rejects this source:\n" + source, e);
    } finally {
      type.detach();
    }
  }
}
