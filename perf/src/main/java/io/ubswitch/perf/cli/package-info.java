/** Internal. How the tests read their flags and print their figures. */
@NullMarked
package io.ubswitch.perf.cli;

import org.jspecify.annotations.NullMarked;
