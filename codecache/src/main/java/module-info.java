/** The plan cache, and the tiers of each kernel. */
module dev.tvec.codecache {
  requires com.github.benmanes.caffeine;
  requires dev.tvec.ir;
  requires dev.tvec.vip;
  requires static jdk.jfr;
  requires static org.jspecify;

  exports dev.tvec.codecache to
      dev.tvec.engine;

  uses dev.tvec.spi.Backend;
}
