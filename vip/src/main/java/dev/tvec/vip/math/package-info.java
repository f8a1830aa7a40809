/**
 * Operators as VIP sequences. They use only exactly rounded instructions, so every backend gives
 * the same bits. Each is written once for both real types.
 */
@NullMarked
package dev.tvec.vip.math;

import org.jspecify.annotations.NullMarked;
