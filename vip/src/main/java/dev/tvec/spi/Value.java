package dev.tvec.spi;

/**
 * A value that one instruction defines. It is visible to later instructions of the same block and
 * of the blocks inside them.
 *
 * @param id unique within its kernel, counted from 0
 * @param type the type of each lane
 * @param varying true for one lane per position of the enclosing {@link Instruction.Lanes}; false
 *     for a uniform value, a plain scalar, which may stand wherever a varying one may
 */
public record Value(int id, LaneType type, boolean varying) {}
