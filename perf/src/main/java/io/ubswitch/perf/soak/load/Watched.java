package io.ubswitch.perf.soak.load;

import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryUsage;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.SocketChannel;
import java.util.Arrays;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import javax.management.JMException;
import javax.management.ObjectName;

/**
 * Runs a program beside a thread that answers the supervisor. Live heap can be told only after a
 * full collection, and a packaged runtime has no tool that asks for one from outside.
 */
public final class Watched {
    private Watched() {}

    /** Takes the supervisor's socket; then a main class and its arguments, or none for a worker. */
    public static void main(String[] args) throws Exception {
        var line = new Line(SocketChannel.open(UnixDomainSocketAddress.of(args[0])));
        BlockingQueue<Order> orders = new LinkedBlockingQueue<>();
        Thread.ofPlatform().name("soak-line").daemon().start(() -> listen(line, orders));
        if (args.length > 1) {
            Object arguments = Arrays.copyOfRange(args, 2, args.length);
            Class.forName(args[1]).getMethod("main", String[].class).invoke(null, arguments);
            return;
        }
        try {
            Worker.run(orders, line);
        } catch (IOException failure) {
            System.err.println(failure.getMessage());
            System.exit(1);
        }
    }

    private static void listen(Line line, BlockingQueue<Order> orders) {
        try {
            while (true) {
                Order order = line.receive(Order.class);
                if (order instanceof Order.Measure) {
                    long liveBytes = liveBytes();
                    MemoryUsage heap = ManagementFactory.getMemoryMXBean().getHeapMemoryUsage();
                    line.send(new News.Heap(liveBytes, heap.getCommitted()));
                } else {
                    orders.add(order);
                }
            }
        } catch (IOException _) {
            Runtime.getRuntime().halt(1); // The supervisor is gone.
        }
    }

    /**
     * Collects, and adds up the objects that are left. A collector's own figure will not do: ZGC
     * counts whole pages of 2 MiB.
     */
    private static long liveBytes() {
        try {
            Object histogram =
                    ManagementFactory.getPlatformMBeanServer()
                            .invoke(
                                    new ObjectName("com.sun.management:type=DiagnosticCommand"),
                                    "gcClassHistogram",
                                    new Object[] {new String[0]},
                                    new String[] {String[].class.getName()});
            // The last line is "Total OBJECTS BYTES".
            String text = histogram.toString().strip();
            return Long.parseLong(text.substring(text.lastIndexOf(' ') + 1));
        } catch (JMException failure) {
            throw new IllegalStateException("this JVM cannot count its objects", failure);
        }
    }
}
