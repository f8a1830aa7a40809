/**
 * Data-parallel vectors, fused and compiled to SIMD code at run time. Start the JVM with {@code
 * --add-modules=jdk.incubator.vector} for full speed.
 */
module dev.tvec {
  requires dev.tvec.engine;
  requires dev.tvec.frontend;
  requires dev.tvec.ir;
  requires transitive dev.tvec.vip;
  requires static org.jspecify;

  exports dev.tvec;
}
