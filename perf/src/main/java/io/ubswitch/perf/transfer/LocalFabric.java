package io.ubswitch.perf.transfer;

import io.ubswitch.config.PortType;
import io.ubswitch.config.Values;
import io.ubswitch.endpoint.Context;
import io.ubswitch.endpoint.ContextBuilder;
import io.ubswitch.lab.AeronHosts;
import io.ubswitch.lab.Child;
import io.ubswitch.lab.FreePorts;
import io.ubswitch.lab.Host;
import io.ubswitch.lab.Lab;
import io.ubswitch.lab.LabSwitch;
import io.ubswitch.lab.Program;
import io.ubswitch.lab.TwoHosts;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * What {@code --local} starts: a switch, a second ubperf as the server, and the client's context.
 */
record LocalFabric(Context context, int serverCna, Child server, @Nullable LabSwitch daemon) {
    private static final Program UBPERF = new Program("ubperf", "io.ubswitch.perf.Main");

    /** The server's arguments are its test and any flags, without its addresses. */
    static LocalFabric start(
            Lab lab,
            FreePorts ports,
            boolean isDirect,
            List<String> serverArguments,
            UnaryOperator<ContextBuilder> tuning)
            throws IOException {
        TwoHosts hosts = isDirect ? TwoHosts.direct(ports) : TwoHosts.switched(ports);
        Host host = hosts.b();
        List<String> arguments = new ArrayList<>(serverArguments);
        arguments.addAll(List.of("--cna", Values.formatCna(host.cna())));
        arguments.addAll(List.of("--listen", host.listen().toString()));
        arguments.addAll(List.of("--via", host.peer().toString()));
        Child server = lab.start("the other endpoint", UBPERF, arguments);
        LabSwitch daemon =
                isDirect ? null : lab.startSwitch("ubperf", hosts.switchSettings(PortType.UDP));
        server.awaitText(TransferCommand.WAITING);
        return new LocalFabric(
                Session.openContext(tuning.apply(hosts.a().context())), host.cna(), server, daemon);
    }

    /** The same over Aeron's IPC. The switch comes first, so that it runs the driver. */
    static LocalFabric startOnAeron(
            Lab lab,
            boolean isDirect,
            List<String> serverArguments,
            UnaryOperator<ContextBuilder> tuning)
            throws IOException {
        var hosts = new AeronHosts(lab.directory().resolve("aeron"), isDirect);
        LabSwitch daemon = isDirect ? null : lab.startSwitch("ubperf", hosts.switchSettings());
        List<String> arguments = new ArrayList<>(serverArguments);
        arguments.addAll(List.of("--port-type", PortType.AERON.label()));
        arguments.addAll(List.of("--cna", Values.formatCna(AeronHosts.CNA_B)));
        arguments.addAll(List.of(AeronOptions.STREAM, Integer.toString(hosts.streamOfB())));
        arguments.addAll(List.of(AeronOptions.DIRECTORY, hosts.directory().toString()));
        Child server = lab.start("the other endpoint", UBPERF, arguments);
        server.awaitText(TransferCommand.WAITING);
        return new LocalFabric(
                Session.openContext(tuning.apply(hosts.contextOfA())),
                AeronHosts.CNA_B,
                server,
                daemon);
    }
}
