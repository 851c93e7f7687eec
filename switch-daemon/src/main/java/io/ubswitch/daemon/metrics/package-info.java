/** Internal. Prometheus metrics and health checks over HTTP. */
@NullMarked
package io.ubswitch.daemon.metrics;

import org.jspecify.annotations.NullMarked;
