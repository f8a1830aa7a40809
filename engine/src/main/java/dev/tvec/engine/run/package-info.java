/** Binds a plan to lengths, and runs it tile by tile on the engine's threads. */
@NullMarked
package dev.tvec.engine.run;

import org.jspecify.annotations.NullMarked;
