/** Measurements of lanes, of frames' time in the switch, and of the forwarding threads' load. */
@NullMarked
package io.ubswitch.forwarding.meter;

import org.jspecify.annotations.NullMarked;
