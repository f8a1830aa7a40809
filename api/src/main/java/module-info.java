/**
 * Data-parallel vectors, fused and compiled to SIMD code at run time. Start the JVM with {@code
 * --add-modules=jdk.incubator.vector} for full speed.
 */
module dev.tvec {
  requires dev.tvec.codecache;
  requires dev.tvec.codegen;
  requires dev.tvec.hlo;
  requires dev.tvec.ir;
  requires dev.tvec.llo;
  requires dev.tvec.trt;
  requires transitive dev.tvec.vip;
  requires jdk.jfr;
  requires static org.jspecify;

  exports dev.tvec;
}
