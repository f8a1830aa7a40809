/** Linear algebra, transforms, sparse matrices, convolution and data files, built on tvec. */
module dev.tvec.lib {
  requires transitive dev.tvec;
  // Only eigenvalues and the SVD need these. Automatic modules on the path are resolved together.
  requires static ejml.core;
  requires static ejml.ddense;
  requires static org.jspecify;

  exports dev.tvec.lib;

  // Traced loops take their state records apart.
  opens dev.tvec.lib to
      dev.tvec;
}
