package dev.tvec;

import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import org.jspecify.annotations.Nullable;

/** Reads and makes the instances of one of the user's record classes, whatever its visibility. */
final class Records {
  private static final ClassValue<Records> KNOWN =
      new ClassValue<>() {
        @Override
        protected Records computeValue(Class<?> type) {
          return new Records(type);
        }
      };

  private final Class<?> type;
  private final Method[] accessors;
  private final Constructor<?> constructor;

  private Records(Class<?> type) {
    this.type = type;
    RecordComponent[] components = type.getRecordComponents();
    Class<?>[] types = new Class<?>[components.length];
    accessors = new Method[components.length];
    for (int i = 0; i < components.length; i++) {
      accessors[i] = components[i].getAccessor();
      types[i] = components[i].getType();
    }
    try {
      constructor = type.getDeclaredConstructor(types);
    } catch (NoSuchMethodException e) {
      throw new IllegalArgumentException(type + " has no canonical constructor", e);
    }
  }

  static Records of(Class<?> type) {
    return KNOWN.get(type);
  }

  int size() {
    return accessors.length;
  }

  /** The method that reads a component, which has its name and declared type. */
  Method accessor(int component) {
    return accessors[component];
  }

  @Nullable Object read(Object record, int component) {
    try {
      return opened(accessors[component]).invoke(record);
    } catch (ReflectiveOperationException e) {
      throw failure(e);
    }
  }

  Object make(Object[] components) {
    try {
      return opened(constructor).newInstance(components);
    } catch (ReflectiveOperationException e) {
      throw failure(e);
    }
  }

  private <T extends AccessibleObject> T opened(T member) {
    if (!member.trySetAccessible()) {
      Module library = Records.class.getModule();
      throw new IllegalArgumentException(
          "the record "
              + type.getName()
              + " is closed to tvec; add \"opens "
              + type.getPackageName()
              + (library.isNamed() ? " to " + library.getName() : "")
              + ";\" to the module-info.java of "
              + type.getModule().getName());
    }
    return member;
  }

  /** What the record's own code threw reaches the caller as it is. */
  private RuntimeException failure(ReflectiveOperationException e) {
    if (e instanceof InvocationTargetException && e.getCause() instanceof Error error) {
      throw error;
    }
    return e.getCause() instanceof RuntimeException thrown
        ? thrown
        : new IllegalArgumentException("cannot use the record " + type.getName(), e);
  }
}
