package dev.tvec.llo.nest;

import dev.tvec.llo.address.Access;
import dev.tvec.llo.address.Cell;
import dev.tvec.llo.call.Address;
import dev.tvec.llo.call.Address.Leaves;
import dev.tvec.mm.ElementType;
import java.util.ArrayList;
import java.util.List;

/**
 * Elements at an address for each position of a grid.
 *
 * @param buffer its number in the task, or {@link Address#NONE} if the address is the value
 * @param window whether the buffer holds only the current part of the elements
 */
public record Operand(int buffer, boolean window, ElementType type, Access access, Leaves leaves) {
  public Operand(int buffer, boolean window, ElementType type, Access access) {
    this(buffer, window, type, access, Leaves.NONE);
  }

  public Operand with(Access other) {
    return new Operand(buffer, window, type, other, leaves);
  }

  public long stride(int axis) {
    return access.stride(axis);
  }

  /** Where a box starts within a cell, borders apart. */
  public Address addressIn(Cell cell) {
    long[] strides = cell.strides(access);
    return new Address(window ? buffer : Address.NONE, cell.base(access, strides), strides, leaves);
  }

  public static List<Access> accesses(List<Operand> operands) {
    List<Access> accesses = new ArrayList<>();
    for (Operand operand : operands) {
      accesses.add(operand.access);
    }
    return accesses;
  }
}
