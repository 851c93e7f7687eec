package io.ubswitch.endpoint.messaging;

import io.ubswitch.endpoint.Context;
import java.io.IOException;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.HexFormat;
import java.util.Random;

/** Two contexts joined directly over loopback. */
public final class TwoContexts implements AutoCloseable {
    public static final int NEAR = 0x101;
    public static final int FAR = 0x202;
    public static final Duration PATIENCE = Duration.ofSeconds(60);

    public final Context near;
    public final Context far;

    public TwoContexts(boolean isCallerDriven) throws IOException {
        InetAddress loopback = InetAddress.getLoopbackAddress();
        InetSocketAddress left;
        InetSocketAddress right;
        try (var first = new DatagramSocket(0, loopback);
                var second = new DatagramSocket(0, loopback)) {
            left = new InetSocketAddress(loopback, first.getLocalPort());
            right = new InetSocketAddress(loopback, second.getLocalPort());
        }
        near =
                Context.builder()
                        .cna(NEAR)
                        .listen(left)
                        .peer(right)
                        .callerDriven(isCallerDriven)
                        .open();
        far =
                Context.builder()
                        .cna(FAR)
                        .listen(right)
                        .peer(left)
                        .callerDriven(isCallerDriven)
                        .open();
    }

    public static byte[] randomBytes(int length) {
        byte[] bytes = new byte[length];
        new Random(length).nextBytes(bytes);
        return bytes;
    }

    public static byte[] hex(String text) {
        return HexFormat.of().parseHex(text.replace(" ", ""));
    }

    @Override
    public void close() {
        near.close();
        far.close();
    }
}
