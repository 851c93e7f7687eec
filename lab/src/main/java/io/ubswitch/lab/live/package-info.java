/** Labs in real time, on UDP sockets. */
@NullMarked
package io.ubswitch.lab.live;

import org.jspecify.annotations.NullMarked;
