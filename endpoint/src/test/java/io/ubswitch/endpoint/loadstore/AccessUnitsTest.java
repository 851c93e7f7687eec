package io.ubswitch.endpoint.loadstore;

import static io.ubswitch.endpoint.loadstore.Nodes.PATIENCE;
import static io.ubswitch.endpoint.loadstore.Nodes.TOKEN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import io.ubswitch.endpoint.Access;
import io.ubswitch.endpoint.RemoteSegment;
import io.ubswitch.endpoint.Segment;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("long")
class AccessUnitsTest {
    @Test
    void aMappingCarries16384AccessesAndGoesOnAfterRefusingOneMore() throws Exception {
        try (Nodes nodes = Nodes.open()) {
            Segment segment =
                    nodes.home().register(Nodes.allocate(64).fill((byte) 7), TOKEN, Access.READ);
            RemoteSegment remote =
                    nodes.user().importSegment(segment.descriptor(), TOKEN, PATIENCE);
            var units = new AccessUnits(() -> new AccessUnit(nodes.user(), remote, true));
            List<AccessUnit> busy = Stream.generate(units::take).limit(16_384).toList();

            assertThatIllegalStateException()
                    .isThrownBy(units::take)
                    .withMessage("a mapping carries at most 16384 accesses at a time");

            units.give(busy.getLast());
            AccessUnit unit = units.take();
            unit.read(0, 1);
            assertThat(LittleEndian.get(unit.buffer(), unit.placeOf(0), 1)).isEqualTo(7);
        }
    }
}
