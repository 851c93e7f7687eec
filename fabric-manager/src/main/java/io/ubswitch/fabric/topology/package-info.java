/** A fabric as a graph, and the usual shapes of one. Internal. */
@NullMarked
package io.ubswitch.fabric.topology;

import org.jspecify.annotations.NullMarked;
