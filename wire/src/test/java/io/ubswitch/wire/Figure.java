package io.ubswitch.wire;

import java.util.ArrayList;
import java.util.List;

/** A header as the specification draws it, stated apart from the code that it checks. */
record Figure(Header header, Flyweight flyweight, List<Span> fields, int bits) {
    record Span(String name, int bit, int width) {}

    /**
     * Kind, flyweight, then name:bits from the top bit on. A dash stands for reserved bits, and for
     * lists and 128-bit fields, which have tests of their own.
     */
    private static final String TABLE =
            """
            lph link.Lph crd:1 ack:1 crd_vl:4 -:1 vl:4 -:1 cfg:4 rt:2 plength:14
            lbh link.Lbh crd:1 ack:1 crd_vl:4 -:1 vl:4 -:1 cfg:4
            lch link.Lch -:1 clength:5 -:10 ctrl:4 sub_ctrl:4 -:8
            bcrc link.Bcrc -:1 error_flag:1 crc30:30
            end link.End -:1 error_flag:1 -:6
            crd_ack link.CrdAck -:24 sd:1 -:6 t:1 ack_num:16 -:272
            retry_req link.RetryReq -:64 rcv_ptr:16 num_phy_reinit:8 num_retry:8 -:64
            retry_ack link.RetryAck -:40 num_retry:8 num_free_buf:16 rd_ptr:16 wr_ptr:16 -:64
            lane_manage link.LaneManage -:32 cmd:64 -:64
            block_mode_chg link.BlockModeChg -:28 type:4 -:128
            init link.InitBlock -:56 feature_id:16 -:7 rxbuf_vl_share:1 data_ack_grain_size:8
                ctrl_ack_grain_size:8 flow_ctrl_size:8 vl_enable:16 -:8 retry_buf_depth:16 -:440
                packet_min_interval:8 -:208
            neighbour network.NeighbourHeader protocol:16 -:256
            nth16 network.Nth16 scna:16 dcna:16 cci:16 lbf:8 sl:4 mgmt:1 nlp:3
            nth24 network.Nth24 scna:24 dcna:24 cci:16 lbf:8 sl:4 -:1 nlp:3
            nth_ip network.NthIp cci:16 -:7 npi:25
            cci_caqm network.Cci mode:3 loc:1 -:1 enable:1 c:1 i:1 hint:8
            cci_fecn_rtt network.Cci mode:3 loc:1 timestamp:10 fecn:2
            cci_fecn network.Cci mode:3 loc:1 -:10 fecn:2
            ipv4 network.Ipv4 version:4 ihl:4 tos:8 total_length:16 identification:16 flags:3
                fragment_offset:13 ttl:8 protocol:8 checksum:16 source:32 destination:32
            ipv6 network.Ipv6 version:4 traffic_class:8 flow_label:20 payload_length:16
                next_header:8 hop_limit:8 -:256
            udp network.Udp source_port:16 destination_port:16 length:16 checksum:16
            upih16 network.Upih16 -:1 upi:15
            upih32 network.Upih32 -:8 upi:24
            eidh40 network.Eidh40 seid:20 deid:20
            scan network.ScanHeader -:11 r:1 type:4 hops:8 step:8
            rtph transport.Rtph tp_opcode:8 tp_ver:2 padding:2 nlp:4 src_tpn:24 dst_tpn:24 a:1 f:1
                -:6 psn:24 rspst:3 rspinfo:5 tpmsn:24
            utph transport.Utph tp_opcode:8 tp_ver:2 padding:2 nlp:4 -:112
            ctph transport.Ctph tp_opcode:2 padding:2 nlp:4
            cetph_ldcp transport.CetphLdcp ack_seq:32 ce_seq:32
            cetph_caqm transport.CetphCaqm ack_seq:32 -:6 loc:1 i:1 c:8 hint:16
            cetph_cnp transport.CetphCnp ecn:2 loc:1 -:125
            saetph transport.Saetph -:5 bitmap_size:3 max_rcv_psn:24 -:64
            btah transaction.Btah ta_opcode:8 ta_ver:2 ee_bits:2 tv_en:1 poison:1 -:1 ud_flag:1
                ini_tassn:16 no_taack:1 odr:3 mt_en:1 fce:1 retry:1 alloc:1 -:1 e_bit:1
                ini_rc_type:2 ini_rc_id:20
            btah_compact transaction.Btah ta_opcode:8 ta_ver:2 ee_bits:2 tv_en:1 poison:1 -:1
                ud_flag:1 ini_tassn:16
            atah transaction.Atah ta_opcode:8 ta_ver:2 -:2 sv:1 poison:1 -:2 ini_tassn:16 rspst:3
                rspinfo:5 -:2 ini_rc_type:2 ini_rc_id:20
            atah_compact transaction.Atah ta_opcode:8 ta_ver:2 status:2 -:1 poison:1 -:2
                ini_tassn:16
            maetah transaction.Maetah address:64 -:4 token_id:20 -:8 length:32
            maetah_compact transaction.CompactMaetah -:58 affinity_hint:2 so:1 length:3 -:12
                token_id:20
            mtetah transaction.Mtetah hint:8 -:2 tgt_tc_type:2 tgt_tc_id:20
            tvetah transaction.Tvetah token_value:32
            taidetah transaction.Taidetah -:16 taid:16
            ofstetah transaction.Ofstetah -:8 offset:24
            immetah transaction.Immetah immediate_data:64 immediate_token_value:32 msg_length:32
            ntfetah transaction.Ntfetah address:64 -:4 notify_token_id:20 -:8 notify_token_value:32
                notify_data:64
            udetah transaction.Udetah ud:32
            mgmtetah transaction.Mgmtetah sub_code:4 code:3 rsp:1 status:8 -:4 pdu_length:12
            """;

    static final List<Figure> ALL =
            TABLE.replaceAll("\n +", " ").lines().map(Figure::parse).toList();

    static Figure of(Header header) {
        return ALL.stream().filter(figure -> figure.header == header).findAny().orElseThrow();
    }

    private static Figure parse(String row) {
        List<String> words = List.of(row.split(" "));
        List<Span> fields = new ArrayList<>();
        int bit = 0;
        for (String word : words.subList(2, words.size())) {
            String name = word.substring(0, word.indexOf(':'));
            int width = Integer.parseInt(word.substring(name.length() + 1));
            if (!name.equals("-")) {
                fields.add(new Span(name, bit, width));
            }
            bit += width;
        }
        Class<?> type = Class.forName(Header.class.getModule(), "io.ubswitch.wire." + words.get(1));
        return new Figure(
                Header.ofKind(words.getFirst()).orElseThrow(), new Flyweight(type), fields, bit);
    }

    @Override
    public String toString() {
        return header.kind();
    }
}
