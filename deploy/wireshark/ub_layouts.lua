-- Made from the wire module's layouts; do not edit. To make it again:
--   mvn verify -Dtest=LayoutsFileTest -Dsurefire.failIfNoSpecifiedTests=false -Dubswitch.regenerate=true
-- A header's length is its least. A field without a width runs to the header's end.

local headers, faults = {}, {}

headers["lph"] = {
    length = 4,
    { name = "crd", notation = "decimal", bit = 0, width = 1 },
    { name = "ack", notation = "decimal", bit = 1, width = 1 },
    { name = "crd_vl", notation = "decimal", bit = 2, width = 4 },
    { name = "vl", notation = "decimal", bit = 7, width = 4 },
    { name = "cfg", notation = "decimal", bit = 12, width = 4, codes = { [0] = "control block", [3] = "IPv4", [4] = "IPv6", [5] = "neighbour management", [6] = "16-bit CNA", [7] = "24-bit CNA", [9] = "16-bit CNA, coherent" } },
    { name = "rt", notation = "decimal", bit = 16, width = 2, codes = { [0] = "per flow, all paths", [1] = "per packet, all paths", [2] = "per flow, shortest paths", [3] = "per packet, shortest paths" } },
    { name = "plength", notation = "hex", bit = 18, width = 14 },
}

headers["lbh"] = {
    length = 2,
    { name = "crd", notation = "decimal", bit = 0, width = 1 },
    { name = "ack", notation = "decimal", bit = 1, width = 1 },
    { name = "crd_vl", notation = "decimal", bit = 2, width = 4 },
    { name = "vl", notation = "decimal", bit = 7, width = 4 },
    { name = "cfg", notation = "decimal", bit = 12, width = 4, codes = { [0] = "control block", [3] = "IPv4", [4] = "IPv6", [5] = "neighbour management", [6] = "16-bit CNA", [7] = "24-bit CNA", [9] = "16-bit CNA, coherent" } },
}

headers["lch"] = {
    length = 4,
    { name = "clength", notation = "decimal", bit = 1, width = 5 },
    { name = "cfg", notation = "decimal", bit = 12, width = 4 },
    { name = "ctrl", notation = "decimal", bit = 16, width = 4 },
    { name = "sub_ctrl", notation = "decimal", bit = 20, width = 4 },
    { name = "type", notation = "decimal", bit = 16, width = 8, codes = { [0] = "Null", [1] = "No_Operation", [16] = "Retry_Idle", [17] = "Retry_Req", [18] = "Retry_Ack", [36] = "Crd_Ack", [48] = "Param_Exchg", [65] = "Lane_Manage", [80] = "Block_Mode_Chg", [200] = "Init" } },
}

headers["crd_ack"] = {
    length = 40,
    { name = "sd", notation = "decimal", bit = 24, width = 1 },
    { name = "t", notation = "decimal", bit = 31, width = 1 },
    { name = "ack_num", notation = "decimal", bit = 32, width = 16 },
    { name = "crd_num", notation = "bytes", bit = 48, width = 96 },
    { name = "bcrc", notation = "hex", bit = 288, width = 32 },
}

headers["crd_num"] = {
    length = 12,
    { name = "vl0", notation = "decimal", bit = 90, width = 6 },
    { name = "vl1", notation = "decimal", bit = 84, width = 6 },
    { name = "vl2", notation = "decimal", bit = 78, width = 6 },
    { name = "vl3", notation = "decimal", bit = 72, width = 6 },
    { name = "vl4", notation = "decimal", bit = 66, width = 6 },
    { name = "vl5", notation = "decimal", bit = 60, width = 6 },
    { name = "vl6", notation = "decimal", bit = 54, width = 6 },
    { name = "vl7", notation = "decimal", bit = 48, width = 6 },
    { name = "vl8", notation = "decimal", bit = 42, width = 6 },
    { name = "vl9", notation = "decimal", bit = 36, width = 6 },
    { name = "vl10", notation = "decimal", bit = 30, width = 6 },
    { name = "vl11", notation = "decimal", bit = 24, width = 6 },
    { name = "vl12", notation = "decimal", bit = 18, width = 6 },
    { name = "vl13", notation = "decimal", bit = 12, width = 6 },
    { name = "vl14", notation = "decimal", bit = 6, width = 6 },
    { name = "vl15", notation = "decimal", bit = 0, width = 6 },
}

