/** Internal. A switch's configuration as immutable records: reading, writing and merging. */
@NullMarked
package io.ubswitch.config;

import org.jspecify.annotations.NullMarked;
