package dev.tvec.compatibility;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tvec.Bool;
import dev.tvec.F32;
import dev.tvec.F64;
import dev.tvec.I16;
import dev.tvec.I32;
import dev.tvec.I64;
import dev.tvec.I8;
import dev.tvec.TVec;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;

/** Vectors as text. Java prints different reals differently, so equal text means equal bits. */
final class Text {
  private Text() {}

  /** The type, the shape and every element. */
  static String of(TVec<?> vector) {
    String elements =
        switch (vector) {
          case Bool each -> Arrays.toString(each.copyOut());
          case I8 each -> Arrays.toString(each.copyOut());
          case I16 each -> Arrays.toString(each.copyOut());
          case I32 each -> Arrays.toString(each.copyOut());
          case I64 each -> Arrays.toString(each.copyOut());
          case F32 each -> Arrays.toString(each.copyOut());
          case F64 each -> Arrays.toString(each.copyOut());
          default -> throw new IllegalArgumentException("no text for " + vector.getClass());
        };
    return vector.getClass().getSimpleName() + Arrays.toString(vector.dims()) + " " + elements;
  }

  /** The start of {@link #of}, for people, and a hash of all of it. */
  static String digest(TVec<?> vector) {
    String whole = of(vector);
    List<String> words = List.of(whole.split(" ", 5));
    return String.join(" ", words.subList(0, Math.min(4, words.size()))) + " ... " + hash(whole);
  }

  static String hash(String text) {
    try {
      byte[] hash = MessageDigest.getInstance("SHA-256").digest(text.getBytes(UTF_8));
      return HexFormat.of().formatHex(hash);
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("every JDK has SHA-256", e);
    }
  }
}
