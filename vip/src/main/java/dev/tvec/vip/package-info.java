/** Builds, prints and verifies VIP kernels. */
@NullMarked
package dev.tvec.vip;

import org.jspecify.annotations.NullMarked;