headers["retry_req"] = {
    length = 20,
    { name = "rcv_ptr", notation = "decimal", bit = 64, width = 16 },
    { name = "num_phy_reinit", notation = "decimal", bit = 80, width = 8 },
    { name = "num_retry", notation = "decimal", bit = 88, width = 8 },
}

headers["retry_ack"] = {
    length = 20,
    { name = "num_retry", notation = "decimal", bit = 40, width = 8 },
    { name = "num_free_buf", notation = "decimal", bit = 48, width = 16 },
    { name = "rd_ptr", notation = "decimal", bit = 64, width = 16 },
    { name = "wr_ptr", notation = "decimal", bit = 80, width = 16 },
}

headers["param_exchg"] = {
    length = 20,
    { name = "data0", notation = "hex", bit = 64, width = 32 },
    { name = "data1", notation = "hex", bit = 224, width = 32 },
    { name = "data2", notation = "hex", bit = 384, width = 32 },
    { name = "data3", notation = "hex", bit = 544, width = 32 },
    { name = "data4", notation = "hex", bit = 704, width = 32 },
    { name = "data5", notation = "hex", bit = 864, width = 32 },
    { name = "data6", notation = "hex", bit = 1024, width = 32 },
    { name = "data7", notation = "hex", bit = 1184, width = 32 },
    { name = "data8", notation = "hex", bit = 1344, width = 32 },
    { name = "data9", notation = "hex", bit = 1504, width = 32 },
    { name = "data10", notation = "hex", bit = 1664, width = 32 },
    { name = "data11", notation = "hex", bit = 1824, width = 32 },
    { name = "data12", notation = "hex", bit = 1984, width = 32 },
    { name = "data13", notation = "hex", bit = 2144, width = 32 },
    { name = "data14", notation = "hex", bit = 2304, width = 32 },
    { name = "data15", notation = "hex", bit = 2464, width = 32 },
    { name = "data16", notation = "hex", bit = 2624, width = 32 },
    { name = "data17", notation = "hex", bit = 2784, width = 32 },
    { name = "data18", notation = "hex", bit = 2944, width = 32 },
    { name = "data19", notation = "hex", bit = 3104, width = 32 },
    { name = "data20", notation = "hex", bit = 3264, width = 32 },
    { name = "data21", notation = "hex", bit = 3424, width = 32 },
    { name = "data22", notation = "hex", bit = 3584, width = 32 },
    { name = "data23", notation = "hex", bit = 3744, width = 32 },
    { name = "data24", notation = "hex", bit = 3904, width = 32 },
    { name = "data25", notation = "hex", bit = 4064, width = 32 },
    { name = "data26", notation = "hex", bit = 4224, width = 32 },
    { name = "data27", notation = "hex", bit = 4384, width = 32 },
    { name = "data28", notation = "hex", bit = 4544, width = 32 },
    { name = "data29", notation = "hex", bit = 4704, width = 32 },
    { name = "data30", notation = "hex", bit = 4864, width = 32 },
    { name = "data31", notation = "hex", bit = 5024, width = 32 },
}

headers["lane_manage"] = {
    length = 20,
    { name = "cmd", notation = "hex", bit = 32, width = 64 },
}

headers["block_mode_chg"] = {
    length = 20,
    { name = "type", notation = "decimal", bit = 28, width = 4, codes = { [0] = "request", [1] = "acknowledge" } },
}

