package io.ubswitch.cli;

import static io.ubswitch.deploy.fuzz.Invariants.check;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.ubswitch.daemon.control.SocketFile;
import io.ubswitch.deploy.fuzz.Frames;
import io.ubswitch.deploy.fuzz.FuzzTarget;
import io.ubswitch.deploy.fuzz.Inputs;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.Writer;
import java.net.StandardProtocolFamily;
import java.nio.channels.Channels;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.IntStream;
import picocli.CommandLine;

/**
 * The daemon's replies, as commands read them. The tag chooses the command and whether it prints
 * JSON, and each further line answers one request. A command that fails says why, and shows no
 * stack trace.
 */
public final class RepliesFuzz implements FuzzTarget {
    /** A command, and under it the results that it gets. */
    private static final List<List<String>> DIALOGUES =
            List.of(
                            """
                            stats
                            {"ports":[{"name":"a","type":"udp","state":"up","rx_frames":1,"rx_bytes":2,"tx_frames":3,"tx_bytes":4,"local_frames":0,"unheard_frames":0,"originated_frames":0,"dropped_frames":{"no_route":1},"socket_drops":1,"refused_datagrams":{"stranger":1},"retransmits":0,"link_ups":1,"marked_frames":0,"queued_bytes":0,"injected_faults":{"loss":1},"lanes":[{"vl":0,"rx_frames":1,"rx_bytes":2,"tx_frames":3,"tx_bytes":4,"marked_frames":0,"dropped_frames":{},"stalled_ns":0,"queued_bytes":0,"credit_cells":9}]}],"forwarding_allocated_bytes":0,"pipelines":[{"uptime_ns":1,"busy_ns":1,"busy_cycles":1,"longest_cycle_ns":1,"transit_frames":[0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,1],"transit_us":1}]}

                            port show a
                            {"ports":[{"name":"a","type":"udp","state":"up","admin":"enabled","drain":"none","listen":"1","peer":"2","link":{"neighbour":"switch","neighbour_guid":"ab","neighbour_port":1,"datagram_bytes":1400,"quiet":true}}]}
                            {"ports":[{"name":"a","npi":["7/low"],"faults":{"loss":"1%"}}]}

                            route list
                            {"routes":[{"to":"0x000200/16","via":["a"],"cost":1,"weight":2,"origin":"managed"}]}

                            route add 1 --via a
                            {"commit":2,"changes":2,"diff":["+ route"],"notes":["a note"],"confirm_within_s":9}

                            config show
                            {"name":"sw","cpus":[0,1],"ports":[{"name":"a","trusted":false}],"routes":[{"to":"1","via":["a"]}]}

                            config history
                            {"commits":[{"commit":1,"time":"2026-01-02T03:04:05Z","user":"u","action":"commit","changes":1,"diff":["+ route"],"comment":"c","confirmed_by":"v"}]}

                            drops --verbose
                            {"drops":[{"time":"2026-01-02T03:04:05Z","port":"a","in":"b","reason":"no_route","syndrome":"NO_ROUTE","total":1,"summary":"s","length":99,"frame":"FRAME"}]}

                            trace --live 1
                            {}
                            {"traces":[{"time":"2026-01-02T03:04:05Z","summary":"s","steps":[{"stage":"a","decision":"b"}],"outcome":"waiting","note":"n"}],"done":true,"frames":1,"lost":0}

                            capture -w FILE
                            {"pcapng":"AAAA"}
                            {"pcapng":"AAAA","done":true,"frames":1,"lost":1}

                            ping 2 -c 1
                            {"from":"1","to":"2","size":56,"id":7,"position":0}
                            {"position":1,"replies":[{"id":7,"time_ns":9}]}

                            traceroute 2
                            {"from":"1","to":"2","id":7,"position":0}
                            {"position":2,"replies":[{"id":7,"hop":2,"cna":"2","time_ns":9,"end":"arrived"},{"id":7,"hop":1,"name":"sw","out":"a","vl":0,"time_ns":9}]}
                            """
                                    .replace(
                                            "FRAME",
                                            HexFormat.of().formatHex(Frames.samples().get(3)))
                                    .split("\n\n"))
                    .stream()
                    .map(dialogue -> dialogue.lines().toList())
                    .toList();

    private final Path runDir;
    private final ServerSocketChannel server =
            ServerSocketChannel.open(StandardProtocolFamily.UNIX);
    private volatile List<String> replies = List.of();
    private Exception escaped;

    public RepliesFuzz(Path scratch) throws IOException {
        runDir = scratch;
        SocketFile.withAddress(runDir, server::bind);
        Thread.ofPlatform().daemon().start(this::serve);
    }

    @Override
    public List<byte[]> seeds() {
        return IntStream.range(0, DIALOGUES.size()).mapToObj(RepliesFuzz::seed).toList();
    }

    private static byte[] seed(int dialogue) {
        var lines = new StringBuilder();
        DIALOGUES.get(dialogue).stream()
                .skip(1)
                .forEach(result -> lines.append("{\"result\":" + result + "}\n"));
        return Inputs.tagged(2 * dialogue, lines.toString().getBytes(UTF_8));
    }

    @Override
    public boolean accepts(byte[] input) throws Exception {
        replies = new String(Inputs.rest(input), ISO_8859_1).lines().toList();
        List<String> words = words(Inputs.tag(input));
        var errors = new StringWriter();
        escaped = null;
        int status =
                Main.commandLine(words)
                        .setOut(new PrintWriter(Writer.nullWriter()))
                        .setErr(new PrintWriter(errors))
                        .setExecutionExceptionHandler(this::report)
                        .execute(words.toArray(String[]::new));
        if (escaped != null) {
            throw escaped;
        }
        check(status == 0 || !errors.toString().isEmpty(), "a failure gives its reason");
        return status == 0;
    }

    private List<String> words(int tag) {
        List<String> words = new ArrayList<>();
        for (String word : DIALOGUES.get(tag / 2 % DIALOGUES.size()).getFirst().split(" ")) {
            words.add(word.equals("FILE") ? runDir.resolve("capture").toString() : word);
        }
        words.addAll(List.of("--run-dir", runDir.toString()));
        if (tag % 2 == 1) {
            words.add("--json");
        }
        return words;
    }

    private int report(Exception error, CommandLine command, CommandLine.ParseResult parsed) {
        try {
            return Failures.report(error, command, parsed);
        } catch (Exception bug) {
            escaped = bug;
            return 1;
        }
    }

    /** Hangs up after the last reply, so that no command waits. */
    private void serve() {
        while (server.isOpen()) {
            try (SocketChannel client = server.accept()) {
                var requests = new BufferedReader(Channels.newReader(client, ISO_8859_1));
                for (String reply : replies) {
                    requests.readLine();
                    Channels.newOutputStream(client).write((reply + "\n").getBytes(ISO_8859_1));
                }
            } catch (IOException _) {
                // The command has ended, or the target has.
            }
        }
    }

    @Override
    public int quickCases() {
        return DIALOGUES.size();
    }

    @Override
    public void close() throws IOException {
        server.close();
    }
}
