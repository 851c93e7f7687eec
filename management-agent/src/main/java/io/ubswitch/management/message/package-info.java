/** The messages between a fabric manager and the nodes (§10.4.3), as values. Internal. */
@NullMarked
package io.ubswitch.management.message;

import org.jspecify.annotations.NullMarked;
