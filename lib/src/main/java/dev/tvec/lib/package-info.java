/** Sparse matrices, convolution and data files, written on tvec's public API. */
@NullMarked
package dev.tvec.lib;

import org.jspecify.annotations.NullMarked;