headers["init"] = {
    length = 100,
    { name = "feature_id", notation = "decimal", bit = 56, width = 16 },
    { name = "rxbuf_vl_share", notation = "decimal", bit = 79, width = 1 },
    { name = "data_ack_grain_size", notation = "hex", bit = 80, width = 8 },
    { name = "ctrl_ack_grain_size", notation = "hex", bit = 88, width = 8 },
    { name = "flow_ctrl_size", notation = "hex", bit = 96, width = 8 },
    { name = "vl_enable", notation = "hex", bit = 104, width = 16 },
    { name = "retry_buf_depth", notation = "decimal", bit = 128, width = 16 },
    { name = "packet_min_interval", notation = "decimal", bit = 584, width = 8 },
    { name = "ctrl_credit_grain_size_vl0", notation = "hex", bit = 296, width = 8 },
    { name = "ctrl_credit_grain_size_vl1", notation = "hex", bit = 288, width = 8 },
    { name = "ctrl_credit_grain_size_vl2", notation = "hex", bit = 280, width = 8 },
    { name = "ctrl_credit_grain_size_vl3", notation = "hex", bit = 272, width = 8 },
    { name = "ctrl_credit_grain_size_vl4", notation = "hex", bit = 264, width = 8 },
    { name = "ctrl_credit_grain_size_vl5", notation = "hex", bit = 256, width = 8 },
    { name = "ctrl_credit_grain_size_vl6", notation = "hex", bit = 248, width = 8 },
    { name = "ctrl_credit_grain_size_vl7", notation = "hex", bit = 240, width = 8 },
    { name = "ctrl_credit_grain_size_vl8", notation = "hex", bit = 232, width = 8 },
    { name = "ctrl_credit_grain_size_vl9", notation = "hex", bit = 224, width = 8 },
    { name = "ctrl_credit_grain_size_vl10", notation = "hex", bit = 216, width = 8 },
    { name = "ctrl_credit_grain_size_vl11", notation = "hex", bit = 208, width = 8 },
    { name = "ctrl_credit_grain_size_vl12", notation = "hex", bit = 200, width = 8 },
    { name = "ctrl_credit_grain_size_vl13", notation = "hex", bit = 192, width = 8 },
    { name = "ctrl_credit_grain_size_vl14", notation = "hex", bit = 456, width = 8 },
    { name = "ctrl_credit_grain_size_vl15", notation = "hex", bit = 448, width = 8 },
    { name = "data_credit_grain_size_vl0", notation = "hex", bit = 440, width = 8 },
    { name = "data_credit_grain_size_vl1", notation = "hex", bit = 432, width = 8 },
    { name = "data_credit_grain_size_vl2", notation = "hex", bit = 424, width = 8 },
    { name = "data_credit_grain_size_vl3", notation = "hex", bit = 416, width = 8 },
    { name = "data_credit_grain_size_vl4", notation = "hex", bit = 408, width = 8 },
    { name = "data_credit_grain_size_vl5", notation = "hex", bit = 400, width = 8 },
    { name = "data_credit_grain_size_vl6", notation = "hex", bit = 392, width = 8 },
    { name = "data_credit_grain_size_vl7", notation = "hex", bit = 384, width = 8 },
    { name = "data_credit_grain_size_vl8", notation = "hex", bit = 376, width = 8 },
    { name = "data_credit_grain_size_vl9", notation = "hex", bit = 368, width = 8 },
    { name = "data_credit_grain_size_vl10", notation = "hex", bit = 360, width = 8 },
    { name = "data_credit_grain_size_vl11", notation = "hex", bit = 352, width = 8 },
    { name = "data_credit_grain_size_vl12", notation = "hex", bit = 616, width = 8 },
    { name = "data_credit_grain_size_vl13", notation = "hex", bit = 608, width = 8 },
    { name = "data_credit_grain_size_vl14", notation = "hex", bit = 600, width = 8 },
    { name = "data_credit_grain_size_vl15", notation = "hex", bit = 592, width = 8 },
}

headers["bcrc"] = {
    length = 4,
    { name = "error_flag", notation = "decimal", bit = 1, width = 1 },
    { name = "crc30", notation = "hex", bit = 2, width = 30 },
}

headers["end"] = {
    length = 1,
    { name = "error_flag", notation = "decimal", bit = 1, width = 1 },
}

headers["neighbour"] = {
    length = 34,
    { name = "protocol", notation = "decimal", bit = 0, width = 16, codes = { [256] = "DHCPv4", [257] = "DHCPv6", [258] = "IP notify", [260] = "link aggregation", [262] = "NPI configuration" } },
    { name = "destination_guid", notation = "hex", bit = 16, width = 128 },
    { name = "source_guid", notation = "hex", bit = 144, width = 128 },
}

