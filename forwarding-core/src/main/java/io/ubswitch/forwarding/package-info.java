/**
 * A whole switch without sockets, threads or clocks: ports, pipeline stages and shards. Internal.
 */
@NullMarked
package io.ubswitch.forwarding;

import org.jspecify.annotations.NullMarked;
