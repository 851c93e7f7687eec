/** Internal. Runs switches and other programs as real processes, and leaves nothing behind. */
@NullMarked
package io.ubswitch.lab;

import org.jspecify.annotations.NullMarked;
