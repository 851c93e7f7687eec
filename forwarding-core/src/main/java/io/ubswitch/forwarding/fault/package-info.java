/** Internal. Faults that a port injects on purpose, into frames or into its link's datagrams. */
@NullMarked
package io.ubswitch.forwarding.fault;

import org.jspecify.annotations.NullMarked;
