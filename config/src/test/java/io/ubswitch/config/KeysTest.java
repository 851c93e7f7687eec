package io.ubswitch.config;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** A key that is read but not described would have no option and no place in the manual. */
class KeysTest {
    private static List<String> names(List<Key> keys, String... others) {
        return Stream.concat(keys.stream().map(Key::name), Stream.of(others)).toList();
    }

    @Test
    void theKeysThatAreDescribedAreThoseThatAreRead() {
        List<Key> top = Stream.concat(Keys.AT_START.stream(), Keys.SWITCH.stream()).toList();

        assertThat(names(top, "ports", "routes")).hasSameElementsAs(ConfigReader.KEYS);
        assertThat(names(Keys.PORT, "name")).hasSameElementsAs(PortsReader.KEYS);
        assertThat(names(Keys.FAULTS)).hasSameElementsAs(FaultKeys.KEYS);
        assertThat(names(Keys.ROUTE)).hasSameElementsAs(RoutesReader.KEYS);
    }
}
