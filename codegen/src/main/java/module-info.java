/** Backends that turn VIP into classes. Those for vectors find the Vector API at run time. */
module dev.tvec.codegen {
  requires dev.tvec.vip;
  requires net.bytebuddy;
  requires org.javassist;
  requires static org.jspecify;

  provides dev.tvec.spi.Backend with
      dev.tvec.codegen.scalar.ScalarBackend,
      dev.tvec.codegen.vector.WidestVectorBackend,
      dev.tvec.codegen.vector.Vector128Backend,
      dev.tvec.codegen.vector.Vector256Backend,
      dev.tvec.codegen.vector.Vector512Backend;
}
