/** A printer of OpenCL C, and a driver for the system's OpenCL library. */
@NullMarked
package dev.tvec.opencl;

import org.jspecify.annotations.NullMarked;
