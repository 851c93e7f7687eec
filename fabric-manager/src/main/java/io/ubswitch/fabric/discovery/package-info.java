/** Finds a fabric's nodes and links with source-routed messages, without I/O. Internal. */
@NullMarked
package io.ubswitch.fabric.discovery;

import org.jspecify.annotations.NullMarked;
