package io.ubswitch.lab;

import io.ubswitch.config.ConfigWriter;
import io.ubswitch.config.Values;
import io.ubswitch.endpoint.Context;
import io.ubswitch.endpoint.ContextBuilder;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/**
 * Two hosts on Aeron's IPC, joined by one switch or by one link.
 *
 * @param directory that of the embedded driver which they share
 */
public record AeronHosts(Path directory, boolean isDirect) {
    public static final int CNA_B = TwoHosts.CNA_B;

    private static final int STREAM_A = 1;

    /** The settings of the first host's endpoint. */
    public ContextBuilder contextOfA() {
        return Context.builder().cna(TwoHosts.CNA_A).aeron(STREAM_A).aeronDriver(directory, false);
    }

    public int streamOfB() {
        return isDirect ? STREAM_A : STREAM_A + 1;
    }

    /** The ports and routes of the switch between them, for {@link Lab#startSwitch}. */
    public String switchSettings() {
        return ConfigWriter.toYaml(
                Map.of(
                        "ports", List.of(port("a", STREAM_A), port("b", streamOfB())),
                        "routes", List.of(route(TwoHosts.CNA_A, "a"), route(CNA_B, "b"))));
    }

    private Map<String, Object> port(String name, int stream) {
        return Map.of(
                "name", name, "type", "aeron", "stream", stream, "aeron-dir", directory.toString());
    }

    private static Map<String, Object> route(int cna, String port) {
        return Map.of("to", Values.formatCna(cna), "via", port);
    }
}
