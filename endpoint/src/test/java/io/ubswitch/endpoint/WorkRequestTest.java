package io.ubswitch.endpoint;

import static io.ubswitch.endpoint.Pair.B;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatIndexOutOfBoundsException;

import com.sun.management.ThreadMXBean;
import io.ubswitch.status.Syndrome;
import java.io.ByteArrayOutputStream;
import java.lang.foreign.MemorySegment;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class WorkRequestTest extends TwoSides {
    private final WorkRequest request = new WorkRequest();

    @Test
    void rangesCutAtRandomCountAsOneBufferInEveryDirection() throws Exception {
        RemoteSegment data = a.dataOf(B);
        RemoteJetty inbox = a.inboxOf(B);
        for (int seed = 0; seed < 20; seed++) {
            var random = new Random(seed);
            int length = random.nextInt(BYTES / 2);
            a.fill(seed);
            byte[] sent = bytesOf(scatter(request.write(0, data, 3), a.segment(), length, random));
            a.jetty().post(request);
            assertThat(a.next().orThrow().length()).isEqualTo(length);
            assertThat(b.memory().asSlice(3, length).toArray(JAVA_BYTE)).isEqualTo(sent);

            a.memory().fill((byte) 0);
            List<MemorySegment> read =
                    scatter(request.read(0, data, 3), a.segment(), length, random);
            a.jetty().post(request);
            a.next().orThrow();
            assertThat(bytesOf(read)).isEqualTo(sent);

            List<MemorySegment> received = scatter(request.receive(0), b.segment(), length, random);
            b.jetty().postReceives(List.of(request));
            sent = bytesOf(scatter(request.send(0, inbox), a.segment(), length, random));
            a.jetty().post(request);
            a.next().orThrow();
            b.next().orThrow();
            assertThat(bytesOf(received)).isEqualTo(sent);
        }
    }

    @Test
    void inlineDataIsCopiedAtPostingAndTheUserHeaderArrives() throws Exception {
        byte[] bytes = new byte[WorkRequest.MAX_INLINE_BYTES + 1];
        bytes[WorkRequest.MAX_INLINE_BYTES] = 42;
        a.jetty()
                .post(
                        request.sendWithImmediate(1, a.inboxOf(B), 77)
                                .inline(
                                        MemorySegment.ofArray(bytes),
                                        1,
                                        WorkRequest.MAX_INLINE_BYTES)
                                .userHeader(0xCAFE));
        bytes[WorkRequest.MAX_INLINE_BYTES] = 0;
        b.jetty().postReceive(2, b.segment(), 0, 1000);
        assertThat(b.next().orThrow())
                .extracting(
                        Completion::hasUserHeader, Completion::userHeader, Completion::immediate)
                .containsExactly(true, 0xCAFE, 77L);
        assertThat(b.memory().get(JAVA_BYTE, WorkRequest.MAX_INLINE_BYTES - 1))
                .isEqualTo((byte) 42);

        b.jetty().postReceive(3, b.segment(), 0, 0);
        b.jetty().postReceive(4, b.segment(), 0, 0);
        a.jetty()
                .post(
                        request.writeWithImmediate(0, a.dataOf(B), 0, a.inboxOf(B), 5)
                                .add(a.segment(), 0, 100_000)
                                .userHeader(-1));
        a.jetty().post(request.send(0, a.inboxOf(B)));
        assertThat(b.next().orThrow())
                .extracting(Completion::userHeader, Completion::length)
                .containsExactly(-1, 100_000L);
        assertThat(b.next().orThrow().hasUserHeader()).isFalse();
    }

    @Test
    void aListIsPostedWholeOrNotAtAll() throws Exception {
        RemoteSegment data = a.dataOf(B);
        Jetty jetty = a.context().jetty(a.completions()).sendDepth(3).receiveDepth(1).create();
        var add = new WorkRequest().fetchAdd(1, data, 0, 5).add(a.segment(), 0, 8);
        var swap =
                new WorkRequest()
                        .compareSwap(2, data, 0, 5, 9)
                        .add(a.segment(), 8, 8)
                        .flags(Jetty.STRONG_ORDER);
        var tooFar = new WorkRequest().write(3, data, BYTES).add(a.segment(), 0, 1);
        assertThatIndexOutOfBoundsException().isThrownBy(() -> jetty.post(List.of(add, tooFar)));
        assertThatIllegalStateException().isThrownBy(() -> jetty.post(List.of(add, add, add, add)));
        assertThatIllegalStateException()
                .isThrownBy(() -> jetty.postReceives(List.of(request.receive(0), request)));
        assertThat(jetty.freeSendSlots()).isEqualTo(3);
        assertThat(jetty.freeReceiveSlots()).isEqualTo(1);

        jetty.post(List.of(add, swap));
        assertThat(a.next().orThrow().id()).isEqualTo(1);
        assertThat(a.next().orThrow().id()).isEqualTo(2);
        assertThat(a.memory().asSlice(0, 16).toArray(JAVA_LONG)).containsExactly(0, 5);
        assertThat(b.memory().get(JAVA_LONG, 0)).isEqualTo(9);
    }

    @Test
    void aRangeThatClosesFailsItsRequest() throws Exception {
        Segment doomed = a.context().register(allocate(8));
        a.jetty().post(request.send(1, a.inboxOf(B)).add(a.segment(), 0, 8).add(doomed, 0, 8));
        doomed.close();
        b.jetty().postReceive(2, b.segment(), 0, 8);
        assertThat(a.next().syndrome()).isEqualTo(Syndrome.SEGMENT_CLOSED);
    }

    @Test
    void misuseIsNamed() throws Exception {
        RemoteSegment data = a.dataOf(B);
        MemorySegment bytes = MemorySegment.ofArray(new byte[1000]);
        refuses("names no operation", () -> a.jetty().post(request));
        refuses("postReceives", () -> a.jetty().post(request.receive(0)));
        refuses("only receives", () -> a.jetty().postReceives(List.of(request.read(0, data, 0))));
        refuses("0 to 512", () -> request.write(0, data, 0).inline(bytes, 0, 513));
        refuses("only a Write or a Send", () -> request.read(0, data, 0).inline(bytes, 0, 8));
        refuses("user header", () -> request.write(0, data, 0).userHeader(1));
        refuses("aligned", () -> request.fetchAdd(0, data, 4, 1));
        refuses("8 bytes", () -> a.jetty().post(request.fetchAdd(0, data, 0, 1)));
        refuses(
                "SOLICITED",
                () -> a.jetty().post(request.write(0, data, 0).flags(Jetty.SOLICITED)));
        refuses(
                "another context",
                () -> a.jetty().post(request.write(0, data, 0).add(b.segment(), 0, 1)));
        request.write(0, data, 0);
        for (int range = 0; range < WorkRequest.MAX_RANGES; range++) {
            request.add(a.segment(), 0, 1);
        }
        refuses("32 ranges", () -> request.add(a.segment(), 0, 1));
        assertThat(a.jetty().freeSendSlots()).isEqualTo(256);
    }

    @Test
    void postingListsAndWaitingForEventsAllocateNothingOnceWarm() throws Exception {
        RemoteSegment data = a.dataOf(B);
        Jfce events = a.context().createJfce();
        a.completions().signalTo(events);
        List<WorkRequest> list = List.of(request, new WorkRequest());
        MemorySegment bytes = MemorySegment.ofArray(new byte[64]);
        var bean = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        var completion = new Completion();
        int rounds = 500;
        long allocated = Long.MAX_VALUE;
        for (int attempt = 0; attempt < 200 && allocated >= rounds; attempt++) {
            long before = bean.getCurrentThreadAllocatedBytes();
            for (int round = 0; round < rounds; round++) {
                list.get(0).write(0, data, 0).inline(bytes, 0, 64).flags(Jetty.NO_COMPLETION);
                list.get(1).read(1, data, 0).add(a.segment(), 0, 8).add(a.segment(), 64, 8);
                a.jetty().post(list);
                Jfc ready = events.await(Pair.PATIENCE);
                ready.poll(completion);
                completion.orThrow();
                ready.rearm(false);
            }
            allocated = bean.getCurrentThreadAllocatedBytes() - before;
        }
        assertThat(allocated).isLessThan(rounds);
    }

    private static void refuses(String words, Runnable misuse) {
        assertThatIllegalArgumentException().isThrownBy(misuse::run).withMessageContaining(words);
    }

    /** Adds ranges, some of them empty, from the segment's end backwards and with gaps. */
    private static List<MemorySegment> scatter(
            WorkRequest to, Segment segment, int length, Random random) {
        List<MemorySegment> ranges = new ArrayList<>();
        long offset = segment.length();
        for (int left = length, count = 1 + random.nextInt(WorkRequest.MAX_RANGES);
                count > 0;
                count--) {
            int bytes =
                    count == 1 ? left : random.nextInt(4) == 0 ? 0 : random.nextInt(left / 4 + 1);
            left -= bytes;
            offset -= bytes + random.nextInt(100);
            to.add(segment, offset, bytes);
            ranges.add(segment.memory().asSlice(offset, bytes));
        }
        return ranges;
    }

    private static byte[] bytesOf(List<MemorySegment> ranges) {
        var all = new ByteArrayOutputStream();
        ranges.forEach(range -> all.writeBytes(range.toArray(JAVA_BYTE)));
        return all.toByteArray();
    }
}
