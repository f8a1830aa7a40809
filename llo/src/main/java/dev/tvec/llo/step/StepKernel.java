package dev.tvec.llo.step;

import dev.tvec.ir.Form;
import dev.tvec.ir.Node;
import dev.tvec.spi.Kernel;
import java.util.List;

/**
 * A kernel that {@link StepWriter} wrote. Its own buffers and scalars come first, and these follow.
 *
 * @param arrays the stored nodes and parameters that it reads, which must be arrays of just their
 *     lengths
 * @param checks for each place in the report, which is its first buffer, the node that faults there
 */
public record StepKernel(
    Kernel kernel, List<Node> arrays, List<Long> constants, List<Form> checks) {}
