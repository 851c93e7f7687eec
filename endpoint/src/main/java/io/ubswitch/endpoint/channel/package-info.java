/**
 * Public API: pages that one endpoint puts to and others read as their own memory. Start at {@link
 * io.ubswitch.endpoint.channel.MemoryChannel}.
 */
@NullMarked
package io.ubswitch.endpoint.channel;

import org.jspecify.annotations.NullMarked;
