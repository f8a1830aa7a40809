package dev.tvec.spi;

import org.jspecify.annotations.Nullable;

/**
 * A value that one instruction defines. It is visible to later instructions of the same block and
 * of the blocks inside them.
 *
 * @param id unique within its kernel, counted from 0
 * @param type the type of each lane
 * @param varying true for one lane per position of the enclosing {@link Instruction.Lanes}; false
 *     for a uniform value, a plain scalar, which may stand wherever a varying one may
 */
public record Value(int id, LaneType type, boolean varying) {
  // The generated forms of these two take 20 ms to link, and are slow until they are compiled.
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Value value
        && id == value.id
        && type == value.type
        && varying == value.varying;
  }

  @Override
  public int hashCode() {
    return id;
  }
}
