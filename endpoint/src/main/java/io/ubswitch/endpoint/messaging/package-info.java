/** What URPC and sockets share: messages over one Jetty. It is not part of the public API. */
@NullMarked
package io.ubswitch.endpoint.messaging;

import org.jspecify.annotations.NullMarked;
