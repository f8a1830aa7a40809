/** Kernels that fill a buffer from the counter-based random stream that docs/random.md defines. */
@NullMarked
package dev.tvec.vip.random;

import org.jspecify.annotations.NullMarked;