headers["nth16"] = {
    length = 8,
    { name = "scna", notation = "hex", bit = 0, width = 16 },
    { name = "dcna", notation = "hex", bit = 16, width = 16 },
    { name = "cci", notation = "hex", bit = 32, width = 16 },
    { name = "lbf", notation = "decimal", bit = 48, width = 8 },
    { name = "sl", notation = "decimal", bit = 56, width = 4 },
    { name = "mgmt", notation = "decimal", bit = 60, width = 1 },
    { name = "nlp", notation = "decimal", bit = 61, width = 3 },
}

headers["nth24"] = {
    length = 10,
    { name = "scna", notation = "hex", bit = 0, width = 24 },
    { name = "dcna", notation = "hex", bit = 24, width = 24 },
    { name = "cci", notation = "hex", bit = 48, width = 16 },
    { name = "lbf", notation = "decimal", bit = 64, width = 8 },
    { name = "sl", notation = "decimal", bit = 72, width = 4 },
    { name = "nlp", notation = "decimal", bit = 77, width = 3, codes = { [0] = "CTPH", [2] = "RTPH" } },
}

headers["nth_ip"] = {
    length = 6,
    { name = "cci", notation = "hex", bit = 0, width = 16 },
    { name = "npi", notation = "hex", bit = 23, width = 25 },
}

headers["cci_caqm"] = {
    length = 2,
    { name = "mode", notation = "decimal", bit = 0, width = 3, codes = { [0] = "CAQM", [2] = "FECN_RTT", [4] = "FECN" } },
    { name = "loc", notation = "decimal", bit = 3, width = 1 },
    { name = "enable", notation = "decimal", bit = 5, width = 1 },
    { name = "c", notation = "decimal", bit = 6, width = 1 },
    { name = "i", notation = "decimal", bit = 7, width = 1 },
    { name = "hint", notation = "decimal", bit = 8, width = 8 },
}

headers["cci_fecn_rtt"] = {
    length = 2,
    { name = "mode", notation = "decimal", bit = 0, width = 3, codes = { [0] = "CAQM", [2] = "FECN_RTT", [4] = "FECN" } },
    { name = "loc", notation = "decimal", bit = 3, width = 1 },
    { name = "timestamp", notation = "decimal", bit = 4, width = 10 },
    { name = "fecn", notation = "decimal", bit = 14, width = 2, codes = { [0] = "unmarkable", [1] = "light", [2] = "none", [3] = "severe" } },
}

headers["cci_fecn"] = {
    length = 2,
    { name = "mode", notation = "decimal", bit = 0, width = 3, codes = { [0] = "CAQM", [2] = "FECN_RTT", [4] = "FECN" } },
    { name = "loc", notation = "decimal", bit = 3, width = 1 },
    { name = "fecn", notation = "decimal", bit = 14, width = 2, codes = { [0] = "unmarkable", [1] = "light", [2] = "none", [3] = "severe" } },
}

headers["ipv4"] = {
    length = 20,
    { name = "version", notation = "decimal", bit = 0, width = 4 },
    { name = "ihl", notation = "decimal", bit = 4, width = 4 },
    { name = "tos", notation = "hex", bit = 8, width = 8 },
    { name = "total_length", notation = "decimal", bit = 16, width = 16 },
    { name = "identification", notation = "decimal", bit = 32, width = 16 },
    { name = "flags", notation = "decimal", bit = 48, width = 3 },
    { name = "fragment_offset", notation = "decimal", bit = 51, width = 13 },
    { name = "ttl", notation = "decimal", bit = 64, width = 8 },
    { name = "protocol", notation = "decimal", bit = 72, width = 8 },
    { name = "checksum", notation = "hex", bit = 80, width = 16 },
    { name = "source", notation = "ip_address", bit = 96, width = 32 },
    { name = "destination", notation = "ip_address", bit = 128, width = 32 },
}

headers["ipv6"] = {
    length = 40,
    { name = "version", notation = "decimal", bit = 0, width = 4 },
    { name = "traffic_class", notation = "hex", bit = 4, width = 8 },
    { name = "flow_label", notation = "hex", bit = 12, width = 20 },
    { name = "payload_length", notation = "decimal", bit = 32, width = 16 },
    { name = "next_header", notation = "decimal", bit = 48, width = 8 },
    { name = "hop_limit", notation = "decimal", bit = 56, width = 8 },
    { name = "source", notation = "ip_address", bit = 64, width = 128 },
    { name = "destination", notation = "ip_address", bit = 192, width = 128 },
}

