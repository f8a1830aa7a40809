package dev.tvec.codegen.vector;

/** The widest vectors that the hardware has. */
public final class WidestVectorBackend extends VectorBackend {
  public WidestVectorBackend() {
    super("vector", Integer.MAX_VALUE);
  }
}
