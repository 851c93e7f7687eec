package io.ubswitch.wire;

import io.ubswitch.wire.layout.Layout;
import io.ubswitch.wire.link.Bcrc;
import io.ubswitch.wire.link.BlockModeChg;
import io.ubswitch.wire.link.CrdAck;
import io.ubswitch.wire.link.End;
import io.ubswitch.wire.link.InitBlock;
import io.ubswitch.wire.link.LaneManage;
import io.ubswitch.wire.link.Lbh;
import io.ubswitch.wire.link.Lch;
import io.ubswitch.wire.link.Lph;
import io.ubswitch.wire.link.ParamExchg;
import io.ubswitch.wire.link.RetryAck;
import io.ubswitch.wire.link.RetryReq;
import io.ubswitch.wire.network.Cci;
import io.ubswitch.wire.network.Eidh256;
import io.ubswitch.wire.network.Eidh40;
import io.ubswitch.wire.network.Ipv4;
import io.ubswitch.wire.network.Ipv6;
import io.ubswitch.wire.network.NeighbourHeader;
import io.ubswitch.wire.network.Nth16;
import io.ubswitch.wire.network.Nth24;
import io.ubswitch.wire.network.NthIp;
import io.ubswitch.wire.network.ScanHeader;
import io.ubswitch.wire.network.Udp;
import io.ubswitch.wire.network.Upih16;
import io.ubswitch.wire.network.Upih32;
import io.ubswitch.wire.transaction.Atah;
import io.ubswitch.wire.transaction.Beetah;
import io.ubswitch.wire.transaction.Btah;
import io.ubswitch.wire.transaction.CompactMaetah;
import io.ubswitch.wire.transaction.Immetah;
import io.ubswitch.wire.transaction.Maetah;
import io.ubswitch.wire.transaction.Mgmtetah;
import io.ubswitch.wire.transaction.Mtetah;
import io.ubswitch.wire.transaction.Ntfetah;
import io.ubswitch.wire.transaction.Ofstetah;
import io.ubswitch.wire.transaction.Taidetah;
import io.ubswitch.wire.transaction.Tvetah;
import io.ubswitch.wire.transaction.Udetah;
import io.ubswitch.wire.transport.CetphCaqm;
import io.ubswitch.wire.transport.CetphCnp;
import io.ubswitch.wire.transport.CetphLdcp;
import io.ubswitch.wire.transport.Ctph;
import io.ubswitch.wire.transport.Rtph;
import io.ubswitch.wire.transport.Saetph;
import io.ubswitch.wire.transport.Utph;
import java.util.Locale;
import java.util.Optional;

/** Every kind of header, in an order that agrees with the order in any frame. */
public enum Header {
    LPH(Lph.LAYOUT),
    LBH(Lbh.LAYOUT),
    LCH(Lch.LAYOUT),
    CRD_ACK(CrdAck.LAYOUT),
    CRD_NUM(CrdAck.CRD_NUM_LAYOUT),
    RETRY_REQ(RetryReq.LAYOUT),
    RETRY_ACK(RetryAck.LAYOUT),
    PARAM_EXCHG(ParamExchg.LAYOUT),
    LANE_MANAGE(LaneManage.LAYOUT),
    BLOCK_MODE_CHG(BlockModeChg.LAYOUT),
    INIT(InitBlock.LAYOUT),
    BCRC(Bcrc.LAYOUT),
    END(End.LAYOUT),

    NEIGHBOUR(NeighbourHeader.LAYOUT),
    NTH16(Nth16.LAYOUT),
    NTH24(Nth24.LAYOUT),
    NTH_IP(NthIp.LAYOUT),
    CCI_CAQM(Cci.CAQM_LAYOUT),
    CCI_FECN_RTT(Cci.FECN_RTT_LAYOUT),
    CCI_FECN(Cci.FECN_LAYOUT),
    IPV4(Ipv4.LAYOUT),
    IPV6(Ipv6.LAYOUT),
    UDP(Udp.LAYOUT),

    RTPH(Rtph.LAYOUT),
    UTPH(Utph.LAYOUT),
    CTPH(Ctph.LAYOUT),
    CETPH_LDCP(CetphLdcp.LAYOUT),
    CETPH_CAQM(CetphCaqm.LAYOUT),
    CETPH_CNP(CetphCnp.LAYOUT),
    SAETPH(Saetph.LAYOUT),

    UPIH16(Upih16.LAYOUT),
    UPIH32(Upih32.LAYOUT),
    EIDH40(Eidh40.LAYOUT),
    EIDH256(Eidh256.LAYOUT),
    SCAN(ScanHeader.LAYOUT),

    BTAH(Btah.LAYOUT),
    BTAH_COMPACT(Btah.COMPACT_LAYOUT),
    ATAH(Atah.LAYOUT),
    ATAH_COMPACT(Atah.COMPACT_LAYOUT),
    UDETAH(Udetah.LAYOUT),
    MTETAH(Mtetah.LAYOUT),
    TAIDETAH(Taidetah.LAYOUT),
    OFSTETAH(Ofstetah.LAYOUT),
    MAETAH(Maetah.LAYOUT),
    MAETAH_COMPACT(CompactMaetah.LAYOUT),
    IMMETAH(Immetah.LAYOUT),
    NTFETAH(Ntfetah.LAYOUT),
    TVETAH(Tvetah.LAYOUT),
    BEETAH(Beetah.LAYOUT),
    MGMTETAH(Mgmtetah.LAYOUT);

    @SuppressWarnings("ImmutableEnumChecker") // A layout holds only unmodifiable collections.
    private final Layout layout;

    private final int minLength;

    Header(Layout layout) {
        this.layout = layout;
        this.minLength = layout.length();
    }

    /** The header of that {@link #kind}, in either case and with hyphens or underscores. */
    public static Optional<Header> ofKind(String kind) {
        String wanted = kind.strip().toLowerCase(Locale.ROOT).replace('-', '_');
        for (Header header : values()) {
            if (header.kind().equals(wanted)) {
                return Optional.of(header);
            }
        }
        return Optional.empty();
    }

    /** The header's name on the command line and in JSON. */
    public String kind() {
        return layout.kind();
    }

    public Layout layout() {
        return layout;
    }

    /** In bytes; most headers have no other length. */
    public int minLength() {
        return minLength;
    }
}