headers["udp"] = {
    length = 8,
    { name = "source_port", notation = "decimal", bit = 0, width = 16 },
    { name = "destination_port", notation = "decimal", bit = 16, width = 16 },
    { name = "length", notation = "decimal", bit = 32, width = 16 },
    { name = "checksum", notation = "hex", bit = 48, width = 16 },
}

headers["rtph"] = {
    length = 16,
    { name = "tp_opcode", notation = "decimal", bit = 0, width = 8, codes = { [0] = "UTP data", [1] = "RTP data", [2] = "TPACK or TPNAK", [3] = "TPACK-CC or TPNAK-CC", [5] = "TPSACK", [6] = "TPSACK-CC", [8] = "CNP", [129] = "RTP data, last" } },
    { name = "tp_ver", notation = "decimal", bit = 8, width = 2 },
    { name = "padding", notation = "decimal", bit = 10, width = 2 },
    { name = "nlp", notation = "decimal", bit = 12, width = 4, codes = { [0] = "TAH", [1] = "UPIH32, EIDH256", [2] = "UPIH16, EIDH40", [3] = "CIPH" } },
    { name = "src_tpn", notation = "hex", bit = 16, width = 24 },
    { name = "dst_tpn", notation = "hex", bit = 40, width = 24 },
    { name = "a", notation = "decimal", bit = 64, width = 1 },
    { name = "f", notation = "decimal", bit = 65, width = 1 },
    { name = "psn", notation = "decimal", bit = 72, width = 24 },
    { name = "rspst", notation = "decimal", bit = 96, width = 3, codes = { [0] = "success", [1] = "receiver not ready", [2] = "page fault", [3] = "TPNAK or transaction error", [5] = "carries a TAACK" } },
    { name = "rspinfo", notation = "decimal", bit = 99, width = 5 },
    { name = "tpmsn", notation = "decimal", bit = 104, width = 24 },
}

headers["utph"] = {
    length = 16,
    { name = "tp_opcode", notation = "decimal", bit = 0, width = 8, codes = { [0] = "UTP data", [1] = "RTP data", [2] = "TPACK or TPNAK", [3] = "TPACK-CC or TPNAK-CC", [5] = "TPSACK", [6] = "TPSACK-CC", [8] = "CNP", [129] = "RTP data, last" } },
    { name = "tp_ver", notation = "decimal", bit = 8, width = 2 },
    { name = "padding", notation = "decimal", bit = 10, width = 2 },
    { name = "nlp", notation = "decimal", bit = 12, width = 4, codes = { [0] = "TAH", [1] = "UPIH32, EIDH256", [2] = "UPIH16, EIDH40", [3] = "CIPH" } },
}

headers["ctph"] = {
    length = 1,
    { name = "tp_opcode", notation = "decimal", bit = 0, width = 2, codes = { [0] = "data", [1] = "CNP" } },
    { name = "padding", notation = "decimal", bit = 2, width = 2 },
    { name = "nlp", notation = "decimal", bit = 4, width = 4, codes = { [0] = "TAH", [1] = "UPIH32, EIDH256", [2] = "UPIH16, EIDH40", [3] = "CIPH" } },
}

headers["cetph_ldcp"] = {
    length = 8,
    { name = "ack_seq", notation = "decimal", bit = 0, width = 32 },
    { name = "ce_seq", notation = "decimal", bit = 32, width = 32 },
}

headers["cetph_caqm"] = {
    length = 8,
    { name = "ack_seq", notation = "decimal", bit = 0, width = 32 },
    { name = "loc", notation = "decimal", bit = 38, width = 1 },
    { name = "i", notation = "decimal", bit = 39, width = 1 },
    { name = "c", notation = "decimal", bit = 40, width = 8 },
    { name = "hint", notation = "decimal", bit = 48, width = 16 },
}

headers["cetph_cnp"] = {
    length = 16,
    { name = "ecn", notation = "decimal", bit = 0, width = 2, codes = { [0] = "none", [1] = "minor", [3] = "severe" } },
    { name = "loc", notation = "decimal", bit = 2, width = 1 },
}

headers["saetph"] = {
    length = 12,
    { name = "bitmap_size", notation = "decimal", bit = 5, width = 3 },
    { name = "max_rcv_psn", notation = "decimal", bit = 8, width = 24 },
    { name = "bitmap", notation = "bytes", bit = 32 },
}

