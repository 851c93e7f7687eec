package io.ubswitch.endpoint.channel;

import java.util.List;

/**
 * Says that puts are in the memory of every reader that is still a member.
 *
 * @param failed the CNAs of the members that have failed and not joined again, in ascending order;
 *     these may lack the puts
 */
public record Receipt(List<Integer> failed) {
    /** Makes one, with a copy of the list. */
    public Receipt {
        failed = List.copyOf(failed);
    }

    /** Whether no member has failed. */
    public boolean isComplete() {
        return failed.isEmpty();
    }
}
