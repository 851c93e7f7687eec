package io.ubswitch.ports;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.abort;

import io.ubswitch.link.Link;
import io.ubswitch.link.LinkListener;
import io.ubswitch.link.RawLink;
import io.ubswitch.wire.link.Cfg;
import io.ubswitch.wire.link.Lph;
import io.ubswitch.wire.link.Plength;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.reflect.Proxy;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class UdpSocketTest implements LinkListener {
    private static final int SO_NO_CHECK = 11;

    private final List<AutoCloseable> opened = new ArrayList<>();
    private final List<byte[]> received = new ArrayList<>();
    private final List<Integer> malformedLengths = new ArrayList<>();
    private final ReceiveBatch batch = new ReceiveBatch();
    private final MemorySegment memory = Arena.ofAuto().allocate(1 << 20);
    private final Random random = new Random(1);
    private InetSocketAddress addressA;
    private InetSocketAddress addressB;

    @AfterEach
    void closeAll() throws Exception {
        for (AutoCloseable each : opened) {
            each.close();
        }
    }

    /** The kernel reports a closed port ahead of the datagrams that came from it earlier. */
    @Test
    void aClosedPeersLastDatagramsComeBeforeTheReportOfIt() throws IOException {
        chooseAddresses("127.0.0.1");
        UdpSocket a = keep(UdpSocket.open(addressA, addressB));
        try (UdpSocket b = UdpSocket.open(addressB, addressA)) {
            send(b, 0, 64);
            b.flush();
        }
        List<String> calls = new ArrayList<>();
        var link =
                (Link)
                        Proxy.newProxyInstance(
                                Link.class.getClassLoader(),
                                new Class<?>[] {Link.class},
                                (_, method, _) -> {
                                    calls.add(method.getName());
                                    return null;
                                });
        while (!calls.contains("onPeerUnreachable")) {
            send(a, 0, 64);
            a.flush();
            a.receive(batch, link);
        }
        assertThat(calls).containsExactly("onDatagram", "onPeerUnreachable");
    }

    @ParameterizedTest
    @ValueSource(strings = {"127.0.0.1", "::1"})
    void anyMixOfSizesKeepsItsBoundariesAndOrder(String host) throws IOException {
        chooseAddresses(host);
        UdpSocket a = keep(UdpSocket.open(addressA, addressB));
        UdpSocket b = keep(UdpSocket.open(addressB, addressA));
        int[] sizes = {5, 64, 64, 1400, 4200, Lph.MAX_FRAME_LENGTH};

        for (int round = 0; round < 100; round++) {
            var sent = new ArrayList<byte[]>();
            int size = 64;
            for (long offset = 0;
                    offset < 100_000 && sent.size() < 150;
                    offset += size + (random.nextBoolean() ? 0 : 8)) {
                size = random.nextInt(round + 1) == 0 ? sizes[random.nextInt(sizes.length)] : size;
                sent.add(send(a, offset, size));
            }
            a.flush();
            received.clear();
            receiveUntil(b, () -> received.size() >= sent.size());
            assertThat(Arrays.deepEquals(received.toArray(), sent.toArray())).isTrue();
        }
        assertThat(a.failedDatagrams()).isZero();
    }

    @Test
    void aRunOfEqualDatagramsTravelsAsOneMessage() throws IOException {
        chooseAddresses("127.0.0.1");
        UdpSocket a = keep(UdpSocket.open(addressA, addressB));
        UdpSocket b = keep(UdpSocket.open(addressB, addressA));
        for (int i = 0; i < 40; i++) {
            send(a, i * 100L, 100);
        }
        a.flush();

        assertThat(receiveUntil(b, () -> received.size() == 40)).isEqualTo(1);
    }

    @Test
    void whenTheKernelRefusesGsoNothingIsLost() throws IOException {
        chooseAddresses("127.0.0.1");
        UdpSocket a = keep(UdpSocket.open(addressA, addressB));
        UdpSocket b = keep(UdpSocket.open(addressB, addressA));
        new Libc().setOption(a.fd(), UdpSocket.SOL_SOCKET, SO_NO_CHECK, 1); // GSO needs checksums.
        var sent = List.of(send(a, 0, 100), send(a, 100, 100), send(a, 300, 100), send(a, 400, 50));
        a.flush();

        receiveUntil(b, () -> received.size() == 4);
        assertThat(received).containsExactlyElementsOf(sent);
        assertThat(a.usesOffloads()).isFalse();
    }

    @Test
    void aKernelThatTakesShorterRunsKeepsGso() throws IOException {
        chooseAddresses("127.0.0.1");
        UdpSocket a = keep(UdpSocket.open(addressA, addressB));
        UdpSocket b = keep(UdpSocket.open(addressB, addressA));
        int tooMany = 192;
        var sender = new SendBatch(a.fd(), 1400, true, tooMany);
        for (int messages : new int[] {tooMany, 3}) {
            for (int i = 0; i < tooMany; i++) {
                sender.add(memory.address() + 8L * i, 8);
            }
            sender.flush();
            malformedLengths.clear();
            assertThat(receiveUntil(b, () -> malformedLengths.size() == tooMany))
                    .isEqualTo(messages);
        }
    }

    @Test
    void emptyAndHugeDatagramsAreSeenAndStrangersAreCountedApart() throws IOException {
        chooseAddresses("127.0.0.1");
        UdpSocket a = keep(UdpSocket.open(addressA, addressB));
        StrangerTrap trap = keep(new StrangerTrap(a));
        DatagramSocket peer = keep(new DatagramSocket(addressB));
        DatagramSocket stranger = keep(new DatagramSocket(0, addressA.getAddress()));

        stranger.send(new DatagramPacket(new byte[9], 9, addressA));
        peer.send(new DatagramPacket(new byte[0], 0, addressA));
        peer.send(new DatagramPacket(new byte[65_507], 65_507, addressA));
        receiveUntil(a, () -> malformedLengths.size() == 2);

        assertThat(malformedLengths).containsExactly(0, 65_507);
        assertThat(trap.drain()).isEqualTo(1);
        DatagramSocket rival = keep(new DatagramSocket(null));
        rival.setReuseAddress(true);
        assertThatThrownBy(() -> rival.bind(addressA)).isInstanceOf(IOException.class);
    }

    @Test
    void sendingSurvivesAPeerThatIsNotThereYet() throws IOException {
        chooseAddresses("127.0.0.1");
        UdpSocket a = keep(UdpSocket.open(addressA, addressB));
        send(a, 0, 64);
        a.flush();
        UdpSocket b = keep(UdpSocket.open(addressB, addressA));
        byte[] frame = send(a, 0, 64);
        a.flush();

        receiveUntil(b, () -> !received.isEmpty());
        assertThat(received).containsExactly(frame);
    }

    @Test
    void whatTheKernelDropsIsCounted() throws IOException {
        chooseAddresses("127.0.0.1");
        UdpSocket a = keep(UdpSocket.open(addressA, addressB));
        DatagramSocket peer = keep(new DatagramSocket(addressB));
        int count = a.receiveBufferBytes() / 60_000 + 50;
        for (int i = 0; i < count; i++) {
            peer.send(new DatagramPacket(new byte[60_000], 60_000, addressA));
        }

        receiveUntil(a, () -> malformedLengths.size() + a.kernelDrops() == count);
        assertThat(a.kernelDrops()).isPositive();
    }

    @Test
    void anAddressInUseIsNamed() throws IOException {
        chooseAddresses("127.0.0.1");
        keep(new DatagramSocket(addressA));

        assertThatThrownBy(() -> UdpSocket.open(addressA, addressB))
                .hasMessageStartingWith("cannot listen on 127.0.0.1:" + addressA.getPort() + ": ");
    }

    @Test
    void theMtuLimitsDatagrams() throws IOException {
        chooseAddresses("127.0.0.1");

        assertThat(keep(UdpSocket.open(addressA, addressB, 1500)).maxDatagramBytes())
                .isEqualTo(1472);
    }

    @Override
    public void onFrame(MemorySegment buffer, long offset, int length, int credit) {
        received.add(buffer.asSlice(offset, length).toArray(JAVA_BYTE));
    }

    @Override
    public void onMalformedDatagram(int length) {
        malformedLengths.add(length);
    }

    private byte[] send(UdpSocket socket, long offset, int length) {
        byte[] frame = new byte[length];
        random.nextBytes(frame);
        Lph.write(
                MemorySegment.ofArray(frame),
                0,
                0,
                Cfg.CNA24,
                0,
                Plength.encode(length - Lph.LENGTH));
        MemorySegment.copy(frame, 0, memory, JAVA_BYTE, offset, length);
        socket.send(memory, offset, length);
        return frame;
    }

    /** Returns the number of messages that it took. */
    private int receiveUntil(UdpSocket socket, BooleanSupplier isDone) throws IOException {
        var link = new RawLink(socket, this, Arena.ofAuto());
        int messages = 0;
        try (var poller = new Poller()) {
            socket.watchWith(poller, 7);
            while (!isDone.getAsBoolean()) {
                assertThat(poller.poll(10_000_000_000L)).isEqualTo(1);
                assertThat(poller.token(0)).isEqualTo(7);
                messages += socket.receive(batch, link);
            }
        }
        return messages;
    }

    private void chooseAddresses(String host) {
        try (var first = new DatagramSocket(new InetSocketAddress(host, 0));
                var second = new DatagramSocket(new InetSocketAddress(host, 0))) {
            addressA = (InetSocketAddress) first.getLocalSocketAddress();
            addressB = (InetSocketAddress) second.getLocalSocketAddress();
        } catch (IOException unavailable) {
            abort("this host has no address " + host);
        }
    }

    private <T extends AutoCloseable> T keep(T closeable) {
        opened.add(closeable);
        return closeable;
    }
}
