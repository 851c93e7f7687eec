package io.ubswitch.endpoint.rpc;

import io.ubswitch.endpoint.RemoteJetty;
import io.ubswitch.endpoint.RemoteSegment;

/** Where a Request came from, and the TokenValue of its Jetty and its arguments. */
record Client(RemoteJetty jetty, int token) {
    /** What the server's budgets know it by. */
    long key() {
        return (long) jetty.cna() << 32 | jetty.id();
    }

    RemoteSegment memoryOf(RequestHead.Dma dma) {
        return jetty.segmentAt(dma.tokenId(), dma.address(), dma.bytes(), token);
    }
}
