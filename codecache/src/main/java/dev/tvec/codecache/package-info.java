/** Bounded caches of plans and kernels, and the tiers that a kernel moves through. */
@NullMarked
package dev.tvec.codecache;

import org.jspecify.annotations.NullMarked;
