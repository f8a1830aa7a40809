/** The threading runtime. */
module dev.tvec.trt {
  requires dev.tvec.mm;
  requires static jdk.jfr;
  requires static org.jspecify;

  exports dev.tvec.trt to
      dev.tvec,
      dev.tvec.engine;
}
