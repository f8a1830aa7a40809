/** Machine-independent optimisation and fusion. */
module dev.tvec.hlo {
  requires transitive dev.tvec.ir;
  requires static org.jspecify;

  exports dev.tvec.hlo to
      dev.tvec.engine,
      dev.tvec.llo;
}
