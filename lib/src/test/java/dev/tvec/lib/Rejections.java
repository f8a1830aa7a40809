package dev.tvec.lib;

import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import org.junit.jupiter.api.function.Executable;

final class Rejections {
  private Rejections() {}

  /** {@code action} throws, with a message that holds each of {@code parts}. */
  static void assertRefused(Class<? extends Exception> type, Executable action, String... parts) {
    String message = assertThrows(type, action).getMessage();
    for (String part : parts) {
      assertTrue(message.contains(part), "'" + part + "' is not in: " + message);
    }
  }
}
