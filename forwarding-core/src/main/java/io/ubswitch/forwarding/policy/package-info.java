/** Internal. What a port lets in and out, and what it changes in a frame as it does. */
@NullMarked
package io.ubswitch.forwarding.policy;

import org.jspecify.annotations.NullMarked;
