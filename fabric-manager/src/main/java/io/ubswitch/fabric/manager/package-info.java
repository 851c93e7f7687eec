/**
 * The fabric manager (§10.3.2) as a function of an ordered log of events, without I/O. Internal.
 */
@NullMarked
package io.ubswitch.fabric.manager;

import org.jspecify.annotations.NullMarked;
