/** From a destination address to one egress port (§5.3.2). Internal. */
@NullMarked
package io.ubswitch.forwarding.route;

import org.jspecify.annotations.NullMarked;
