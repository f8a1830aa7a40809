package dev.tvec.plugin;

/** Abandons a kernel that holds something which this backend does not know. */
final class Declined extends RuntimeException {
  private static final long serialVersionUID = 1;

  static void unless(boolean known) {
    if (!known) {
      throw new Declined();
    }
  }
}
