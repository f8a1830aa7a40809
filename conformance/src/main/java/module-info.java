/** Checks a backend against the interpreter. */
module dev.tvec.conformance {
  requires transitive dev.tvec.vip;
  requires static org.jspecify;

  exports dev.tvec.conformance;

  uses dev.tvec.spi.Backend;
}
