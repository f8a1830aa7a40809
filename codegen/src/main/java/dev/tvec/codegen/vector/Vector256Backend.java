package dev.tvec.codegen.vector;

/** Vectors of 256 bits, or the hardware's if those are narrower. */
public final class Vector256Backend extends VectorBackend {
  public Vector256Backend() {
    super("vector256", 256);
  }
}
