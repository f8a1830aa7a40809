/** Evaluates graphs: plans them, and hands the calls to threads. */
module dev.tvec.engine {
  requires dev.tvec.codecache;
  requires dev.tvec.codegen;
  requires dev.tvec.frontend;
  requires dev.tvec.hlo;
  requires dev.tvec.ir;
  requires dev.tvec.llo;
  requires transitive dev.tvec.trt;
  requires dev.tvec.vip;
  requires static jdk.jfr;
  requires static org.jspecify;

  exports dev.tvec.engine to
      dev.tvec;
  exports dev.tvec.engine.resolve to
      dev.tvec;

  uses dev.tvec.vip.device.Driver;
}
