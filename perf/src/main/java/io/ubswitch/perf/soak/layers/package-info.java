/** The soak's load on what is built on Jetties. It uses only the public API. */
@NullMarked
package io.ubswitch.perf.soak.layers;

import org.jspecify.annotations.NullMarked;
