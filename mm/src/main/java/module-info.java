/** Element types, storage and the buffer pool. */
module dev.tvec.mm {
  requires static jdk.jfr;
  requires static org.jspecify;

  exports dev.tvec.mm to
      dev.tvec,
      dev.tvec.engine,
      dev.tvec.codecache,
      dev.tvec.frontend,
      dev.tvec.hlo,
      dev.tvec.ir,
      dev.tvec.llo,
      dev.tvec.opencl,
      dev.tvec.trt,
      dev.tvec.vip;
}
