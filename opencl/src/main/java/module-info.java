/** Lets an engine run stages on OpenCL devices. It has no API: set {@code tvec.device}. */
module dev.tvec.opencl {
  requires dev.tvec.mm;
  requires dev.tvec.vip;
  requires static org.jspecify;

  provides dev.tvec.vip.device.Driver with
      dev.tvec.opencl.OpenClDriver;
}
