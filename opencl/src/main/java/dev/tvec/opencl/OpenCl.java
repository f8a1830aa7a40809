package dev.tvec.opencl;

import dev.tvec.vip.device.DeviceFailure;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Calls the system's OpenCL library. An argument is an {@code Integer} for 32 bits, a {@code Long}
 * for a size or 64 bits, or a {@code MemorySegment} for a pointer. Thread-safe.
 */
@SuppressWarnings("restricted")
final class OpenCl {
  /** The errors that say that the device or the host is out of memory. */
  private static final Set<Integer> FULL = Set.of(-4, -6);

  private final SymbolLookup library;
  private final Map<String, MethodHandle> functions = new ConcurrentHashMap<>();

  OpenCl() {
    String name =
        System.getProperty("os.name").startsWith("Windows") ? "OpenCL.dll" : "libOpenCL.so.1";
    try {
      this.library = SymbolLookup.libraryLookup(name, Arena.global());
    } catch (IllegalArgumentException _) {
      throw new DeviceFailure("the OpenCL library " + name + " is not installed", false);
    } catch (IllegalCallerException _) {
      throw new DeviceFailure("the JVM needs --enable-native-access to call OpenCL", false);
    }
  }

  /** Calls a function that returns its status, and returns that. */
  int status(String function, Object... arguments) {
    return (Integer) invoke(function, ValueLayout.JAVA_INT, arguments);
  }

  /** The same, for one that must succeed. */
  void call(String function, Object... arguments) {
    require(function, status(function, arguments));
  }

  /**
   * Calls a function that returns a new object, and takes a place for its status after these
   * arguments.
   */
  MemorySegment create(String function, Object... arguments) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment status = arena.allocate(ValueLayout.JAVA_INT);
      Object made = invoke(function, ValueLayout.ADDRESS, followedBy(arguments, status));
      require(function, status.get(ValueLayout.JAVA_INT, 0));
      return (MemorySegment) made;
    }
  }

  /**
   * The answer of a function such as {@code clGetDeviceInfo}, whose last three arguments say where
   * it goes.
   */
  MemorySegment ask(String function, Object... arguments) {
    MemorySegment size = Arena.ofAuto().allocate(ValueLayout.JAVA_LONG);
    call(function, followedBy(arguments, 0L, MemorySegment.NULL, size));
    MemorySegment answer =
        Arena.ofAuto().allocate(size.get(ValueLayout.JAVA_LONG, 0) + Long.BYTES, Long.BYTES);
    call(
        function,
        followedBy(arguments, size.get(ValueLayout.JAVA_LONG, 0), answer, MemorySegment.NULL));
    return answer;
  }

  /**
   * The objects that {@code clGetPlatformIDs} or {@code clGetDeviceIDs} finds. Having none is an
   * error to them.
   */
  List<MemorySegment> list(String function, Object... arguments) {
    MemorySegment count = Arena.ofAuto().allocate(ValueLayout.JAVA_INT);
    int found =
        status(function, followedBy(arguments, 0, MemorySegment.NULL, count)) == 0
            ? count.get(ValueLayout.JAVA_INT, 0)
            : 0;
    MemorySegment objects = Arena.ofAuto().allocate(ValueLayout.ADDRESS, found);
    if (found > 0) {
      call(function, followedBy(arguments, found, objects, MemorySegment.NULL));
    }
    return IntStream.range(0, found)
        .mapToObj(i -> objects.getAtIndex(ValueLayout.ADDRESS, i))
        .toList();
  }

  private static Object[] followedBy(Object[] first, Object... more) {
    return Stream.concat(Arrays.stream(first), Arrays.stream(more)).toArray();
  }

  private static void require(String function, int status) {
    if (status != 0) {
      throw new DeviceFailure(
          function + " failed with OpenCL error " + status, FULL.contains(status));
    }
  }

  private Object invoke(String function, MemoryLayout result, Object[] arguments) {
    MethodHandle handle =
        functions.computeIfAbsent(function, _ -> link(function, result, arguments));
    try {
      return (Object) handle.invokeExact(arguments);
    } catch (RuntimeException | Error e) {
      throw e;
    } catch (Throwable checked) {
      throw new AssertionError("native code throws nothing", checked);
    }
  }

  private MethodHandle link(String function, MemoryLayout result, Object[] arguments) {
    MemoryLayout[] layouts =
        Arrays.stream(arguments)
            .map(
                each ->
                    each instanceof Integer
                        ? ValueLayout.JAVA_INT
                        : each instanceof Long ? ValueLayout.JAVA_LONG : ValueLayout.ADDRESS)
            .toArray(MemoryLayout[]::new);
    MemorySegment address =
        library
            .find(function)
            .orElseThrow(() -> new DeviceFailure("the OpenCL library lacks " + function, false));
    MethodHandle handle =
        Linker.nativeLinker().downcallHandle(address, FunctionDescriptor.of(result, layouts));
    return handle.asType(handle.type().generic()).asSpreader(Object[].class, layouts.length);
  }
}
