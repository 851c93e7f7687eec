/** Internal. What control code sees of the forwarding threads and the agent. */
@NullMarked
package io.ubswitch.daemon.dataplane;

import org.jspecify.annotations.NullMarked;
