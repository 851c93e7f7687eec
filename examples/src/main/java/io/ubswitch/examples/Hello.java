package io.ubswitch.examples;

import module java.base;

import io.ubswitch.endpoint.Context;

/** Two endpoints joined by UDP, and a message from one to the other. */
public final class Hello {
    public static void main(String[] args) throws Exception {
        int port = args.length > 0 ? Integer.parseInt(args[0]) : 24_790;
        var left = new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), port);
        var right = new InetSocketAddress(InetAddress.ofLiteral("127.0.0.2"), port);
        try (var alice = Context.builder().cna(1).listen(left).peer(right).open();
                var bob = Context.builder().cna(2).listen(right).peer(left).open()) {
            var buffer = Arena.ofAuto().allocate(64);
            var arrival = bob.createAsyncJetty().publish("inbox").receiveAsync(buffer);
            var inbox = alice.importJetty(bob.cna(), "inbox", 0, Duration.ofSeconds(30));
            alice.createAsyncJetty().send(Arena.ofAuto().allocateFrom("Hello, fabric"), inbox);
            IO.println("CNA " + arrival.get().peerCna() + " says: " + buffer.getString(0));
        }
    }
}
