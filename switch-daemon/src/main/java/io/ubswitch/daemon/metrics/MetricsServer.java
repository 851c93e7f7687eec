package io.ubswitch.daemon.metrics;

import static java.net.HttpURLConnection.HTTP_BAD_METHOD;
import static java.net.HttpURLConnection.HTTP_NOT_FOUND;
import static java.net.HttpURLConnection.HTTP_OK;
import static java.net.HttpURLConnection.HTTP_UNAVAILABLE;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpServer;
import io.prometheus.client.Collector;
import io.prometheus.client.CollectorRegistry;
import io.prometheus.client.hotspot.GarbageCollectorExports;
import io.prometheus.client.hotspot.MemoryPoolsExports;
import io.prometheus.client.hotspot.StandardExports;
import io.ubswitch.config.HostPort;
import io.ubswitch.daemon.dataplane.Dataplane;
import java.io.Closeable;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Serves /metrics, /healthz and /readyz. It listens from early in the start, and is ready later.
 */
public final class MetricsServer implements Closeable {
    /** The JDK's server takes its limits only as system properties. Times are in seconds. */
    private static final Map<String, String> LIMITS =
            Map.of(
                    "jdk.httpserver.maxConnections", "256",
                    "sun.net.httpserver.maxReqTime", "10",
                    "sun.net.httpserver.maxRspTime", "30",
                    "sun.net.httpserver.nodelay", "true");

    private record Ready(BooleanSupplier isWorking, HttpHandler metrics) {}

    private final HttpServer server;

    /** A thread for each request under way, so that a stuck scraper delays no other. */
    private final ExecutorService threads =
            Executors.newCachedThreadPool(Thread.ofPlatform().name("metrics").daemon().factory());

    private volatile @Nullable Ready ready;

    private MetricsServer(HttpServer server) {
        this.server = server;
    }

    public static MetricsServer start(HostPort address) throws IOException {
        return start(address, "set 'metrics' to a free address of this host, or to off");
    }

    /** The remedy ends the message about an address that cannot be used. */
    public static MetricsServer start(HostPort address, String remedy) throws IOException {
        LIMITS.forEach(System.getProperties()::putIfAbsent);
        HttpServer server;
        try {
            // The first address of a name is the one that the host prefers.
            InetAddress host = InetAddress.getAllByName(address.host())[0];
            server = HttpServer.create(new InetSocketAddress(host, address.port()), 0);
        } catch (IOException e) {
            throw new IOException(
                    "cannot serve metrics on %s: %s; %s".formatted(address, e.getMessage(), remedy),
                    e);
        }
        MetricsServer metrics = new MetricsServer(server);
        server.createContext("/", metrics::handle);
        server.setExecutor(metrics.threads);
        server.start();
        return metrics;
    }

    /** To be called once forwarding and control both work. */
    public void ready(ConfigMetrics config, Dataplane dataplane) {
        ready(new SwitchCollector(config, dataplane), dataplane::isForwarding);
    }

    /** From now on it serves these metrics, and those of the process. */
    public void ready(Collector metrics, BooleanSupplier isWorking) {
        var registry = new CollectorRegistry();
        registry.register(metrics);
        registry.register(new StandardExports());
        registry.register(new MemoryPoolsExports());
        registry.register(new GarbageCollectorExports());
        ready = new Ready(isWorking, new Scrapes(registry));
    }

    public void notReady() {
        ready = null;
    }

    private void handle(HttpExchange exchange) throws IOException {
        try (exchange) {
            if (!isHead(exchange) && !exchange.getRequestMethod().equals("GET")) {
                exchange.getResponseHeaders().set("Allow", "GET, HEAD");
                reply(exchange, HTTP_BAD_METHOD, "use GET");
                return;
            }
            Ready now = ready;
            String path = exchange.getRequestURI().getPath();
            if (path.equals("/healthz")) {
                reply(exchange, HTTP_OK, "ok");
            } else if (!path.equals("/readyz") && !path.equals("/metrics")) {
                reply(exchange, HTTP_NOT_FOUND, "try /metrics, /healthz or /readyz");
            } else if (now == null) {
                reply(exchange, HTTP_UNAVAILABLE, "starting or stopping");
            } else if (path.equals("/metrics")) {
                now.metrics().handle(exchange);
            } else if (now.isWorking().getAsBoolean()) {
                reply(exchange, HTTP_OK, "ready");
            } else {
                reply(exchange, HTTP_UNAVAILABLE, "not forwarding");
            }
        }
    }

    private static boolean isHead(HttpExchange exchange) {
        return exchange.getRequestMethod().equals("HEAD");
    }

    private static void reply(HttpExchange exchange, int status, String text) throws IOException {
        byte[] body = (text + "\n").getBytes(UTF_8);
        exchange.getResponseHeaders().set("Content-Type", "text/plain; charset=utf-8");
        exchange.sendResponseHeaders(status, isHead(exchange) ? -1 : body.length);
        if (!isHead(exchange)) {
            exchange.getResponseBody().write(body);
        }
    }

    @Override
    public void close() {
        server.stop(0);
        threads.shutdown();
    }
}
