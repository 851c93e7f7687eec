/** Runs the fabric manager, and reads a live fabric, with real time and files. Internal. */
@NullMarked
package io.ubswitch.fabric.shell;

import org.jspecify.annotations.NullMarked;