headers["upih16"] = {
    length = 2,
    { name = "upi", notation = "hex", bit = 1, width = 15 },
}

headers["upih32"] = {
    length = 4,
    { name = "upi", notation = "hex", bit = 8, width = 24 },
}

headers["eidh40"] = {
    length = 5,
    { name = "seid", notation = "hex", bit = 0, width = 20 },
    { name = "deid", notation = "hex", bit = 20, width = 20 },
}

headers["eidh256"] = {
    length = 32,
    { name = "seid", notation = "hex", bit = 0, width = 128 },
    { name = "deid", notation = "hex", bit = 128, width = 128 },
}

headers["scan"] = {
    length = 4,
    { name = "r", notation = "decimal", bit = 11, width = 1 },
    { name = "type", notation = "decimal", bit = 12, width = 4 },
    { name = "hops", notation = "decimal", bit = 16, width = 8 },
    { name = "step", notation = "decimal", bit = 24, width = 8 },
    { name = "ports", notation = "bytes", bit = 32 },
}

headers["btah"] = {
    length = 8,
    { name = "ta_opcode", notation = "decimal", bit = 0, width = 8, codes = { [0] = "Send", [1] = "Send_with_immediate", [3] = "Write", [4] = "Write_with_immediate", [5] = "Write_with_notify", [6] = "Read", [7] = "Atomic_compare_swap", [8] = "Atomic_swap", [9] = "Atomic_store", [10] = "Atomic_load", [11] = "Atomic_fetch_add", [12] = "Atomic_fetch_sub", [13] = "Atomic_fetch_and", [14] = "Atomic_fetch_or", [15] = "Atomic_fetch_xor", [16] = "Management", [17] = "TAACK", [18] = "Read_response", [19] = "Atomic_response", [20] = "Write_with_be", [21] = "Prefetch_tgt", [23] = "Writeback", [24] = "Writeback_with_be" } },
    { name = "ta_ver", notation = "decimal", bit = 8, width = 2 },
    { name = "ee_bits", notation = "decimal", bit = 10, width = 2 },
    { name = "tv_en", notation = "decimal", bit = 12, width = 1 },
    { name = "poison", notation = "decimal", bit = 13, width = 1 },
    { name = "ud_flag", notation = "decimal", bit = 15, width = 1 },
    { name = "ini_tassn", notation = "decimal", bit = 16, width = 16 },
    { name = "no_taack", notation = "decimal", bit = 32, width = 1 },
    { name = "odr", notation = "decimal", bit = 33, width = 3, codes = { [0] = "NO", [1] = "RO", [2] = "SO", [4] = "NO, ordered completion", [5] = "RO, ordered completion", [6] = "SO, ordered completion" } },
    { name = "mt_en", notation = "decimal", bit = 36, width = 1 },
    { name = "fce", notation = "decimal", bit = 37, width = 1 },
    { name = "retry", notation = "decimal", bit = 38, width = 1 },
    { name = "alloc", notation = "decimal", bit = 39, width = 1 },
    { name = "e_bit", notation = "decimal", bit = 41, width = 1 },
    { name = "ini_rc_type", notation = "decimal", bit = 42, width = 2 },
    { name = "ini_rc_id", notation = "hex", bit = 44, width = 20 },
}

headers["btah_compact"] = {
    length = 4,
    { name = "ta_opcode", notation = "decimal", bit = 0, width = 8, codes = { [0] = "Send", [1] = "Send_with_immediate", [3] = "Write", [4] = "Write_with_immediate", [5] = "Write_with_notify", [6] = "Read", [7] = "Atomic_compare_swap", [8] = "Atomic_swap", [9] = "Atomic_store", [10] = "Atomic_load", [11] = "Atomic_fetch_add", [12] = "Atomic_fetch_sub", [13] = "Atomic_fetch_and", [14] = "Atomic_fetch_or", [15] = "Atomic_fetch_xor", [16] = "Management", [17] = "TAACK", [18] = "Read_response", [19] = "Atomic_response", [20] = "Write_with_be", [21] = "Prefetch_tgt", [23] = "Writeback", [24] = "Writeback_with_be" } },
    { name = "ta_ver", notation = "decimal", bit = 8, width = 2 },
    { name = "ee_bits", notation = "decimal", bit = 10, width = 2 },
    { name = "tv_en", notation = "decimal", bit = 12, width = 1 },
    { name = "poison", notation = "decimal", bit = 13, width = 1 },
    { name = "ud_flag", notation = "decimal", bit = 15, width = 1 },
    { name = "ini_tassn", notation = "decimal", bit = 16, width = 16 },
}

