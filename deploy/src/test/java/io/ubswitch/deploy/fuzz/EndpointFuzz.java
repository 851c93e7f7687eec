package io.ubswitch.deploy.fuzz;

import static io.ubswitch.deploy.fuzz.Inputs.joined;
import static io.ubswitch.deploy.fuzz.Inputs.pieces;
import static io.ubswitch.deploy.fuzz.Inputs.rest;
import static io.ubswitch.deploy.fuzz.Inputs.tagged;
import static io.ubswitch.deploy.fuzz.Invariants.check;
import static io.ubswitch.deploy.fuzz.Invariants.checkEqual;

import io.ubswitch.endpoint.congestion.CongestionControl;
import io.ubswitch.endpoint.congestion.Signal;
import io.ubswitch.endpoint.engine.Directory;
import io.ubswitch.endpoint.engine.Engine;
import io.ubswitch.endpoint.engine.EngineSettings;
import io.ubswitch.endpoint.engine.Nameplate;
import io.ubswitch.endpoint.jetty.Completions;
import io.ubswitch.endpoint.jetty.Remote;
import io.ubswitch.endpoint.jetty.Service;
import io.ubswitch.endpoint.jetty.Work;
import io.ubswitch.endpoint.jetty.WorkQueues;
import io.ubswitch.endpoint.memory.Pages;
import io.ubswitch.endpoint.memory.Region;
import io.ubswitch.endpoint.service.HeaderFormat;
import io.ubswitch.endpoint.service.Retransmission;
import io.ubswitch.endpoint.service.Routing;
import io.ubswitch.endpoint.service.ServiceMode;
import io.ubswitch.endpoint.service.TransportMode;
import io.ubswitch.endpoint.transport.Profile;
import io.ubswitch.endpoint.transport.TransportSettings;
import io.ubswitch.link.RawLink;
import io.ubswitch.status.Syndrome;
import io.ubswitch.wire.FrameParser;
import io.ubswitch.wire.ParseResult;
import io.ubswitch.wire.transaction.TaOpcode;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * Frames that reach an endpoint while it has requests under way. The input's tag chooses the
 * service; each piece's tag is the time that passes after it. Nothing may be thrown. The endpoint
 * sends only sound frames, never spins, completes all work exactly once, leaks no pooled object,
 * and leaves memory alone that it may not write.
 */
final class EndpointFuzz implements FuzzTarget {
    private static final int NEAR = 0x101;
    private static final int FAR = 0x202;
    private static final int TOKEN = 0xDEADBEEF;
    private static final int MTU = 1024;
    private static final int BYTES = 4 * MTU;
    private static final int USUAL_PAUSE = 12;
    private static final long MS = 1_000_000;
    private static final List<Service> SERVICES =
            List.of(
                    service(ServiceMode.ROI, TransportMode.RTP, HeaderFormat.CNA24, Signal.NONE),
                    service(ServiceMode.ROT, TransportMode.RTP, HeaderFormat.IPV4, Signal.CAQM),
                    service(ServiceMode.ROL, TransportMode.RTP, HeaderFormat.IPV6, Signal.LDCP),
                    service(ServiceMode.UNO, TransportMode.UTP, HeaderFormat.CNA24, Signal.NONE),
                    service(ServiceMode.ROI, TransportMode.CTP, HeaderFormat.CNA16, Signal.NONE),
                    service(
                            ServiceMode.ROI,
                            TransportMode.BYPASS,
                            HeaderFormat.CNA16,
                            Signal.NONE));

    private static Service service(
            ServiceMode mode, TransportMode transport, HeaderFormat format, Signal signal) {
        Retransmission repair =
                mode == ServiceMode.ROL ? Retransmission.GO_BACK_N : Retransmission.SELECTIVE;
        return new Service(
                mode,
                new Profile(
                        transport,
                        format,
                        0,
                        format.isIp() ? 1 : 0,
                        Routing.PER_FLOW_SHORTEST,
                        Service.answersOf(mode),
                        repair,
                        signal,
                        1));
    }

    @Override
    public List<byte[]> seeds() {
        List<byte[]> management = new ArrayList<>(SwitchFuzz.probes(NEAR));
        management.addAll(ManagementFuzz.requests(Nameplate.of(NEAR).guid(), NEAR));
        return IntStream.range(0, SERVICES.size())
                .mapToObj(service -> conversation(service, service == 3 ? management : List.of()))
                .toList();
    }

    /** What a real peer sends. The endpoint's random numbers are seeded, so it fits on a replay. */
    private static byte[] conversation(int service, List<byte[]> afterwards) {
        try (Arena memory = Arena.ofConfined()) {
            var near = new End(NEAR, FAR, SERVICES.get(service), memory);
            var far = new End(FAR, NEAR, SERVICES.get(service), memory);
            List<byte[]> heard = new ArrayList<>();
            for (int round = 0; round < 20; round++) {
                near.takeSent().forEach(frame -> far.hear(tagged(USUAL_PAUSE, frame)));
                for (byte[] frame : far.takeSent()) {
                    heard.add(tagged(USUAL_PAUSE, frame));
                    near.hear(heard.getLast());
                }
            }
            afterwards.forEach(frame -> heard.add(tagged(USUAL_PAUSE, frame)));
            return tagged(service, joined(heard));
        }
    }

