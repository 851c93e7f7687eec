package io.ubswitch.management.message;

import io.ubswitch.wire.network.IpText;
import java.nio.ByteBuffer;

/** A fabric's IP networks. A node's address in each has its CNA as the last 24 bits. */
public record IpNetworks(int ipv4, long ipv6High, long ipv6Low) {
    /** 10.0.0.0/8 and fd00::/104. */
    public static final IpNetworks DEFAULT = new IpNetworks(10 << 24, 0xFDL << 56, 0);

    public IpNetworks {
        ipv4 &= ~Bytes.CNA_MASK;
        ipv6Low &= ~(long) Bytes.CNA_MASK;
    }

    public static IpNetworks read(ByteBuffer bytes) {
        return new IpNetworks(bytes.getInt(), bytes.getLong(), bytes.getLong());
    }

    public void writeTo(ByteBuffer bytes) {
        bytes.putInt(ipv4).putLong(ipv6High).putLong(ipv6Low);
    }

    public String ipv4Of(int cna) {
        return IpText.ipv4(ipv4 | cna);
    }

    public String ipv6Of(int cna) {
        return IpText.ipv6(ipv6High, ipv6Low | cna);
    }
}
