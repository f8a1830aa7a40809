/** Turns stages into loop nests in VIP, and a plan into its list of calls. */
module dev.tvec.llo {
  requires dev.tvec.hlo;
  requires dev.tvec.ir;
  requires dev.tvec.vip;
  requires static org.jspecify;

  exports dev.tvec.llo to
      dev.tvec.engine;
  exports dev.tvec.llo.call to
      dev.tvec.engine;
  exports dev.tvec.llo.grid to
      dev.tvec.engine;
  exports dev.tvec.llo.nest to
      dev.tvec.engine;
  exports dev.tvec.llo.step to
      dev.tvec.engine;
  exports dev.tvec.llo.product to
      dev.tvec.engine;
  exports dev.tvec.llo.schedule to
      dev.tvec.engine;
}
