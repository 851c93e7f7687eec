/** Internal. The control socket: its protocol of JSON lines, the server and the client. */
@NullMarked
package io.ubswitch.daemon.control;

import org.jspecify.annotations.NullMarked;
