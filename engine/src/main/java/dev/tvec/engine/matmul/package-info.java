/** The dense matrix product: packed, blocked for the caches and for the registers, and threaded. */
@NullMarked
package dev.tvec.engine.matmul;

import org.jspecify.annotations.NullMarked;
