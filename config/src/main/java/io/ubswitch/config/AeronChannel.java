package io.ubswitch.config;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * An Aeron channel. Its parameters, other than the endpoint, are for the media driver to judge.
 *
 * @param endpoint absent for IPC
 */
public record AeronChannel(String uri, Optional<HostPort> endpoint) {
    public static final AeronChannel IPC = new AeronChannel("aeron:ipc", Optional.empty());

    /** Aeron takes 4,095, and a port adds parameters of its own. */
    private static final int MAX_LENGTH = 2048;

    private static final Pattern FORM = Pattern.compile("aeron:(ipc|udp)(?:\\?([!-~]+))?");
    private static final Pattern PARAMETER = Pattern.compile("([\\w-]+)=(.+)");

    /** Reads a channel URI, or an address, which stands for the UDP channel with that endpoint. */
    static AeronChannel parse(String text) {
        if (!text.startsWith("aeron") || text.matches("[\\w.-]+:\\d+")) {
            HostPort address = HostPort.parse(text);
            return new AeronChannel("aeron:udp?endpoint=" + address, Optional.of(address));
        }
        Matcher match = FORM.matcher(text);
        if (text.length() > MAX_LENGTH || !match.matches()) {
            throw new InvalidValueException(
                    text,
                    "is not a channel; write aeron:ipc or aeron:udp?endpoint=HOST:PORT, with no"
                            + " space and at most %d characters".formatted(MAX_LENGTH));
        }
        String endpoint = match.group(2) == null ? null : parameters(text).get("endpoint");
        if (match.group(1).equals("ipc")) {
            if (endpoint != null) {
                throw new InvalidValueException(text, "is IPC, which has no endpoint; use udp");
            }
            return new AeronChannel(text, Optional.empty());
        }
        if (endpoint == null || !endpoint.contains(":")) {
            throw new InvalidValueException(text, "needs a host and a port: endpoint=HOST:PORT");
        }
        return new AeronChannel(text, Optional.of(HostPort.parse(endpoint)));
    }

    boolean isIpc() {
        return endpoint.isEmpty();
    }

    private static Map<String, String> parameters(String uri) {
        Map<String, String> parameters = new HashMap<>();
        for (String pair : uri.substring(uri.indexOf('?') + 1).split("\\|", -1)) {
            Matcher match = PARAMETER.matcher(pair);
            if (!match.matches() || parameters.put(match.group(1), match.group(2)) != null) {
                throw new InvalidValueException(
                        uri,
                        "has the wrong parameter %s; write each once, as NAME=VALUE, with | between"
                                .formatted(Values.quote(pair)));
            }
        }
        return parameters;
    }
}
