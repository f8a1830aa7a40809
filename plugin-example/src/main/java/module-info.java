/** An example of a backend in a jar of its own. It sees nothing of tvec but the SPI. */
module dev.tvec.plugin {
  requires dev.tvec.vip;
  requires static org.jspecify;

  provides dev.tvec.spi.Backend with
      dev.tvec.plugin.Vector1024Backend;
}
