package dev.tvec.ir;

import dev.tvec.mm.ElementType;

/** What a random draw yields. */
public enum Distribution {
  BITS_I32(ElementType.I32),
  BITS_I64(ElementType.I64),
  UNIFORM_F32(ElementType.F32),
  UNIFORM_F64(ElementType.F64),
  NORMAL_F32(ElementType.F32),
  NORMAL_F64(ElementType.F64);

  private final ElementType type;

  Distribution(ElementType type) {
    this.type = type;
  }

  public ElementType type() {
    return type;
  }
}
