/** Frames that wait for a port: storage, scheduling, pacing and congestion marking. Internal. */
@NullMarked
package io.ubswitch.forwarding.queue;

import org.jspecify.annotations.NullMarked;