headers["atah"] = {
    length = 8,
    { name = "ta_opcode", notation = "decimal", bit = 0, width = 8, codes = { [0] = "Send", [1] = "Send_with_immediate", [3] = "Write", [4] = "Write_with_immediate", [5] = "Write_with_notify", [6] = "Read", [7] = "Atomic_compare_swap", [8] = "Atomic_swap", [9] = "Atomic_store", [10] = "Atomic_load", [11] = "Atomic_fetch_add", [12] = "Atomic_fetch_sub", [13] = "Atomic_fetch_and", [14] = "Atomic_fetch_or", [15] = "Atomic_fetch_xor", [16] = "Management", [17] = "TAACK", [18] = "Read_response", [19] = "Atomic_response", [20] = "Write_with_be", [21] = "Prefetch_tgt", [23] = "Writeback", [24] = "Writeback_with_be" } },
    { name = "ta_ver", notation = "decimal", bit = 8, width = 2 },
    { name = "sv", notation = "decimal", bit = 12, width = 1 },
    { name = "poison", notation = "decimal", bit = 13, width = 1 },
    { name = "ini_tassn", notation = "decimal", bit = 16, width = 16 },
    { name = "rspst", notation = "decimal", bit = 32, width = 3, codes = { [0] = "success", [1] = "receiver not ready", [2] = "page fault", [3] = "completer error", [5] = "accepted" } },
    { name = "rspinfo", notation = "decimal", bit = 35, width = 5 },
    { name = "ini_rc_type", notation = "decimal", bit = 42, width = 2 },
    { name = "ini_rc_id", notation = "hex", bit = 44, width = 20 },
}

headers["atah_compact"] = {
    length = 4,
    { name = "ta_opcode", notation = "decimal", bit = 0, width = 8, codes = { [0] = "Send", [1] = "Send_with_immediate", [3] = "Write", [4] = "Write_with_immediate", [5] = "Write_with_notify", [6] = "Read", [7] = "Atomic_compare_swap", [8] = "Atomic_swap", [9] = "Atomic_store", [10] = "Atomic_load", [11] = "Atomic_fetch_add", [12] = "Atomic_fetch_sub", [13] = "Atomic_fetch_and", [14] = "Atomic_fetch_or", [15] = "Atomic_fetch_xor", [16] = "Management", [17] = "TAACK", [18] = "Read_response", [19] = "Atomic_response", [20] = "Write_with_be", [21] = "Prefetch_tgt", [23] = "Writeback", [24] = "Writeback_with_be" } },
    { name = "ta_ver", notation = "decimal", bit = 8, width = 2 },
    { name = "status", notation = "decimal", bit = 10, width = 2, codes = { [0] = "done", [1] = "denied" } },
    { name = "poison", notation = "decimal", bit = 13, width = 1 },
    { name = "ini_tassn", notation = "decimal", bit = 16, width = 16 },
}

headers["udetah"] = {
    length = 4,
    { name = "ud", notation = "hex", bit = 0, width = 32 },
    { name = "sub_op", notation = "decimal", bit = 8, width = 4 },
}

headers["mtetah"] = {
    length = 4,
    { name = "hint", notation = "decimal", bit = 0, width = 8 },
    { name = "tgt_tc_type", notation = "decimal", bit = 10, width = 2 },
    { name = "tgt_tc_id", notation = "hex", bit = 12, width = 20 },
}

headers["taidetah"] = {
    length = 4,
    { name = "taid", notation = "decimal", bit = 16, width = 16 },
}

headers["ofstetah"] = {
    length = 4,
    { name = "offset", notation = "decimal", bit = 8, width = 24 },
}

headers["maetah"] = {
    length = 16,
    { name = "address", notation = "hex", bit = 0, width = 64 },
    { name = "token_id", notation = "hex", bit = 68, width = 20 },
    { name = "length", notation = "decimal", bit = 96, width = 32 },
}

