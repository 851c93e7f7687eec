package io.ubswitch.deploy;

import io.ubswitch.config.HostPort;
import io.ubswitch.endpoint.Access;
import io.ubswitch.endpoint.Context;
import io.ubswitch.endpoint.Jetty;
import io.ubswitch.endpoint.Segment;
import io.ubswitch.lab.Host;
import java.io.IOException;
import java.lang.foreign.Arena;

/** The passive end of {@link Traffic}, in a test's JVM or as a process of its own. */
final class Responder {
    static final String NAME = "responder";
    static final String READY = "serving";
    static final int TOKEN = 1234;
    static final long WRITE_BYTES = (4 << 20) + 13;
    static final long MESSAGE_BYTES = 100_003;
    static final int MAX_MESSAGES = 65_536;

    private Responder() {}

    /** Takes a CNA, a listen address and a peer address, and serves until it is killed. */
    public static void main(String[] args) throws IOException, InterruptedException {
        int cna = Integer.parseInt(args[0]);
        var host = new Host(NAME, cna, HostPort.parse(args[1]), HostPort.parse(args[2]));
        serve(host.context().peerTimeout(TestFabric.PATIENCE).open());
        IO.println(READY);
        Thread.currentThread().join();
    }

    static void serve(Context context) {
        var memory = Arena.ofAuto().allocate(WRITE_BYTES + 2 * MESSAGE_BYTES);
        Segment segment = context.register(memory, TOKEN, Access.READ, Access.WRITE).publish(NAME);
        Jetty jetty =
                context.jetty(context.createJfc()).token(TOKEN).receiveDepth(MAX_MESSAGES).create();
        for (int message = 0; message < MAX_MESSAGES; message++) {
            jetty.postReceive(message, segment, messageOffset(message), MESSAGE_BYTES);
        }
        jetty.publish(NAME);
    }

    /** Messages take two places in turn, so one delivered twice puts the next in the wrong one. */
    static long messageOffset(int message) {
        return WRITE_BYTES + message % 2 * MESSAGE_BYTES;
    }
}
