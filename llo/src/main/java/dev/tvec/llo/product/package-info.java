/** The matrix product's kernels, and its blocks for the caches and the registers. */
@NullMarked
package dev.tvec.llo.product;

import org.jspecify.annotations.NullMarked;
