/** Programs that show the API. Each is one class, and runs by itself. */
@NullMarked
package io.ubswitch.examples;

import org.jspecify.annotations.NullMarked;
