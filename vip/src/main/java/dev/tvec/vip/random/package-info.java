/**
 * Kernels that fill a buffer from the counter-based random stream that docs/functions.md defines.
 */
@NullMarked
package dev.tvec.vip.random;

import org.jspecify.annotations.NullMarked;
