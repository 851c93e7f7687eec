/** Internal. {@code ubswitch demo}: two endpoints move verified data through a real switch. */
@NullMarked
package io.ubswitch.cli.demo;

import org.jspecify.annotations.NullMarked;
