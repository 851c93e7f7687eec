package io.ubswitch.management.message;

import java.nio.ByteBuffer;

/**
 * A manager's word that it is in charge of a node.
 *
 * @param leaseMs how much longer that holds unless it is said again
 */
public record Claim(long managerId, int leaseMs, String managerName) {
    public static final Claim NONE = new Claim(0, 0, "");

    public static Claim read(ByteBuffer bytes) {
        return new Claim(bytes.getLong(), bytes.getInt(), Bytes.text(bytes));
    }

    public void writeTo(ByteBuffer bytes) {
        Bytes.putText(bytes.putLong(managerId).putInt(leaseMs), managerName);
    }

    public boolean isLive() {
        return leaseMs > 0;
    }
}
