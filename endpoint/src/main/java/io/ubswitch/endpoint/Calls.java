package io.ubswitch.endpoint;

import static java.util.Objects.requireNonNull;

import io.ubswitch.endpoint.jetty.Completions;
import io.ubswitch.endpoint.jetty.Work;
import io.ubswitch.endpoint.memory.Region;
import io.ubswitch.endpoint.transaction.Peer;
import java.lang.foreign.MemorySegment;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Consumer;

/** Posts an {@link AsyncJetty}'s work, and hands each completion to its call. */
final class Calls implements Consumer<IllegalStateException> {
    private final Driver driver;
    private final Jetty jetty;
    private final Completions completions;
    private final Set<Call> open = new HashSet<>();

    Calls(Jetty jetty, Completions completions) {
        this.jetty = jetty;
        this.completions = completions;
        driver = jetty.driver;
        try (var _ = driver.hold()) {
            completions.watch(_ -> onCompletion());
            driver.failureListeners().add(this);
        }
    }

    /**
     * Posts a request on memory that is not registered.
     *
     * @param aim gives the request its target, and cannot throw
     */
    Call post(int opcode, MemorySegment memory, Consumer<Work> aim) {
        try (var _ = driver.hold()) {
            Work work = jetty.requests.begin(opcode, 0, memory.byteSize(), 0);
            work.region = Region.local(memory);
            aim.accept(work);
            return post(work, work.region);
        }
    }

    Call post(WorkRequest request) {
        try (var _ = driver.hold()) {
            Work work = request.toWork(driver, jetty.requests);
            work.wantsCompletion = true;
            return post(work, Region.local(MemorySegment.NULL));
        }
    }

    Call receive(MemorySegment memory) {
        try (var _ = driver.hold()) {
            jetty.inbox.requireOwnQueue();
            Region region = Region.local(memory);
            Work work = jetty.queues.receives().newReceive(0, region, 0, memory.byteSize());
            Call call = track(work, region);
            jetty.queues.receives().post(work);
            return call;
        }
    }

    void close() {
        jetty.close();
        try (var _ = driver.hold()) {
            driver.failureListeners().remove(this);
        }
    }

    /** The context has stopped on a fault, so no completion will come. */
    @Override
    public void accept(IllegalStateException cause) {
        open.forEach(call -> call.fail(cause));
        open.clear();
    }

    private Call post(Work work, Region region) {
        Peer peer = jetty.requests.admit(work);
        Call call = track(work, region);
        jetty.requests.post(work, peer);
        return call;
    }

    private Call track(Work work, Region region) {
        var call = new Call(driver, work, region, open::remove);
        open.add(call);
        return call;
    }

    private void onCompletion() {
        Work work = requireNonNull(completions.poll());
        ((Call) requireNonNull(work.attachment)).complete(work);
        work.recycle();
    }
}
