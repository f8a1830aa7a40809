/** The low-level optimiser: stages become steps over tiles, and VIP kernels. */
@NullMarked
package dev.tvec.llo;

import org.jspecify.annotations.NullMarked;
