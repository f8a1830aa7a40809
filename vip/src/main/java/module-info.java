/** The virtual vector ISA. A backend requires this module, and provides a {@code Backend}. */
module dev.tvec.vip {
  requires dev.tvec.ir;
  requires static org.jspecify;

  exports dev.tvec.spi;
  exports dev.tvec.vip to
      dev.tvec.engine,
      dev.tvec.codecache,
      dev.tvec.codegen,
      dev.tvec.llo,
      dev.tvec.opencl;
  exports dev.tvec.vip.device to
      dev.tvec.engine,
      dev.tvec.opencl;
  exports dev.tvec.vip.interpreter to
      dev.tvec.engine,
      dev.tvec.codecache;
  exports dev.tvec.vip.math to
      dev.tvec.engine,
      dev.tvec.llo;
  exports dev.tvec.vip.random to
      dev.tvec.engine,
      dev.tvec.llo;

  provides dev.tvec.spi.Backend with
      dev.tvec.vip.interpreter.InterpreterBackend;
}
