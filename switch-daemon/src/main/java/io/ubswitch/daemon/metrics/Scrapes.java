package io.ubswitch.daemon.metrics;

import static java.net.HttpURLConnection.HTTP_OK;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import io.prometheus.client.CollectorRegistry;
import io.prometheus.client.exporter.common.TextFormat;
import java.io.BufferedWriter;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.SequencedMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.zip.GZIPOutputStream;
import org.jspecify.annotations.Nullable;

/**
 * Answers /metrics. Pages are made one at a time, so that scrapers take one core at most, and are
 * sent side by side, so that a scraper that does not read holds up no other.
 */
final class Scrapes implements HttpHandler {
    /** With more than this in pages that are not sent yet, the oldest scrapers are cut off. */
    private static final long MAX_UNSENT_BYTES = 32 << 20;

    private static final class Page extends ByteArrayOutputStream {
        /** The server would copy a larger write whole. */
        private static final int WRITE_BYTES = 32 << 10;

        void sendTo(OutputStream out) throws IOException {
            for (int at = 0; at < count; at += WRITE_BYTES) {
                out.write(buf, at, Math.min(WRITE_BYTES, count - at));
            }
        }
    }

    private final CollectorRegistry registry;
    private final SequencedMap<Thread, Integer> unsent = new LinkedHashMap<>();

    /** Used again, since each collection of garbage stops the forwarding threads too. */
    private final AtomicReference<@Nullable Page> spare = new AtomicReference<>();

    Scrapes(CollectorRegistry registry) {
        this.registry = registry;
    }

    @Override
    public void handle(HttpExchange exchange) throws IOException {
        Headers request = exchange.getRequestHeaders();
        String type = TextFormat.chooseContentType(request.getFirst("Accept"));
        exchange.getResponseHeaders().set("Content-Type", type);
        if (exchange.getRequestMethod().equals("HEAD")) {
            exchange.sendResponseHeaders(HTTP_OK, -1);
            return;
        }
        // On one host, compressing costs more than it saves.
        boolean isCompressed =
                String.valueOf(request.getFirst("Accept-Encoding")).contains("gzip")
                        && !exchange.getRemoteAddress().getAddress().isLoopbackAddress();
        if (isCompressed) {
            exchange.getResponseHeaders().set("Content-Encoding", "gzip");
        }
        Page page = render(type, isCompressed);
        beginSending(page.size());
        try {
            exchange.sendResponseHeaders(HTTP_OK, page.size());
            page.sendTo(exchange.getResponseBody());
            page.reset();
            spare.set(page);
        } finally {
            synchronized (unsent) {
                unsent.remove(Thread.currentThread());
            }
        }
    }

    private synchronized Page render(String type, boolean isCompressed) throws IOException {
        Page page = Objects.requireNonNullElseGet(spare.getAndSet(null), Page::new);
        // Unbuffered, the writer would allocate for each character of each label.
        try (var text =
                new BufferedWriter(
                        new OutputStreamWriter(
                                isCompressed ? new GZIPOutputStream(page) : page, UTF_8))) {
            TextFormat.writeFormat(type, text, registry.metricFamilySamples());
        }
        return page;
    }

    private void beginSending(int bytes) {
        synchronized (unsent) {
            long total = bytes + unsent.values().stream().mapToLong(Integer::longValue).sum();
            while (total > MAX_UNSENT_BYTES && !unsent.isEmpty()) {
                Map.Entry<Thread, Integer> oldest = unsent.pollFirstEntry();
                oldest.getKey().interrupt(); // This closes the connection that it writes to.
                total -= oldest.getValue();
            }
            unsent.put(Thread.currentThread(), bytes);
        }
    }
}
