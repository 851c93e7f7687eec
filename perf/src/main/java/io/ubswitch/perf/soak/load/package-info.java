/** Internal. What runs inside a soak's processes, and what they tell its supervisor. */
@NullMarked
package io.ubswitch.perf.soak.load;

import org.jspecify.annotations.NullMarked;
