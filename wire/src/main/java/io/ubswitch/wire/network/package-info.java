/** Internal. Headers and the ICRC of the network layer (specification chapter 5 and appendix B). */
@NullMarked
package io.ubswitch.wire.network;

import org.jspecify.annotations.NullMarked;
