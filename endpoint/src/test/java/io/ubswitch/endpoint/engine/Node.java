package io.ubswitch.endpoint.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.ubswitch.endpoint.jetty.Completions;
import io.ubswitch.endpoint.jetty.Remote;
import io.ubswitch.endpoint.jetty.Service;
import io.ubswitch.endpoint.jetty.Work;
import io.ubswitch.endpoint.jetty.WorkQueues;
import io.ubswitch.endpoint.memory.Region;
import io.ubswitch.endpoint.service.ServiceMode;
import io.ubswitch.status.Syndrome;
import io.ubswitch.wire.transaction.TaOpcode;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;

/** An engine with a segment, a Jetty and a completion queue, as a test's user would have them. */
final class Node {
    static final int TOKEN = 0xDEADBEEF;
    static final int DEPTH = 4096;

    /** A copy of a completion. */
    record Done(long id, int opcode, Syndrome syndrome, long length, int peerCna) {}

    final int cna;
    final Engine engine;
    final byte[] bytes;
    final Region region;
    final WorkQueues jetty;
    final List<Done> done = new ArrayList<>();
    private final Completions completions = new Completions();

    private final Service service;

    Node(int cna, Engine engine, int size) {
        this(cna, engine, size, new Service(ServiceMode.ROI, engine.settings().usualProfile()));
    }

    Node(int cna, Engine engine, int size, Service service) {
        this.service = service;
        this.cna = cna;
        this.engine = engine;
        bytes = new byte[size];
        region = register(MemorySegment.ofArray(bytes), Region.READ | Region.WRITE | Region.ATOMIC);
        jetty = engine.createJetty(jettySettings());
        publish("data", region);
        engine.directory()
                .publish(Directory.Name.ofJetty("inbox"), new Directory.Entry(jetty.id(), 0, 0));
    }

    WorkQueues.Settings jettySettings() {
        return jettySettings(service);
    }

    WorkQueues.Settings jettySettings(Service chosen) {
        return new WorkQueues.Settings(
                DEPTH,
                DEPTH,
                TOKEN,
                completions,
                completions,
                chosen,
                engine.settings().network().firstNpiId(),
                false);
    }

    Region register(MemorySegment memory, int rights) {
        return engine.entity().regions().register(memory, rights, TOKEN);
    }

    void publish(String name, Region published) {
        engine.directory()
                .publish(
                        Directory.Name.ofSegment(name),
                        new Directory.Entry(
                                published.tokenId(), published.address(), published.length()));
    }

    void write(long id, long offset, Remote to, long toOffset, long length) {
        engine.post(jetty.newRequest(TaOpcode.WRITE, id, region, offset, length).to(to, toOffset));
    }

    void read(long id, long offset, Remote from, long fromOffset, long length) {
        engine.post(
                jetty.newRequest(TaOpcode.READ, id, region, offset, length).to(from, fromOffset));
    }

    void send(long id, long offset, long length, Remote to) {
        engine.post(jetty.newRequest(TaOpcode.SEND, id, region, offset, length).to(to, 0));
    }

    void receive(long id, long offset, long length) {
        jetty.postReceive(id, region, offset, length);
    }

    void poll(long nowNs) {
        engine.poll(nowNs);
        for (Work work = completions.poll(); work != null; work = completions.poll()) {
            done.add(new Done(work.id, work.opcode, work.syndrome, work.length, work.peerCna));
            work.recycle();
        }
    }

    List<Syndrome> results() {
        return done.stream().map(Done::syndrome).toList();
    }

    List<Long> ids() {
        return done.stream().map(Done::id).toList();
    }

    List<Syndrome> refusals() {
        List<Syndrome> causes = new ArrayList<>();
        for (var refusal = engine.events().poll();
                refusal != null;
                refusal = engine.events().poll()) {
            causes.add(refusal.syndrome());
        }
        return causes;
    }

    void assertAtRest() {
        assertThat(engine.isIdle()).as("idle").isTrue();
        assertThat(engine.entity().objectsInUse()).as("pooled objects in use").isZero();
        assertThat(jetty.freeSendSlots()).isEqualTo(DEPTH);
    }
}
