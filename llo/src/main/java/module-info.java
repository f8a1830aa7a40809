/** Turns fused groups into a plan and VIP kernels. */
module dev.tvec.llo {
  requires dev.tvec.hlo;
  requires dev.tvec.ir;
  requires dev.tvec.vip;
  requires static org.jspecify;

  exports dev.tvec.llo to
      dev.tvec.engine;
  exports dev.tvec.llo.fold to
      dev.tvec.engine;
}
