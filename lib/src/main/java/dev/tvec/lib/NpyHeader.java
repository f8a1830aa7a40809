package dev.tvec.lib;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.StringJoiner;

/** What a .npy file says about its array. */
record NpyHeader(NpyType type, ByteOrder order, boolean fortranOrder, List<Long> shape) {
  static final String MAGIC = "\u0093NUMPY";

  /** The data starts at a multiple of this. */
  private static final int ALIGNMENT = 64;

  /** Where the header's text starts: after the magic, the version and the text's length. */
  static int textStart(int version) {
    return MAGIC.length() + 2 + (version == 1 ? Short.BYTES : Integer.BYTES);
  }

  long[] dims() {
    return shape.stream().mapToLong(Long::longValue).toArray();
  }

  /** Throws {@link ArithmeticException} if the dimensions overflow, even beside a zero. */
  long dataBytes() {
    long bytes = type.bytes();
    for (long dim : shape) {
      bytes = Math.multiplyExact(bytes, Math.max(dim, 1));
    }
    return shape.contains(0L) ? 0 : bytes;
  }

  /** The shape as Python prints a tuple. */
  String tuple() {
    StringJoiner tuple = new StringJoiner(", ", "(", shape.size() == 1 ? ",)" : ")");
    shape.forEach(dim -> tuple.add(dim.toString()));
    return tuple.toString();
  }

  /** Everything that stands before the data. */
  ByteBuffer encode(int version) {
    char mark = type.bytes() == 1 ? '|' : order.equals(ByteOrder.BIG_ENDIAN) ? '>' : '<';
    String text =
        "{'descr': '%c%s', 'fortran_order': %s, 'shape': %s, }"
            .formatted(mark, type.code, fortranOrder ? "True" : "False", tuple());
    int start = textStart(version);
    text += " ".repeat(Math.floorMod(-(start + text.length() + 1), ALIGNMENT)) + "\n";
    ByteBuffer bytes = ByteBuffer.allocate(start + text.length()).order(ByteOrder.LITTLE_ENDIAN);
    bytes.put(MAGIC.getBytes(ISO_8859_1)).put((byte) version).put((byte) 0);
    if (version == 1) {
      bytes.putShort((short) text.length());
    } else {
      bytes.putInt(text.length());
    }
    return bytes.put(text.getBytes(ISO_8859_1)).flip();
  }
}
