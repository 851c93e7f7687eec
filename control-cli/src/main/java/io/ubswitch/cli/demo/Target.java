package io.ubswitch.cli.demo;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.ubswitch.config.HostPort;
import io.ubswitch.endpoint.Access;
import io.ubswitch.endpoint.Completion;
import io.ubswitch.endpoint.Context;
import io.ubswitch.endpoint.Jetty;
import io.ubswitch.endpoint.Jfc;
import io.ubswitch.endpoint.Opcode;
import io.ubswitch.endpoint.RemoteJetty;
import io.ubswitch.endpoint.Segment;
import io.ubswitch.lab.DataPattern;
import io.ubswitch.lab.Host;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.List;

/** Endpoint b, a process of its own: it lends its memory, and checks what lands there. */
final class Target {
    static final int MEMORY_BYTES = 32 << 20;
    static final int MAX_BLOCKS = 8192;
    static final int TOKEN = 0x5eed;
    static final String DATA = "data";
    static final String ORDERS = "orders";
    static final String READY = "ready";
    static final Duration PATIENCE = Duration.ofSeconds(30);

    private final Context context;
    private final Jfc completions;
    private final Segment data;
    private final Segment order;
    private final Segment answer;
    private final Jetty messages;
    private final Jetty orders;

    private Target(Context context, MemorySegment memory) {
        this.context = context;
        completions = context.createJfc();
        data = context.register(memory, TOKEN, Access.READ, Access.WRITE).publish(DATA);
        order = context.register(Arena.ofAuto().allocate(Order.BYTES, Integer.BYTES));
        answer = context.register(Arena.ofAuto().allocate(JAVA_LONG));
        messages =
                context.jetty(completions)
                        .token(TOKEN)
                        .receiveDepth(MAX_BLOCKS)
                        .create()
                        .publish(DATA);
        orders = context.jetty(completions).token(TOKEN).create().publish(ORDERS);
        orders.postReceive(0, order, 0, Order.BYTES);
    }

    static List<String> arguments(Host host, int initiatorCna) {
        return List.of("" + host.cna(), "" + host.listen(), "" + host.peer(), "" + initiatorCna);
    }

    static void main(String[] args) throws InterruptedException {
        run(args, Arena.ofAuto().allocate(MEMORY_BYTES));
    }

    /** Serves until the process is killed. */
    static void run(String[] args, MemorySegment memory) throws InterruptedException {
        var host =
                new Host(
                        "b",
                        Integer.parseInt(args[0]),
                        HostPort.parse(args[1]),
                        HostPort.parse(args[2]));
        try (Context context = host.context().callerDriven(true).open()) {
            var target = new Target(context, memory);
            System.out.println(READY);
            target.serve(Integer.parseInt(args[3]));
        } catch (IOException failure) {
            System.err.println(failure.getMessage());
            System.exit(1);
        }
    }

    private void serve(int initiatorCna) throws IOException, InterruptedException {
        var completion = new Completion();
        RemoteJetty initiator = null;
        while (true) {
            if (completions.await(completion, PATIENCE) && isOrder(completion.orThrow())) {
                if (initiator == null) {
                    initiator = context.importJetty(initiatorCna, ORDERS, TOKEN, PATIENCE);
                }
                answer.memory().set(JAVA_LONG, 0, carryOut(Order.read(order.memory())));
                orders.postReceive(0, order, 0, Order.BYTES);
                orders.postSend(0, answer, 0, Long.BYTES, initiator);
            }
        }
    }

    private boolean isOrder(Completion completion) {
        return completion.jettyId() == orders.id() && completion.opcode() == Opcode.RECEIVE;
    }

    private long carryOut(Order request) {
        long blockBytes = request.blockBytes();
        if (request.kind() == Order.Kind.CHECK) {
            MemorySegment blocks = data.memory().asSlice(0, blockBytes * request.blocks());
            return new DataPattern(request.pass()).wrongBytes(blocks, 0);
        }
        for (int block = 0; block < request.blocks(); block++) {
            messages.postReceive(block, data, block * blockBytes, blockBytes);
        }
        return 0;
    }
}
