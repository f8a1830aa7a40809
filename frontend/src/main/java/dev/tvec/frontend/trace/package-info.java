/**
 * Users' functions as graphs. A {@link dev.tvec.frontend.trace.Tracing} runs the Java once, on
 * parameters; what it built becomes a {@link dev.tvec.ir.Subgraph}; and maps, loops and compiled
 * functions replay that on other nodes, through a {@link dev.tvec.frontend.trace.Template}.
 */
@NullMarked
package dev.tvec.frontend.trace;

import org.jspecify.annotations.NullMarked;
