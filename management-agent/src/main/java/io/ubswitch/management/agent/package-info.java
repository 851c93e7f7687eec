/** How any node, switch or endpoint, serves a fabric manager, without I/O. Internal. */
@NullMarked
package io.ubswitch.management.agent;

import org.jspecify.annotations.NullMarked;
