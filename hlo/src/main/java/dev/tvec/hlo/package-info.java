/** The high-level optimiser: passes that know nothing of the machine, and fusion. */
@NullMarked
package dev.tvec.hlo;

import org.jspecify.annotations.NullMarked;
