/**
 * Users' functions as graphs. A {@link dev.tvec.engine.trace.Tracing} runs the Java once, on
 * parameters; what it built becomes a {@link dev.tvec.engine.trace.Template}; and maps, loops and
 * compiled functions replay that on other nodes.
 */
@NullMarked
package dev.tvec.engine.trace;

import org.jspecify.annotations.NullMarked;
