/** Public API: the statuses that programs branch on, and the syndromes that give the cause. */
@NullMarked
package io.ubswitch.status;

import org.jspecify.annotations.NullMarked;
