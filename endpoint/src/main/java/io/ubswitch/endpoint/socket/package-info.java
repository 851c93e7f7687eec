/**
 * Byte streams over well-known Jetty 2 (section 8.2.5): start at {@link
 * io.ubswitch.endpoint.socket.SocketService}.
 */
@NullMarked
package io.ubswitch.endpoint.socket;

import org.jspecify.annotations.NullMarked;
