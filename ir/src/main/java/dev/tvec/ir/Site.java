package dev.tvec.ir;

import java.util.Set;

/** Where the user called an operator that can fault. Capturing one costs microseconds. */
public final class Site {
  private static final Set<String> FACADES = Set.of("dev.tvec", "dev.tvec.ir", "dev.tvec.lib");

  // A throwable keeps its frames undecoded until a message needs them.
  private final Throwable stack = new Throwable();

  private Site() {}

  public static Site ofCaller() {
    return new Site();
  }

  /** The file and line of the first frame outside the library and the JDK. */
  @Override
  public String toString() {
    for (StackTraceElement frame : stack.getStackTrace()) {
      String name = frame.getClassName();
      String home = name.substring(0, Math.max(0, name.lastIndexOf('.')));
      if (!FACADES.contains(home)
          && !home.startsWith("dev.tvec.engine")
          && !home.startsWith("dev.tvec.frontend")
          && !home.startsWith("java.")
          && !home.startsWith("jdk.")) {
        return frame.getFileName() + ":" + frame.getLineNumber();
      }
    }
    return "an unknown place";
  }
}
