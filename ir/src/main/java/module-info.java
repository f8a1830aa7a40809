/** The operator table and the deferred graph. */
module dev.tvec.ir {
  requires transitive dev.tvec.mm;
  requires static org.jspecify;

  exports dev.tvec.ir to
      dev.tvec,
      dev.tvec.engine,
      dev.tvec.codecache,
      dev.tvec.frontend,
      dev.tvec.hlo,
      dev.tvec.llo,
      dev.tvec.vip;
}
