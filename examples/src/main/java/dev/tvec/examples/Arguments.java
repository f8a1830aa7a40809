package dev.tvec.examples;

import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** An example's command line, by position. Every argument may be left out. */
final class Arguments {
  static final class Invalid extends RuntimeException {
    private static final long serialVersionUID = 1;

    Invalid(String message) {
      super(message);
    }
  }

  private final List<String> names;
  private final List<String> words;

  Arguments(String parameters, List<String> words) {
    this.names = List.of(parameters.replace("[", "").replace("]", "").split(" "));
    this.words = words;
    if (words.size() > names.size()) {
      throw new Invalid("unexpected argument '" + words.get(names.size()) + "'");
    }
  }

  int count(int position, int usual) {
    return count(position, usual, 1, 1_000_000_000);
  }

  /** A whole number, which may be written as 1000000, 1_000_000 or 1e6. */
  int count(int position, int usual, int least, int most) {
    if (position >= words.size()) {
      return usual;
    }
    String expected = "a whole number from " + least + " to " + most;
    try {
      int count = new BigDecimal(words.get(position).replace("_", "")).intValueExact();
      if (count < least || count > most) {
        throw invalid(position, expected);
      }
      return count;
    } catch (NumberFormatException | ArithmeticException e) {
      throw invalid(position, expected);
    }
  }

  /** One of {@code choices}; the first by default. */
  String choice(int position, String... choices) {
    String word = position < words.size() ? words.get(position) : choices[0];
    if (!List.of(choices).contains(word)) {
      throw new Invalid("expected " + String.join(" or ", choices) + ", not '" + word + "'");
    }
    return word;
  }

  Optional<Path> input(int position) {
    if (position >= words.size()) {
      return Optional.empty();
    }
    Path file = Path.of(words.get(position));
    if (!Files.isRegularFile(file)) {
      throw invalid(position, "a file that exists");
    }
    return Optional.of(file);
  }

  /** Where to write a picture; by default a new temporary file. */
  Path outputPng(int position) throws IOException {
    if (position >= words.size()) {
      return Files.createTempFile("tvec-", ".png");
    }
    Path file = Path.of(words.get(position));
    if (!words.get(position).toLowerCase(Locale.ROOT).endsWith(".png")
        || !Files.isDirectory(file.toAbsolutePath().resolveSibling("."))) {
      throw invalid(position, "a name that ends in .png, in a folder that exists");
    }
    return file;
  }

  private Invalid invalid(int position, String expected) {
    return new Invalid(
        names.get(position) + " must be " + expected + ", not '" + words.get(position) + "'");
  }
}
