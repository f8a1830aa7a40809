/** The benchmark suite: workloads, the peers that they are timed beside, and the report. */
@NullMarked
package dev.tvec.bench;

import org.jspecify.annotations.NullMarked;
