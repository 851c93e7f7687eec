package io.ubswitch.endpoint.messaging;

import static io.ubswitch.endpoint.messaging.TwoContexts.PATIENCE;

import io.ubswitch.endpoint.AsyncJetty;
import io.ubswitch.endpoint.Completion;
import io.ubswitch.endpoint.Context;
import io.ubswitch.endpoint.JettyBuilder;
import io.ubswitch.endpoint.RemoteJetty;
import io.ubswitch.endpoint.WorkRequest;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.function.Consumer;

/** A peer that speaks in literal bytes, and takes a message only when the test asks for one. */
public final class RawPeer implements AutoCloseable {
    public final AsyncJetty jetty;

    /** Of the latest message. */
    public Completion arrival;

    public RawPeer(Context context, Consumer<JettyBuilder> settings) {
        jetty = context.createAsyncJetty(settings);
    }

    public void send(RemoteJetty to, String hex) throws Exception {
        jetty.send(MemorySegment.ofArray(TwoContexts.hex(hex)), to);
    }

    public void send(RemoteJetty to, long immediate, String hex) throws Exception {
        byte[] bytes = TwoContexts.hex(hex);
        var request = new WorkRequest().sendWithImmediate(0, to, immediate);
        jetty.submit(request.inline(MemorySegment.ofArray(bytes), 0, bytes.length)).get();
    }

    public byte[] receive() throws Exception {
        byte[] buffer = new byte[Messenger.MAX_BYTES];
        arrival = jetty.receive(MemorySegment.ofArray(buffer), PATIENCE).orElseThrow();
        return Arrays.copyOf(buffer, (int) arrival.length());
    }

    @Override
    public void close() {
        jetty.close();
    }
}
