package io.ubswitch.fabric.manager;

import io.ubswitch.fabric.routing.RoutingEngine;
import io.ubswitch.management.message.Addresses;
import io.ubswitch.management.message.Guid;
import io.ubswitch.management.message.IpNetworks;
import java.util.Map;

/**
 * What a manager is made from.
 *
 * @param id tells it from other managers, and is the same when it returns
 * @param admitsAll whether nodes that are not {@code registered} may join too
 */
public record ManagerSettings(
        long id,
        String name,
        RoutingEngine engine,
        long sweepNs,
        boolean admitsAll,
        Map<Guid, Registration> registered,
        IpNetworks networks) {
    /**
     * What an administrator has said of a node (§11.2).
     *
     * @param cna or {@link Addresses#UNASSIGNED} to leave it to the manager
     */
    public record Registration(int cna, int upi) {
        public static final Registration USUAL = new Registration(Addresses.UNASSIGNED, 1);
    }

    boolean admits(Guid guid) {
        return admitsAll || registered.containsKey(guid);
    }

    Registration registrationOf(Guid guid) {
        return registered.getOrDefault(guid, Registration.USUAL);
    }
}
