/** The local, global and update phases of reductions and scans, as VIP kernels. */
@NullMarked
package dev.tvec.llo.fold;

import org.jspecify.annotations.NullMarked;
