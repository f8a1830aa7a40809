/** The threading runtime. */
module dev.tvec.trt {
  requires jdk.jfr;
  requires static org.jspecify;

  exports dev.tvec.trt to
      dev.tvec,
      dev.tvec.engine;
}
