/**
 * What a backend implements, {@link dev.tvec.spi.Backend}, and what it compiles: a {@link
 * dev.tvec.spi.Kernel} in VIP, the virtual vector instruction set. Every backend gives the same
 * bits.
 */
@NullMarked
package dev.tvec.spi;

import org.jspecify.annotations.NullMarked;
