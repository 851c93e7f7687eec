/** Labs that stay up, for commands and programs to attach to. */
@NullMarked
package io.ubswitch.lab.up;

import org.jspecify.annotations.NullMarked;
