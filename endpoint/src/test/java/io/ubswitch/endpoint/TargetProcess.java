package io.ubswitch.endpoint;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;

/** A program that serves one segment from its own thread until its standard input ends. */
final class TargetProcess {
    static final int BYTES = 16 << 20;

    private TargetProcess() {}

    static Process start(Pair pair) throws IOException {
        return new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "--enable-native-access=ALL-UNNAMED",
                        "-cp",
                        System.getProperty("java.class.path"),
                        TargetProcess.class.getName(),
                        String.valueOf(pair.addressB.getPort()),
                        String.valueOf(pair.addressA.getPort()))
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
    }

    static void main(String[] ports) throws IOException, InterruptedException {
        InetAddress loopback = InetAddress.getLoopbackAddress();
        Thread input = Thread.ofPlatform().daemon().start(() -> IO.readln());
        try (Arena arena = Arena.ofConfined();
                Context context =
                        Context.builder()
                                .cna(Pair.B)
                                .listen(new InetSocketAddress(loopback, Integer.parseInt(ports[0])))
                                .peer(new InetSocketAddress(loopback, Integer.parseInt(ports[1])))
                                .callerDriven(true)
                                .open()) {
            context.register(arena.allocate(BYTES), Pair.TOKEN, Access.READ, Access.WRITE)
                    .publish("data");
            while (input.isAlive()) {
                context.progress(Duration.ofMillis(100));
            }
        }
    }
}
