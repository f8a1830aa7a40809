/**
 * The engine's entrance. A request passes down through {@code stream}, {@code resolve} and {@code
 * plan} to {@code run}, and never back up.
 */
@NullMarked
package dev.tvec.engine;

import org.jspecify.annotations.NullMarked;
