/** Takes a graph through the compiler's stages, and decides when. */
@NullMarked
package dev.tvec.engine;

import org.jspecify.annotations.NullMarked;
