package io.ubswitch.endpoint;

import static org.assertj.core.api.Assertions.assertThat;

import io.ubswitch.endpoint.service.ExceptionMode;
import io.ubswitch.endpoint.service.GroupPolicy;
import io.ubswitch.endpoint.service.JettyState;
import io.ubswitch.endpoint.service.ServiceMode;
import io.ubswitch.endpoint.service.TransportMode;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Whatever is posted, changed and closed in between, each piece of work completes once. */
class RandomUseTest {
    private static final int BYTES = 200_000;
    private static final int DEPTH = 16;
    private static final int JETTIES = 4;
    private static final int[] FLAGS = {
        0, 0, Jfs.FENCE, Jfs.STRONG_ORDER, Jfs.NO_ORDER, Jfs.ANY_COMPLETION_ORDER
    };

    private final Map<Long, String> requests = new HashMap<>();
    private final Map<Long, String> receives = new HashMap<>();
    private Random random;
    private long nextId;

    static LongStream seeds() {
        return LongStream.range(0, Long.getLong("seeds", 2));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void eachPieceOfWorkCompletesOnceAndFreesItsPlace(long seed) throws Exception {
        random = new Random(seed);
        try (var pair = new Pair()) {
            List<User> users =
                    List.of(new User(pair, pair.builderA()), new User(pair, pair.builderB()));
            for (int step = 0; step < 6000; step++) {
                int turn = random.nextInt(2);
                users.get(turn).act(users.get(1 - turn));
            }
            long deadlineNs = System.nanoTime() + Pair.PATIENCE.toNanos();
            while (!requests.isEmpty() && System.nanoTime() < deadlineNs) {
                users.forEach(User::poll);
            }
            assertThat(requests).isEmpty();
            users.forEach(User::finish);
            assertThat(receives).isEmpty();
        }
    }

    private <T> T anyOf(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    private final class User {
        final Context context;
        final Segment segment;
        final List<Jfc> queues;
        final Jfr jfr;
        final Jetty[] jetties = new Jetty[JETTIES];
        final List<Receiver> owners = new ArrayList<>();
        final JettyGroup group;

        User(Pair pair, ContextBuilder builder) throws IOException {
            context =
                    builder.callerDriven(true)
                            .peerTimeout(Duration.ofMillis(100))
                            .receiverTimeout(Duration.ofMillis(5))
                            .open();
            pair.opened.add(context);
            segment = context.register(Arena.ofAuto().allocate(BYTES, 64), 0, Access.values());
            queues = List.of(context.createJfc(), context.createJfc(4));
            jfr = context.jetty(anyOf(queues)).receiveDepth(DEPTH).createJfr();
            for (int i = 0; i < JETTIES; i++) {
                create(i);
            }
            group =
                    context.createJettyGroup(
                            anyOf(List.of(GroupPolicy.values())),
                            0,
                            List.of(jfr, jetties[0], jetties[1]));
        }

        void act(User peer) {
            int index = random.nextInt(JETTIES);
            Jetty jetty = jetties[index];
            Receiver receiver = index == 0 ? jfr : jetty;
            int choice = random.nextInt(100);
            if (choice < 25 && jetty.freeSendSlots() > 0) {
                request(jetty, peer);
            } else if (choice < 45 && receiver.freeReceiveSlots() > 0) {
                receives.put(nextId, "receive");
                receiver.postReceive(nextId++, segment, 0, random.nextInt(10) == 0 ? 9000 : BYTES);
            } else if (choice == 45) {
                jetty.close();
                create(index);
            } else if (choice == 46) {
                change(
                        random.nextBoolean() ? jetty : receiver,
                        anyOf(List.of(JettyState.values())));
            } else if (choice == 47) {
                segment.setResident(random.nextInt(4) > 0);
            } else if (choice < 65) {
                Receiver patient = random.nextBoolean() ? jetty : receiver;
                change(
                        patient,
                        patient.state() == JettyState.ERROR ? JettyState.RESET : JettyState.READY);
            } else if (choice < 85) {
                context.progress();
            } else {
                poll();
            }
        }

        void poll() {
            var completion = new Completion();
            for (Jfc queue : queues) {
                while (queue.poll(completion)) {
                    long id = completion.id();
                    assertThat(requests.remove(id) != null || receives.remove(id) != null)
                            .as("the first completion of %s", completion)
                            .isTrue();
                }
            }
        }

        void finish() {
            jfr.close();
            List.of(jetties).forEach(Jetty::close);
            poll();
            assertThat(owners).allMatch(owner -> owner.freeReceiveSlots() == DEPTH);
            assertThat(owners).allMatch(owner -> ((Jetty) owner).freeSendSlots() == DEPTH);
        }

        private void create(int index) {
            JettyBuilder builder =
                    context.jetty(anyOf(queues))
                            .sendDepth(DEPTH)
                            .receiveDepth(DEPTH)
                            .serviceMode(
                                    anyOf(
                                            List.of(
                                                    ServiceMode.ROI,
                                                    ServiceMode.ROT,
                                                    ServiceMode.ROL)))
                            .transportMode(index == 2 ? TransportMode.CTP : TransportMode.RTP)
                            .exceptionMode(anyOf(List.of(ExceptionMode.values())));
            if (index == 0) {
                builder.sharedJfr(jfr);
            } else if (index == 3) {
                builder.wellKnownId(100);
            }
            jetties[index] = builder.create();
            owners.add(jetties[index]);
        }

        private void request(Jetty jetty, User peer) {
            String name =
                    random.nextInt(4) == 0
                            ? peer.group.descriptor()
                            : anyOf(List.of(peer.jetties)).descriptor();
            int token = random.nextInt(20) == 0 ? 1 : 0;
            RemoteJetty inbox = RemoteJetty.described(name, token);
            RemoteSegment data =
                    inbox.segmentAt(peer.segment.tokenId(), peer.segment.address(), BYTES, token);
            int flags = FLAGS[random.nextInt(FLAGS.length)];
            int length = random.nextInt(random.nextInt(5) == 0 ? BYTES : 100);
            int kind = random.nextInt(5);
            long id = nextId++;
            requests.put(
                    id,
                    "kind %d, flags %d, %d bytes, %s"
                            .formatted(kind, flags, length, jetty.queues.service()));
            switch (kind) {
                case 0 -> jetty.postWrite(id, segment, 0, data, 0, length, flags);
                case 1 -> jetty.postRead(id, segment, 0, data, 0, length, flags);
                case 2 -> jetty.postFetchAdd(id, segment, 0, data, 0, 1, flags);
                case 3 ->
                        jetty.postWriteWithImmediate(
                                id, segment, 0, data, 0, length, inbox, 1, flags);
                default ->
                        jetty.postSend(
                                id, segment, 0, jetty == jetties[2] ? 8 : length, inbox, flags);
            }
        }

        private void change(Receiver receiver, JettyState state) {
            JettyState before = receiver.state();
            try {
                receiver.setState(state);
            } catch (IllegalStateException refusal) {
                assertThat(refusal).hasMessageContaining("cannot go from " + before);
            }
        }
    }
}
