package dev.tvec.lib;

import static dev.tvec.lib.DataFiles.quote;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;

/** Reads a .npy header, which is a Python dictionary, and checks it against the file's size. */
final class NpyParser {
  private static final int HIGHEST_RANK = 8;
  private static final int LONGEST_HEADER = 1 << 20;
  private static final String SUPPORTED =
      "tvec reads bool, int8 to int64, uint8 to uint64, and float16 to float64";

  private final String source;
  private final InputStream in;
  private final long size;

  /** What has been read so far. */
  private String bytes = "";

  private long at;
  private long end;

  private NpyParser(String source, InputStream in, long size) {
    this.source = source;
    this.in = in;
    this.size = size;
  }

  /** Reads a stream of {@code size} bytes up to its data, which must fill exactly the rest. */
  static NpyHeader parse(String source, InputStream in, long size) throws IOException {
    NpyParser parser = new NpyParser(source, in, size);
    parser.preamble();
    NpyHeader header = parser.dictionary();
    parser.checkSize(header);
    return header;
  }

  private void readUpTo(long position) throws IOException {
    bytes += new String(in.readNBytes((int) position - bytes.length()), ISO_8859_1);
    if (bytes.length() < position) {
      throw error("truncated: the file ends before its header");
    }
  }

  private void preamble() throws IOException {
    readUpTo(Math.min(size, NpyHeader.MAGIC.length()));
    String start = bytes;
    if (start.startsWith("PK")) {
      throw error("this is a zip archive, as .npz files are; read it with Npz.read");
    }
    if (!NpyHeader.MAGIC.startsWith(start)) {
      throw error("not a .npy file: it starts with " + quote(start) + ", not '\\x93NUMPY'");
    }
    at = start.length();
    long major = unsigned(1);
    long minor = unsigned(1);
    if (major < 1 || major > 3 || minor != 0) {
      at -= 2;
      throw error("version " + major + "." + minor + " is not supported; 1.0, 2.0 and 3.0 are");
    }
    long length = unsigned(NpyHeader.textStart((int) major) - at);
    end = at + length;
    if (end > size) {
      throw truncated("the header claims", length);
    }
    if (length > LONGEST_HEADER) {
      throw error("a header of " + length + " bytes is too long for any supported array");
    }
    readUpTo(end);
  }

  private long unsigned(long width) throws IOException {
    if (size == 0) {
      throw error("the file is empty");
    }
    readUpTo(at + width);
    long value = 0;
    for (int i = 0; i < width; i++) {
      value |= (long) bytes.charAt((int) at++) << (Byte.SIZE * i);
    }
    return value;
  }

  private NpyHeader dictionary() throws IOException {
    NpyType type = null;
    ByteOrder order = ByteOrder.nativeOrder();
    Boolean fortranOrder = null;
    List<Long> shape = null;
    expect("{");
    while (!accept("}")) {
      long keyAt = at;
      String key = string();
      expect(":");
      if (key.equals("descr") && type == null) {
        if (accept("[")) {
          throw error("structured arrays are not supported; save each field by itself");
        }
        long typeAt = at;
        String description = string();
        type = type(description, typeAt);
        if (description.startsWith("<") || description.startsWith(">")) {
          order = description.startsWith(">") ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN;
        }
      } else if (key.equals("fortran_order") && fortranOrder == null) {
        fortranOrder = accept("True");
        if (!fortranOrder && !accept("False")) {
          throw expected("True or False");
        }
      } else if (key.equals("shape") && shape == null) {
        shape = shape();
      } else {
        at = keyAt;
        throw error("the key " + quote(key) + " is unknown or repeated");
      }
      if (!accept(",")) {
        expect("}");
        break;
      }
    }
    if (type == null || fortranOrder == null || shape == null) {
      String key = type == null ? "descr" : shape == null ? "shape" : "fortran_order";
      throw error("the header has no '" + key + "'");
    }
    skipSpace();
    if (at < end) {
      throw expected("the end of the header");
    }
    return new NpyHeader(type, order, fortranOrder, shape);
  }

  private NpyType type(String description, long position) throws IOException {
    boolean marked = !description.isEmpty() && "<>|=".indexOf(description.charAt(0)) >= 0;
    for (NpyType type : NpyType.values()) {
      if (type.isCalled(description.substring(marked ? 1 : 0))) {
        return type;
      }
    }
    at = position;
    throw error("the type " + quote(description) + " is not supported; " + SUPPORTED);
  }

  private List<Long> shape() throws IOException {
    List<Long> shape = new ArrayList<>();
    expect("(");
    while (!accept(")")) {
      if (shape.size() == HIGHEST_RANK) {
        throw error("the shape has more than " + HIGHEST_RANK + " axes, which is tvec's limit");
      }
      shape.add(dimension());
      if (!accept(",")) {
        expect(")");
        break;
      }
    }
    return shape;
  }

  private long dimension() throws IOException {
    long start = at;
    while (peek() >= '0' && peek() <= '9') {
      at++;
    }
    if (at == start) {
      throw expected("a length");
    }
    String digits = text(start, at);
    accept("L"); // Python 2's long integers
    try {
      return Long.parseLong(digits);
    } catch (NumberFormatException e) {
      at = start;
      throw error("the length " + quote(digits) + " is too large");
    }
  }

  private void checkSize(NpyHeader header) throws IOException {
    String array = "shape " + header.tuple() + " of '" + header.type().code + "'";
    long needed;
    try {
      needed = header.dataBytes();
    } catch (ArithmeticException e) {
      throw error(array + " is larger than any file");
    }
    long held = size - at;
    if (needed > held) {
      throw truncated(array + " needs", needed);
    }
    if (needed < held) {
      at += needed;
      throw error(
          array
              + " ends here, but "
              + (held - needed)
              + " more bytes follow; tvec reads one array a file");
    }
  }

  private String string() throws IOException {
    skipSpace();
    int mark = peek();
    if (mark != '\'' && mark != '"') {
      throw expected("a quoted string");
    }
    long start = ++at;
    for (; peek() != mark; at++) {
      if (at == end) {
        throw expected("a closing quote");
      }
    }
    return text(start, at++);
  }

  private void expect(String token) throws IOException {
    if (!accept(token)) {
      throw expected(quote(token));
    }
  }

  /** Passes over {@code token} and the space around it, if it comes next. */
  private boolean accept(String token) {
    skipSpace();
    boolean found = text(at, Math.min(at + token.length(), end)).equals(token);
    if (found) {
      at += token.length();
      skipSpace();
    }
    return found;
  }

  private void skipSpace() {
    while (Character.isWhitespace(peek())) {
      at++;
    }
  }

  private int peek() {
    return at < end ? bytes.charAt((int) at) : -1;
  }

  private String text(long from, long to) {
    return bytes.substring((int) from, (int) to);
  }

  private IOException expected(String what) {
    String found = at < end ? quote(text(at, Math.min(at + 12, end))) : "the end of the header";
    return error("expected " + what + " but found " + found);
  }

  private IOException truncated(String claim, long needed) {
    return error("truncated: " + claim + " " + needed + " bytes, but " + (size - at) + " follow");
  }

  private IOException error(String cause) {
    return new IOException(source + ", byte " + at + ": " + cause);
  }
}
