/** Records what a release promises, and holds every later build to it. */
package dev.tvec.compatibility;
