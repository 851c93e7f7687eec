package io.ubswitch.perf.soak.layers;

import io.ubswitch.endpoint.Context;
import io.ubswitch.endpoint.socket.SocketService;
import io.ubswitch.endpoint.socket.UbServerSocket;
import io.ubswitch.endpoint.socket.UbSocket;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.function.IntSupplier;

/** Sockets: one connection, whose stream the server echoes to its end. */
final class Streams implements Layer {
    static final int PORT = 7;

    private static final int WRITES = 8;

    /** All writes fit into the server's window, so the visitor need not read meanwhile. */
    private static final int MOST_BYTES = 128 << 10;

    /** Small enough for many an echo to wait for credit. */
    private static final int WINDOW_BYTES = 64 << 10;

    @Override
    public String label() {
        return "socket";
    }

    @Override
    public IntSupplier serve(Context context, int token, int hosts) throws IOException {
        SocketService service = SocketService.open(context, token, WRITES * MOST_BYTES);
        UbServerSocket port = service.listen(PORT);
        Thread.ofVirtual().start(() -> accept(port));
        return service::connectionCount;
    }

    @Override
    public void visit(Visit visit) throws IOException, Visit.Wrong {
        try (var service = SocketService.open(visit.context(), visit.token(), WINDOW_BYTES);
                UbSocket socket = service.connect(visit.cna(), PORT, Visit.TIMEOUT)) {
            socket.setTimeout(Visit.TIMEOUT);
            var written = new ByteArrayOutputStream();
            for (int i = 0; i < WRITES; i++) {
                byte[] bytes = visit.bytes(visit.size(MOST_BYTES));
                socket.output().write(bytes);
                written.write(bytes);
            }
            socket.shutdownOutput();
            visit.verify("the echo", WRITES, written.toByteArray(), socket.input().readAllBytes());
        }
    }

    private static void accept(UbServerSocket port) {
        try {
            while (true) {
                UbSocket socket = port.accept();
                Thread.ofVirtual().start(() -> echo(socket));
            }
        } catch (IOException closed) {
            throw new UncheckedIOException(closed);
        }
    }

    private static void echo(UbSocket socket) {
        try (socket) {
            socket.input().transferTo(socket.output());
        } catch (IOException _) {
            // The connection has failed, which its visitor reports.
        }
    }
}
