package dev.tvec.codegen.vector;

/** Vectors of 128 bits, or the hardware's if those are narrower. */
public final class Vector128Backend extends VectorBackend {
  public Vector128Backend() {
    super("vector128", 128);
  }
}
