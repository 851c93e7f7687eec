/**
 * Load and store on other nodes' memory (sections 8.2.6 and 8.3): start at {@link
 * io.ubswitch.endpoint.loadstore.FabricMemory}. This package is public API, and any thread may use
 * any of its objects.
 */
@NullMarked
package io.ubswitch.endpoint.loadstore;

import org.jspecify.annotations.NullMarked;
