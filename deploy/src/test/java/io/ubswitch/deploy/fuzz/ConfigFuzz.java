package io.ubswitch.deploy.fuzz;

import static io.ubswitch.deploy.fuzz.Inputs.texts;
import static io.ubswitch.deploy.fuzz.Invariants.check;
import static io.ubswitch.deploy.fuzz.Invariants.checkEqual;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.ubswitch.config.ConfigException;
import io.ubswitch.config.ConfigReader;
import io.ubswitch.config.ConfigTree;
import io.ubswitch.config.ConfigWriter;
import io.ubswitch.config.SwitchConfig;
import io.ubswitch.config.YamlFile;
import io.ubswitch.daemon.json.Json;
import io.ubswitch.daemon.json.JsonObject;
import java.io.ByteArrayInputStream;
import java.util.List;

/**
 * The config file. Only a {@link ConfigException} may be thrown. A config that is accepted reads
 * the same from the YAML that {@code config show} prints, and from the JSON that is sent and
 * stored.
 */
public final class ConfigFuzz implements FuzzTarget {
    private static final String SMALL =
            """
            name: sw1
            cna: 0x000100
            ports:
              - {name: raw, type: raw, listen: 9000, peer: 9001, npi: [1, 7/low]}
              - {name: untrusted, listen: 9002, peer: 9003, trusted: false}
              - {name: tun, type: tun, device: ub0}
            routes:
              - {to: 0x000200/16, via: [raw, untrusted]}
              - {to: default, via: tun}
            """;

    private static final String LARGE =
            """
            name: leaf1
            run-dir: /run/leaf1
            state-dir: state
            metrics: 127.0.0.1:9479
            cpus: [1]
            spin: false
            queue-timeout: 500ms
            adaptive: true
            log-level: info
            ports:
              - name: host1
                admin: up
                listen: 192.0.2.1:9000
                peer: 192.0.2.11:9000
                npi: [1, 7/low]
                npi-in: 7/low
                npi-out: 7
                sl-to-vl: {6: 3}
                dscp-to-vl: {46: 3}
                rate: 1.5gbit
                faults: {layer: frame, loss: 0.1%, reorder: 1%, delay: 2ms, seed: 7}
              - &uplink
                name: spine1
                listen: "[2001:db8::1]:9001"
                peer: "[2001:db8::a]:9001"
                mtu: 9000
                lanes: 4
                credits: shared
                link-timeout: 1s
                failover: 30ms
                key-file: spine.key
                vl-map: {2: 1}
                queue-limit: 4MiB
                priority: [3]
                weights: {0: 1, 1: 4}
                mark-from: 64KiB
                mark-all: 512KiB
                mark-root-only: true
              - {<<: *uplink, name: spine2, listen: "[2001:db8::1]:9002"}
            routes:
              - {to: 10.1.0.0/16, via: host1, cost: 2}
              - {to: "fd00:2::1", via: [spine1, spine2], weight: 4}
            """;

    private static final String MANAGED =
            """
            name: leaf0
            fabric-manager:
              routing: up-down
              sweep: 2s
              admit: listed
              ipv4-network: 10.0.0.0/8
              ipv6-network: fd00::/104
              nodes:
                - {name: h0, cna: 0x000201, upi: 7}
                - guid: fffe0001-01000000-00000000-00000042
            ports:
              - {name: a, type: aeron, stream: 2}
              - {name: b, type: uboe, device: uboe0, mtu: 9000}
              - {name: c, type: tun, device: ub0, addresses: [10.2.0.1/8, "fd00:2::1/16"]}
            """;

    /** A config for other targets to change. Its addresses are never opened. */
    public static SwitchConfig sample() throws ConfigException {
        return ConfigReader.parse(SMALL, "sample");
    }

    @Override
    public List<byte[]> seeds() {
        return texts(SMALL, LARGE, MANAGED);
    }

    @Override
    public boolean accepts(byte[] input) throws ConfigException {
        SwitchConfig config;
        try {
            config =
                    ConfigReader.parse(
                            YamlFile.textOf(new ByteArrayInputStream(input), "input", "config"),
                            "input");
        } catch (ConfigException e) {
            check(!e.faults().isEmpty(), "a refusal gives its reason");
            return false;
        }
        checkRoundTrips(config);
        return true;
    }

    /** Checks that a config can be shown and stored. */
    public static void checkRoundTrips(SwitchConfig config) throws ConfigException {
        byte[] shown = ConfigWriter.toYaml(config).getBytes(UTF_8);
        checkEqual(
                config,
                ConfigReader.parse(new String(shown, UTF_8), "shown"),
                "YAML keeps a config");
        JsonObject sent = Json.parse(Json.toBytes(ConfigWriter.toTree(config)));
        checkEqual(config, ConfigTree.read(sent.members(), "sent"), "JSON keeps a config");
    }

    @Override
    public int quickCases() {
        return 20;
    }
}
