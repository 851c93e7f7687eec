package io.ubswitch.cli.endpoint;

import io.prometheus.client.Collector;
import io.ubswitch.config.HostPort;
import io.ubswitch.config.Values;
import io.ubswitch.daemon.json.Json;
import io.ubswitch.daemon.json.JsonObject;
import io.ubswitch.daemon.metrics.MetricsServer;
import io.ubswitch.daemon.metrics.Series;
import io.ubswitch.endpoint.Context;
import io.ubswitch.endpoint.internal.Insides;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToDoubleFunction;

/** Turns endpoints' reports into metrics, so that the library needs no Prometheus client. */
public final class EndpointMetrics extends Collector {
    private static final String PREFIX = "ubswitch_endpoint_";

    /** Asks the endpoints, at each scrape. */
    interface Source {
        List<Answer> summaries() throws IOException;
    }

    private final Source source;

    EndpointMetrics(Source source) {
        this.source = source;
    }

    /** Serves the metrics of a context of this process. */
    public static Closeable serve(HostPort address, Context context) throws IOException {
        String name = Values.formatCna(context.cna());
        return serve(
                address, () -> List.of(EndpointClient.read(name, Insides.get().summary(context))));
    }

    static Closeable serve(HostPort address, Source source) throws IOException {
        var server = MetricsServer.start(address, "give a free address of this host");
        server.ready(new EndpointMetrics(source), () -> true);
        return server;
    }

    static boolean isUp(JsonObject port) {
        return port.text("state").equals("up");
    }

    @Override
    public List<MetricFamilySamples> collect() {
        try {
            return families(source.summaries().stream().map(EndpointMetrics::checked).toList());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** An endpoint whose report cannot be read counts as silent, and hides no other. */
    private static Answer checked(Answer answer) {
        try {
            families(List.of(answer));
            return answer;
        } catch (Json.MalformedException e) {
            return Answer.failed(answer.name(), e.toString());
        }
    }

    private static List<MetricFamilySamples> families(List<Answer> answers) {
        List<MetricFamilySamples> all = new ArrayList<>();
        all.add(
                series(answers)
                        .gauge(
                                PREFIX + "up",
                                "1 if the endpoint answered, 0 if it runs but did not.",
                                answer -> answer.hasFailed() ? 0 : 1));
        Series<Answer> endpoints =
                series(answers.stream().filter(answer -> !answer.hasFailed()).toList());
        all.addAll(gauges(endpoints));
        all.addAll(counters(endpoints));
        all.addAll(ports(endpoints));
        all.addAll(syndromes(endpoints));
        return all;
    }

    private static Series<Answer> series(List<Answer> answers) {
        return Series.of(answers, "endpoint", Answer::name);
    }

    private static List<MetricFamilySamples> gauges(Series<Answer> all) {
        return List.of(
                all.gauge(
                        PREFIX + "polling",
                        "0 if the program has stopped driving its endpoint.",
                        answer -> answer.report().flag("polling") ? 1 : 0),
                total(all, "jetties", "Jetties, JFSs and JFRs."),
                total(all, "segments", "Registered segments."),
                total(all, "segment_bytes", "Registered memory."),
                total(all, "channels", "RTP channels that are set up."),
                total(all, "sends_queued", "Requests that hold a place in a send queue."),
                total(all, "receives_posted", "Receives that wait for a message."),
                total(all, "completions_waiting", "Completions that have not been polled."));
    }

    private static List<MetricFamilySamples> counters(Series<Answer> all) {
        return List.of(
                count(all, "tx_frames", "frames_sent", "Frames sent."),
                count(all, "rx_frames", "frames_received", "Frames received."),
                count(all, "dropped_frames", "dropped_frames", "Frames dropped for any fault."),
                count(all, "refused_requests", "refused_requests", "Peers' requests refused."),
                count(all, "retransmits", "retransmits", "Packets that the transport sent again."),
                count(all, "rnr_retries", "rnr_retries", "Retries for a receiver not ready."),
                count(
                        all,
                        "cnps",
                        "congestion_notifications",
                        "Congestion notifications received."),
                count(all, "socket_drops", "socket_drops", "Datagrams that the kernel dropped."));
    }

    private static List<MetricFamilySamples> ports(Series<Answer> all) {
        Series<JsonObject> ports = parts(all, "ports", "port");
        return List.of(
                ports.gauge(PREFIX + "port_up", "1 if the link is up.", port -> isUp(port) ? 1 : 0),
                ports.counter(
                        PREFIX + "port_link_ups_total",
                        "Times that the link has come up.",
                        member("link_ups")),
                ports.counter(
                        PREFIX + "port_retransmits_total",
                        "Datagrams that the link sent again.",
                        member("retransmits")));
    }

    private static List<MetricFamilySamples> syndromes(Series<Answer> all) {
        Series<JsonObject> syndromes = parts(all, "syndromes", "syndrome");
        return List.of(
                syndromes.counter(
                        PREFIX + "syndromes_total",
                        "Frames dropped, requests refused and events raised.",
                        member("count")),
                syndromes.counter(
                        PREFIX + "failed_work_total",
                        "The endpoint's own requests and receives that failed.",
                        member("failed_work")));
    }

    private static Series<JsonObject> parts(Series<Answer> all, String key, String label) {
        return all.parts(answer -> answer.report().objects(key), label, part -> part.text(label));
    }

    private static MetricFamilySamples total(Series<Answer> all, String key, String help) {
        return all.gauge(PREFIX + key, help, member("totals", key));
    }

    private static MetricFamilySamples count(
            Series<Answer> all, String name, String key, String help) {
        return all.counter(PREFIX + name + "_total", help, member("counters", key));
    }

    private static ToDoubleFunction<Answer> member(String object, String key) {
        return answer -> (double) answer.report().object(object).number(key);
    }

    private static ToDoubleFunction<JsonObject> member(String key) {
        return object -> (double) object.number(key);
    }
}
