/** The emitter: whole loop nests in VIP, with their addresses, borders and folds. */
@NullMarked
package dev.tvec.llo.nest;

import org.jspecify.annotations.NullMarked;
