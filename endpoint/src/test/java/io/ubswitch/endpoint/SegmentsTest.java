package io.ubswitch.endpoint;

import static io.ubswitch.endpoint.Pair.PATIENCE;
import static io.ubswitch.endpoint.Pair.TOKEN;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ubswitch.endpoint.engine.Directory;
import io.ubswitch.endpoint.service.ServiceMode;
import io.ubswitch.status.Syndrome;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SegmentsTest extends TwoSides {
    @Test
    void somePeersAreShutOutByRotationAndAllByRevocation() throws Exception {
        RemoteSegment old = imported(b.segment(), TOKEN);
        b.segment().token().rotate(2);
        assertThat(List.of(write(old, 0), write(old.withToken(2), 0))).containsOnly(Syndrome.NONE);
        b.segment().token().rotate(3);
        assertThat(write(old, 0)).isEqualTo(Syndrome.TOKEN_VALUE_MISMATCH);
        assertThat(write(old.withToken(2), 0)).isEqualTo(Syndrome.NONE);
        b.segment().token().revoke();
        assertThat(write(old.withToken(3), 0)).isEqualTo(Syndrome.TOKEN_REVOKED);
        b.segment().token().rotate(4);
        assertThat(write(old.withToken(3), 0))
                .as("no revoked value returns")
                .isEqualTo(Syndrome.TOKEN_VALUE_MISMATCH);
    }

    @Test
    void theBuildersGuardsHoldOverTheFabric() throws Exception {
        TokenId shared = b.context().createTokenId(true);
        RemoteSegment first = imported(writable().tokenId(shared).withoutToken().register(), 123);
        Segment second = writable().tokenId(shared).register();
        RemoteSegment exclusive = imported(writable().exclusive(true).register(), 0);
        assertThat(second.tokenId()).isEqualTo(shared.value());
        assertThat(write(first, 0)).isEqualTo(Syndrome.TOKEN_ID_EXCLUSIVE);
        assertThat(write(exclusive, 0)).isEqualTo(Syndrome.SEGMENT_EXCLUSIVE);
        assertThat(write(exclusive, Jetty.EXCLUSIVE)).isEqualTo(Syndrome.NONE);
        second.close();
        assertThat(write(first, Jetty.EXCLUSIVE)).isEqualTo(Syndrome.NONE);
        shared.close();
        assertThat(write(first, Jetty.EXCLUSIVE)).isEqualTo(Syndrome.TOKEN_ID_UNKNOWN);
        assertThatIllegalStateException().isThrownBy(() -> writable().tokenId(shared).register());

        RemoteSegment data =
                a.inboxOf(Pair.B).segmentAt(b.segment().tokenId(), b.segment().address(), 8, TOKEN);
        b.segment().setWritable(4095, 1, false);
        assertThat(write(data, 0)).isEqualTo(Syndrome.PAGE_READ_ONLY);
        b.segment().setWritable(0, BYTES, true);
        assertThat(write(data, 0)).isEqualTo(Syndrome.NONE);
    }

    @ParameterizedTest
    @CsvSource({"ROI", "ROT", "ROL"})
    void eachPageIsFilledOnceOnFirstUse(ServiceMode mode) throws Exception {
        List<Long> filled = new CopyOnWriteArrayList<>();
        Segment lazy =
                b.context()
                        .segment(allocate(BYTES - 1))
                        .access(Access.READ, Access.WRITE)
                        .onFirstUse(
                                (pages, offset) -> {
                                    for (long at = 0; at < pages.byteSize(); at += 4096) {
                                        filled.add((offset + at) / 4096);
                                    }
                                    pages.fill((byte) 9);
                                })
                        .register();
        RemoteSegment remote = imported(lazy, 0);
        Jetty jetty = a.context().jetty(a.completions()).serviceMode(mode).create();
        a.memory().set(JAVA_BYTE, 0, (byte) 1);
        jetty.postWrite(0, a.segment(), 0, remote, 8192, 1);
        a.next().orThrow();
        assertThat(filled).containsExactly(2L);
        jetty.postRead(0, a.segment(), 0, remote, 0, BYTES - 1);
        a.next().orThrow();
        assertThat(filled).hasSize(BYTES / 4096).doesNotHaveDuplicates();
        assertThat(a.memory().asSlice(8191, 3).toArray(JAVA_BYTE)).containsExactly(9, 1, 9);
        assertThat(a.context().count(Counter.RNR_RETRIES)).isPositive();
    }

    @Test
    void aHandlerThatFailsRefusesTheAccessAndIsAskedAgain() throws Exception {
        var isBroken = new AtomicBoolean(true);
        RemoteSegment remote =
                imported(
                        writable()
                                .onFirstUse(
                                        (_, _) -> {
                                            if (isBroken.getAndSet(false)) {
                                                throw new IOException("planned");
                                            }
                                        })
                                .register(),
                        0);
        assertThat(write(remote, 0)).isEqualTo(Syndrome.PAGE_FAULT_UNRESOLVED);
        assertThat(write(remote, 0)).isEqualTo(Syndrome.NONE);
    }

    @Test
    void aReservedSegmentCanBeLargerThanMemory() throws Exception {
        long bytes = 1L << 37;
        Segment vast = b.context().reserve(bytes).access(Access.WRITE).register();
        a.jetty().postWrite(0, a.segment(), 0, imported(vast, 0), bytes - 5000, 5000);
        a.next().orThrow();
        assertThat(vast.memory().asSlice(bytes - 5000).mismatch(a.memory().asSlice(0, 5000)))
                .isEqualTo(-1);
        assertThatIllegalArgumentException().isThrownBy(() -> b.context().reserve((1L << 40) + 1));
    }

    @ParameterizedTest
    @CsvSource({"ROI, false, false", "ROI, true, true", "ROT, true, true", "ROL, true, false"})
    void aCompletionTellsAcceptedFromStored(
            ServiceMode mode, boolean isDurable, boolean isStored, @TempDir Path directory)
            throws Exception {
        Path path = directory.resolve("data");
        try (var arena = Arena.ofShared();
                var file = FileChannel.open(path, CREATE, READ, WRITE)) {
            MemorySegment mapped = file.map(FileChannel.MapMode.READ_WRITE, 0, BYTES, arena);
            RemoteSegment remote =
                    imported(
                            b.context()
                                    .segment(mapped)
                                    .access(Access.WRITE)
                                    .durable(isDurable)
                                    .register(),
                            0);
            RemoteSegment plain = imported(b.segment(), TOKEN);
            Jetty jetty = a.context().jetty(a.completions()).serviceMode(mode).create();
            // Neighbours, whose acknowledgements would be merged if their statuses were equal.
            jetty.post(
                    List.of(
                            new WorkRequest().write(0, plain, 0).add(a.segment(), 0, 8),
                            new WorkRequest().write(1, remote, 0).add(a.segment(), 0, BYTES),
                            new WorkRequest().write(2, plain, 0).add(a.segment(), 0, 8)));
            assertThat(
                            List.of(
                                    a.next().isStored(),
                                    a.next().orThrow().isStored(),
                                    a.next().isStored()))
                    .containsExactly(mode != ServiceMode.ROL, isStored, mode != ServiceMode.ROL);
        }
        assertThat(Files.readAllBytes(path)).isEqualTo(a.memory().toArray(JAVA_BYTE));
        assertThatIllegalArgumentException().isThrownBy(() -> writable().durable(true).register());
    }

    @Test
    void aDescriptorHasAFixedForm() {
        var entry = new Directory.Entry(0x12345, 0x1000, 64);
        assertThat(Descriptor.SEGMENT.encode(0x202, 0x77, entry))
                .isEqualTo("ubs1:AAACAgAAAAAAAAB3AAEjRQAAAAAAABAAAAAAAAAAAEB-VnFi");
        assertThat(Descriptor.JETTY.encode(0x202, 0x77, entry))
                .isEqualTo("ubj1:AAACAgAAAAAAAAB3AAEjRZ-mriU");
    }

    @Test
    void aDescriptorSurvivesPastingAndNoDamage() throws Exception {
        String text = b.segment().descriptor();
        String pasted = "\uFEFF \"" + text.substring(0, 20) + "\r\n" + text.substring(20) + "\"\n";
        assertThat(write(a.context().importSegment(pasted, TOKEN, PATIENCE), 0))
                .isEqualTo(Syndrome.NONE);
        for (int at = 0; at < text.length(); at++) {
            String changed =
                    text.substring(0, at)
                            + (text.charAt(at) == 'A' ? 'B' : 'A')
                            + text.substring(at + 1);
            for (String bad : List.of(changed, text.substring(0, at), b.jetty().descriptor())) {
                assertThatIllegalArgumentException()
                        .isThrownBy(() -> a.context().importSegment(bad, TOKEN, PATIENCE))
                        .withMessageContaining("descriptor");
            }
        }
    }

    @Test
    void aDescriptorOfAnEarlierRunIsRefused() throws Exception {
        String old = b.segment().descriptor();
        imported(b.segment(), TOKEN);
        b.context().close();
        b = pair.open(pair.builderB(), 64);
        assertThatThrownBy(() -> a.context().importSegment(old, TOKEN, PATIENCE))
                .isInstanceOfSatisfying(
                        FabricException.class,
                        failure ->
                                assertThat(failure.syndrome()).isEqualTo(Syndrome.PEER_RESTARTED));
        assertThat(write(imported(b.segment(), TOKEN), 0)).isEqualTo(Syndrome.NONE);
    }

    private SegmentBuilder writable() {
        return b.context().segment(allocate(64)).access(Access.WRITE);
    }

    private Syndrome write(RemoteSegment to, int flags) throws InterruptedException {
        a.jetty().postWrite(0, a.segment(), 0, to, 0, 8, flags);
        return verdict();
    }
}