headers["maetah_compact"] = {
    length = 12,
    { name = "address", notation = "aligned_address", bit = 0, width = 58 },
    { name = "affinity_hint", notation = "decimal", bit = 58, width = 2 },
    { name = "so", notation = "decimal", bit = 60, width = 1 },
    { name = "length", notation = "decimal", bit = 61, width = 3 },
    { name = "token_id", notation = "hex", bit = 76, width = 20 },
}

headers["immetah"] = {
    length = 16,
    { name = "immediate_data", notation = "hex", bit = 0, width = 64 },
    { name = "immediate_token_value", notation = "hex", bit = 64, width = 32 },
    { name = "msg_length", notation = "decimal", bit = 96, width = 32 },
}

headers["ntfetah"] = {
    length = 24,
    { name = "address", notation = "hex", bit = 0, width = 64 },
    { name = "notify_token_id", notation = "hex", bit = 68, width = 20 },
    { name = "notify_token_value", notation = "hex", bit = 96, width = 32 },
    { name = "notify_data", notation = "hex", bit = 128, width = 64 },
}

headers["tvetah"] = {
    length = 4,
    { name = "token_value", notation = "hex", bit = 0, width = 32 },
}

headers["beetah"] = {
    length = 8,
    { name = "be", notation = "bytes", bit = 0 },
}

headers["mgmtetah"] = {
    length = 4,
    { name = "sub_code", notation = "decimal", bit = 0, width = 4 },
    { name = "code", notation = "decimal", bit = 4, width = 3, codes = { [0] = "error", [1] = "link", [2] = "configuration", [3] = "vendor", [4] = "exchange", [5] = "security", [6] = "pool" } },
    { name = "rsp", notation = "decimal", bit = 7, width = 1 },
    { name = "status", notation = "decimal", bit = 8, width = 8 },
    { name = "pdu_length", notation = "decimal", bit = 20, width = 12 },
}

faults.TRUNCATED = "the frame ends inside a header or its ICRC"
faults.RESERVED_PLENGTH = "PLENGTH is not the code of any payload length"
faults.LENGTH_MISMATCH = "the length of the frame is not the one that its first header gives"
faults.RESERVED_CFG = "CFG is reserved"
faults.BAD_CONTROL_BLOCK = "the LCH has wrong fixed bits, a reserved type, or the wrong length for its type"
faults.RESERVED_NTH_NLP = "the network header's NLP is reserved"
faults.BAD_IP_HEADER = "the IP version disagrees with CFG, or IHL is below 5"
faults.BAD_IP_LENGTH = "the IP header's length disagrees with the frame's"
faults.BAD_UDP_LENGTH = "the UDP length disagrees with the frame's"
faults.RESERVED_SCAN_TYPE = "the scan header's Type is reserved"
faults.BAD_TP_VERSION = "TPVer is not 0"
faults.RESERVED_TP_OPCODE = "TPOpcode is reserved"
faults.RESERVED_TP_NLP = "the transport header's NLP is reserved"
faults.RESERVED_TP_STATUS = "the acknowledgement's RSPST or RSPINFO is reserved"
faults.RESERVED_BITMAP_SIZE = "BitMapSize is reserved"
faults.BAD_PADDING = "Padding is longer than what follows the transport header"
faults.TRAILING_BYTES = "bytes follow the headers of an acknowledgement or a CNP"
faults.ENCRYPTED = "the rest is behind a CIPH, which cannot be read"
faults.TRUNCATED_TRANSACTION = "the frame ends inside a transaction header"
faults.BAD_TA_VERSION = "TAver is not 0"
faults.RESERVED_TA_OPCODE = "TAOpcode is reserved, or has no compact form"
faults.RESERVED_TA_FIELD = "EE_bits, ODR, INI_RC_Type or TGT_TC_Type is reserved"
faults.BAD_TA_FLAGS = "MT_EN or TV_EN disagrees with TAOpcode"
faults.BAD_BYTE_ENABLE_LENGTH = "byte enables need a Length that is a power of two, from 64 on"
faults.UNEXPECTED_PAYLOAD = "a payload follows a transaction that has none"

return { headers = headers, faults = faults }
