/** Runs VIP without generating code: the first tier, and the backend that never declines. */
@NullMarked
package dev.tvec.vip.interpreter;

import org.jspecify.annotations.NullMarked;
