package dev.tvec.differential;

import java.lang.invoke.MethodType;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;

/** Calls the public API by name, so that one description both runs a step and prints it. */
final class Api {
  private static final Map<List<Object>, Method> METHODS = new ConcurrentHashMap<>();

  private Api() {}

  /** Those that have been called so far. */
  static Collection<Method> called() {
    return METHODS.values();
  }

  /** The receiver of a static method is its class. Arguments must have the exact primitive type. */
  static Object call(Object receiver, String name, Object... arguments) {
    Class<?> owner = receiver instanceof Class<?> type ? type : receiver.getClass();
    List<Object> key = new ArrayList<>(List.of(owner, name));
    for (Object argument : arguments) {
      key.add(argument.getClass());
    }
    Method method =
        METHODS.computeIfAbsent(
            key,
            _ ->
                Arrays.stream(owner.getMethods())
                    .filter(each -> each.getName().equals(name) && accepts(each, arguments))
                    .findFirst()
                    .orElseThrow(() -> new AssertionError("the API lacks " + key)));
    try {
      return method.invoke(receiver, arguments);
    } catch (InvocationTargetException thrown) {
      if (thrown.getCause() instanceof RuntimeException cause) {
        throw cause;
      }
      throw (Error) thrown.getCause();
    } catch (IllegalAccessException refused) {
      throw new LinkageError(method.toString(), refused);
    }
  }

  private static boolean accepts(Method method, Object[] arguments) {
    MethodType boxed = MethodType.methodType(void.class, method.getParameterTypes()).wrap();
    return boxed.parameterCount() == arguments.length
        && IntStream.range(0, arguments.length)
            .allMatch(i -> boxed.parameterType(i).isInstance(arguments[i]));
  }

  static String print(Object argument) {
    return switch (argument) {
      case Class<?> type -> type.getSimpleName();
      case long[] values -> Arrays.toString(values).replace("[", "").replace("]", "");
      case int[] values -> print(Shape.longs(values));
      case double[] values -> Arrays.toString(values).replace("[", "").replace("]", "");
      default -> argument.toString();
    };
  }
}
