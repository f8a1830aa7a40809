/** Chooses a device, keeps its memory, and weighs it against the processor. */
@NullMarked
package dev.tvec.engine.device;

import org.jspecify.annotations.NullMarked;
