package dev.tvec.llo.body;

import dev.tvec.mm.ElementType;

/**
 * Where a tile of values is: in a {@link Stream}, or in a register, which is a thread's scratch
 * array. A region numbers its streams first and its registers after them.
 */
public sealed class Place permits Stream {
  private final ElementType type;
  int index = -1;

  Place(ElementType type) {
    this.type = type;
  }

  public ElementType type() {
    return type;
  }

  public int index() {
    return index;
  }

  @Override
  public String toString() {
    return "r" + index;
  }
}
