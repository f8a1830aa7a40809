package dev.tvec.codegen.vector;

/** Vectors of 512 bits, or the hardware's if those are narrower. */
public final class Vector512Backend extends VectorBackend {
  public Vector512Backend() {
    super("vector512", 512);
  }
}
