/** Internal. Readiness, status and the watchdog, by systemd's notification protocol. */
@NullMarked
package io.ubswitch.daemon.systemd;

import org.jspecify.annotations.NullMarked;
