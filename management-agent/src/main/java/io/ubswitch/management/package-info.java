/** How a node answers the messages that are for the node itself, without I/O. Internal. */
@NullMarked
package io.ubswitch.management;

import org.jspecify.annotations.NullMarked;
