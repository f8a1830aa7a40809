/** Builds graphs and runs nothing: derived operators, and users' functions. */
module dev.tvec.frontend {
  requires transitive dev.tvec.ir;
  requires static org.jspecify;

  exports dev.tvec.frontend.derive to
      dev.tvec,
      dev.tvec.engine;
  exports dev.tvec.frontend.slope to
      dev.tvec;
  exports dev.tvec.frontend.trace to
      dev.tvec,
      dev.tvec.engine;
}
