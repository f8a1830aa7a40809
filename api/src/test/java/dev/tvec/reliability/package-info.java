/** What a server needs: sharing, bounded memory, large data and limits. See {@link Soak}. */
@NullMarked
package dev.tvec.reliability;

import org.jspecify.annotations.NullMarked;
