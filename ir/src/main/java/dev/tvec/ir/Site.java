package dev.tvec.ir;

import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Where the user called an operator that can fault. Capturing one costs microseconds. */
public final class Site {
  private static final Set<String> FACADES = Set.of("dev.tvec", "dev.tvec.ir", "dev.tvec.lib");

  private static final Site NONE = new Site(null);

  /** Looking at more elements would take longer than a capture. */
  private static final int MOST_GLANCED = 512;

  // A throwable keeps its frames undecoded until a message needs them.
  private final @Nullable Throwable stack;
  // Racy on purpose: every thread finds the same.
  private @Nullable String place;

  private Site(@Nullable Throwable stack) {
    this.stack = stack;
  }

  public static Site ofCaller() {
    return new Site(new Throwable());
  }

  /**
   * The same, unless a glance shows that all of {@code index} is from {@code least} below {@code
   * limit}, so that nothing can fault.
   */
  public static Site unlessWithin(Node index, long least, long limit) {
    Operation operation = index.form().operation();
    boolean within =
        operation instanceof Operation.Constant(long bits) && bits >= least && bits < limit;
    if (operation instanceof Operation.Stored stored
        && stored.storage().array() != null
        && stored.storage().length() <= MOST_GLANCED) {
      within = true;
      for (int i = 0; within && i < stored.storage().length(); i++) {
        long value = stored.storage().get(i);
        within = value >= least && value < limit;
      }
    }
    return within ? NONE : ofCaller();
  }

  /** The file and line of the first frame outside the library and the JDK. */
  @Override
  public String toString() {
    String known = place;
    return known != null ? known : (place = find());
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Site site && toString().equals(site.toString());
  }

  @Override
  public int hashCode() {
    return toString().hashCode();
  }

  private String find() {
    for (StackTraceElement frame :
        stack == null ? new StackTraceElement[0] : stack.getStackTrace()) {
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
