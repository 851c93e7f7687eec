/** {@code ubswitch endpoint}: looking inside the endpoints of this host, and their metrics. */
@NullMarked
package io.ubswitch.cli.endpoint;

import org.jspecify.annotations.NullMarked;
