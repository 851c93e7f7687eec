package io.ubswitch.endpoint.transport;

import java.util.random.RandomGenerator;

/**
 * What one side brings to a channel.
 *
 * @param incarnation random for each life of an endpoint
 * @param nonce random for each channel, and never 0
 */
record ChannelEnd(long incarnation, long nonce, int tpn, int firstPsn, int mtu) {
    /** TPN, PSN and TPMSN all have 24 bits. */
    static final int MASK = 0xFF_FFFF;

    static ChannelEnd random(long incarnation, int mtu, RandomGenerator random) {
        return new ChannelEnd(
                incarnation,
                random.nextLong() | 1,
                random.nextInt() & MASK,
                random.nextInt() & MASK,
                mtu);
    }
}