    @Override
    public boolean accepts(byte[] input) {
        try (Arena memory = Arena.ofConfined()) {
            var near =
                    new End(NEAR, FAR, SERVICES.get(Inputs.tag(input) % SERVICES.size()), memory);
            pieces(rest(input)).forEach(near::hear);
            boolean isAllDone = near.succeeded == near.posted;
            near.takeSent();
            near.engine.close();
            near.run(MS);
            near.checkAtRest();
            return isAllDone;
        }
    }

    @Override
    public int quickCases() {
        return 24;
    }

    private static final class End {
        final Engine engine;
        int posted;
        int succeeded;

        private final Sent sent = new Sent();
        private final Completions completions = new Completions();
        private final List<Long> completed = new ArrayList<>();
        private final byte[] readOnly = new byte[256];
        private long nowNs;

        End(int cna, int peer, Service service, Arena memory) {
            Signal signal = service.profile().signal();
            var transport =
                    new TransportSettings(
                                    MTU,
                                    16,
                                    0,
                                    new TransportSettings.Timeouts(MS, MS, 16 * MS, 100 * MS))
                            .with(
                                    signal == Signal.CAQM
                                            ? CongestionControl::caqm
                                            : signal == Signal.LDCP
                                                    ? CongestionControl::ldcp
                                                    : CongestionControl::none,
                                    List.of(),
                                    Map.of());
            engine =
                    new Engine(
                            new EngineSettings(cna, transport, 1000 * MS),
                            List.of(listener -> new RawLink(sent, listener, memory)),
                            new Random(1));
            Region region =
                    engine.entity()
                            .regions()
                            .register(
                                    memory.allocate(BYTES, Pages.BYTES),
                                    Region.READ | Region.WRITE | Region.ATOMIC,
                                    TOKEN);
            engine.entity().regions().register(MemorySegment.ofArray(readOnly), Region.READ, TOKEN);
            WorkQueues jetty =
                    engine.createJetty(
                            new WorkQueues.Settings(
                                    16, 16, TOKEN, completions, completions, service, 1, false));
            var name = Directory.Name.ofJetty("inbox");
            engine.directory().publish(name, new Directory.Entry(jetty.id(), 0, 0));
            engine.directory().ask(peer, name);

            // Both ends are made alike, so the peer's numbers are these.
            long incarnation = engine.incarnation();
            var segment =
                    new Remote(peer, incarnation, region.tokenId(), region.address(), BYTES, TOKEN);
            var inbox = new Remote(peer, incarnation, jetty.id(), 0, 0, TOKEN);
            int length = service.profile().transport() == TransportMode.RTP ? MTU + 8 : 64;
            if (!service.isCompact()) {
                jetty.postReceive(posted++, region, 0, length);
                engine.post(
                        jetty.newRequest(TaOpcode.SEND, posted++, region, 0, length).to(inbox, 0));
            }
            if (service.mode() != ServiceMode.UNO) {
                engine.post(
                        jetty.newRequest(TaOpcode.WRITE, posted++, region, 0, 64)
                                .to(segment, 2 * MTU));
                engine.post(
                        jetty.newRequest(TaOpcode.READ, posted++, region, 0, length)
                                .to(segment, 0));
                engine.post(
                        jetty.newRequest(
                                        TaOpcode.ATOMIC_FETCH_ADD,
                                        posted++,
                                        region,
                                        0,
                                        service.isCompact() ? 64 : 8)
                                .to(segment, 3 * MTU));
            }
            run(0);
        }

        void hear(byte[] piece) {
            Sent.deliver(Frames.mended(rest(piece)), engine.link(0));
            run(1L << (Inputs.tag(piece) % 32));
        }

        void run(long elapsedNs) {
            nowNs += elapsedNs;
            int cycles = 0;
            do {
                check(++cycles < 1000, "the engine comes to rest");
                engine.poll(nowNs);
            } while (engine.nextDeadlineNs() <= nowNs);
            for (Work work = completions.poll(); work != null; work = completions.poll()) {
                completed.add(work.id);
                succeeded += work.syndrome == Syndrome.NONE ? 1 : 0;
                work.recycle();
            }
        }

        List<byte[]> takeSent() {
            List<byte[]> frames = sent.take();
            for (byte[] frame : frames) {
                checkEqual(
                        ParseResult.OK,
                        new FrameParser().parse(MemorySegment.ofArray(frame), 0, frame.length),
                        "a frame that is sent parses");
                check(Arrays.equals(frame, Frames.mended(frame)), "a frame that is sent is sealed");
            }
            return frames;
        }

        void checkAtRest() {
            checkEqual(
                    LongStream.range(0, posted).boxed().toList(),
                    completed.stream().sorted().toList(),
                    "all work completes once");
            check(engine.entity().objectsInUse() == 0, "every pooled object is back");
            check(
                    Arrays.equals(readOnly, new byte[readOnly.length]),
                    "read-only memory is unchanged");
        }
    }
}
