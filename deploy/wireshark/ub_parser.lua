-- Finds the headers in a string of bytes, by the same rules as `ubswitch decode`.

local bytes = require("ub_bytes")
local layouts = require("ub_layouts")

local ICRC_BYTES, UDP, UB_PORT = 4, 17, 4792

-- A frame being read: `headers` so far, then `remaining` bytes from `position`. Reading ends at the
-- first `fault`, which is a key of layouts.faults.
local Frame = {}
Frame.__index = Frame

local function check(condition, fault)
    if not condition then
        error({ fault = fault }, 0)
    end
end

function Frame:need(length)
    check(self.remaining >= length, self.in_transaction and "TRUNCATED_TRANSACTION" or "TRUNCATED")
end

function Frame:skip(length)
    self:need(length)
    self.position, self.remaining = self.position + length, self.remaining - length
end

-- Notes a header that shares its bytes with another.
function Frame:mark(kind, at, length)
    self.offsets[kind] = at
    table.insert(self.headers, { kind = kind, at = at, length = length or layouts.headers[kind].length })
end

function Frame:take(kind, length)
    local at = self.position
    self:skip(length or layouts.headers[kind].length)
    self:mark(kind, at, length)
end

function Frame:take_each(kinds)
    for kind in kinds:gmatch("%S+") do
        self:take(kind)
    end
end

function Frame:get(kind, name)
    return bytes.field(self.data, self.offsets[kind], kind, name)
end

-- A field of the header that comes next.
function Frame:peek(kind, name)
    self:need(layouts.headers[kind].length)
    return (bytes.field(self.data, self.position, kind, name))
end

function Frame:trim_icrc()
    self:need(ICRC_BYTES)
    self.remaining, self.has_icrc = self.remaining - ICRC_BYTES, true
end

function Frame:trim_padding(kind)
    local padding = self:get(kind, "padding")
    check(self.remaining >= padding, "BAD_PADDING")
    self.remaining = self.remaining - padding
end

-- Transactions (sections 7.2 and 7.4). By TAOpcode: the headers after any UDETAH, and what else holds.

local ATOMIC = { "taidetah maetah", compact = true }
local REQUESTS = {
    [0x00] = { "mtetah ofstetah" },
    [0x01] = { "mtetah ofstetah immetah" },
    [0x03] = { "maetah", compact = true },
    [0x04] = { "mtetah maetah immetah" },
    [0x05] = { "maetah ntfetah" },
    [0x06] = { "taidetah ofstetah maetah", compact = true, no_payload = true },
    [0x10] = { "mgmtetah", no_token = true },
    [0x14] = { "maetah", compact = true, byte_enables = true },
    [0x15] = { "maetah", compact = true, no_payload = true, no_token = true },
    [0x17] = { "maetah", compact = true },
    [0x18] = { "maetah", compact = true, byte_enables = true },
}
for opcode = 0x07, 0x0F do
    REQUESTS[opcode] = ATOMIC
end
local RESPONSES = {
    [0x11] = { "", no_payload = true },
    [0x12] = { "taidetah ofstetah" },
    [0x13] = { "taidetah" },
}

local function byte_enables(frame, is_compact)
    local access = is_compact and 64 * 2 ^ frame:get("maetah_compact", "length") or frame:get("maetah", "length")
    local power = 64
    while power < access do
        power = power * 2
    end
    check(power == access, "BAD_BYTE_ENABLE_LENGTH")
    frame:take("beetah", math.floor(math.min(access / 8, 128)))
end

local function request(frame, btah, form, is_compact)
    if frame:get(btah, "ud_flag") == 1 then
        frame:take("udetah")
    end
    check(form and (form.compact or not is_compact), "RESERVED_TA_OPCODE")
    frame:take_each(is_compact and "maetah_compact" or form[1])
    if frame:get(btah, "tv_en") == 1 then
        check(not form.no_token, "BAD_TA_FLAGS")
        frame:take("tvetah")
    end
    if form.byte_enables then
        byte_enables(frame, is_compact)
    end
    check(frame:get(btah, "ee_bits") ~= 2, "RESERVED_TA_FIELD")
    if not is_compact then
        local has_target = frame.offsets.mtetah ~= nil
        check((frame:get(btah, "mt_en") == 1) == has_target, "BAD_TA_FLAGS")
        check(frame:get(btah, "odr") % 4 ~= 3 and frame:get(btah, "ini_rc_type") ~= 3, "RESERVED_TA_FIELD")
        check(not has_target or frame:get("mtetah", "tgt_tc_type") ~= 3, "RESERVED_TA_FIELD")
    end
end

local function transaction(frame, is_compact)
    frame.in_transaction = true
    local suffix = is_compact and "_compact" or ""
    local opcode = frame:peek("btah" .. suffix, "ta_opcode")
    local response = RESPONSES[opcode]
    local kind = (response and "atah" or "btah") .. suffix
    frame:take(kind)
    check(frame:get(kind, "ta_ver") == 0, "BAD_TA_VERSION")
    if not response then
        request(frame, kind, REQUESTS[opcode], is_compact)
    elseif not is_compact then
        frame:take_each(response[1])
    end
    check(frame.remaining == 0 or not (response or REQUESTS[opcode]).no_payload, "UNEXPECTED_PAYLOAD")
end

-- Transport (section 6.2).

local UTP_DATA, RTP_DATA, TPACK, TPACK_CC, TPSACK, TPSACK_CC, CNP = 0, 1, 2, 3, 5, 6, 8
local CTP_DATA, CTP_CNP = 0, 1
local NLP_SHORT_IDS, NLP_CIPH = 2, 3
local HEADERS_BY_NLP = { [0] = "", "upih32 eidh256", "upih16 eidh40" }
local MAX_RSPINFO_BY_RSPST = { [0] = 31, [1] = 19, [2] = 19, [3] = 2, [5] = 2 }

local function transport_data(frame, nlp)
    check(nlp ~= NLP_CIPH, "ENCRYPTED")
    check(HEADERS_BY_NLP[nlp], "RESERVED_TP_NLP")
    frame:take_each(HEADERS_BY_NLP[nlp])
    transaction(frame, false)
end

local function transport_response(frame, opcode)
    local is_ack, is_sack = opcode == TPACK or opcode == TPACK_CC, opcode == TPSACK or opcode == TPSACK_CC
    check(is_ack or is_sack or opcode == CNP, "RESERVED_TP_OPCODE")
    if is_ack then
        local most = MAX_RSPINFO_BY_RSPST[frame:get("rtph", "rspst")]
        check(most and frame:get("rtph", "rspinfo") <= most, "RESERVED_TP_STATUS")
    end
    if opcode == CNP then
        frame:take("cetph_cnp")
    elseif opcode == TPACK_CC or opcode == TPSACK_CC then
        -- Nothing tells these two apart.
        frame:take("cetph_ldcp")
        frame:mark("cetph_caqm", frame.offsets.cetph_ldcp)
    end
    if is_sack then
        local size = frame:peek("saetph", "bitmap_size")
        check(size <= 4, "RESERVED_BITMAP_SIZE")
        frame:take("saetph", 4 + bit.lshift(8, size))
    end
    check(frame.remaining == 0, "TRAILING_BYTES")
end

local function rtp_or_utp(frame)
    local opcode = frame:peek("rtph", "tp_opcode")
    local kind = opcode == UTP_DATA and "utph" or "rtph"
    frame:take(kind)
    check(frame:get(kind, "tp_ver") == 0, "BAD_TP_VERSION")
    frame:trim_padding(kind)
    if kind == "rtph" and opcode % 128 ~= RTP_DATA then
        transport_response(frame, opcode)
    elseif kind == "utph" or frame:get("rtph", "f") == 0 then -- The body of a fake packet means nothing.
        local nlp = frame:get(kind, "nlp")
        check(nlp ~= NLP_SHORT_IDS, "RESERVED_TP_NLP")
        transport_data(frame, nlp)
    end
end

local function ctp(frame)
    frame:take("ctph")
    frame:trim_padding("ctph")
    local opcode = frame:get("ctph", "tp_opcode")
    if opcode == CTP_DATA then
        transport_data(frame, (frame:get("ctph", "nlp")))
    else
        check(opcode == CTP_CNP, "RESERVED_TP_OPCODE")
        transport_response(frame, CNP)
    end
end

-- Network (section 5).

local CCI_OFFSETS = { nth16 = 4, nth24 = 6, nth_ip = 0 }
local CCI_BY_MODE = { [0] = "cci_caqm", [2] = "cci_fecn_rtt", [4] = "cci_fecn" }

local function take_nth(frame, kind)
    frame:take(kind)
    local at = frame.offsets[kind] + CCI_OFFSETS[kind]
    local cci = CCI_BY_MODE[bytes.field(frame.data, at, "cci_fecn", "mode")]
    if cci then
        frame:mark(cci, at)
    end
end

local function enumeration(frame)
    frame:take("upih16")
    frame:skip(2)
    local port_type = frame:peek("scan", "type")
    check(port_type <= 2, "RESERVED_SCAN_TYPE")
    local list_bytes = 4 * math.ceil(frame:peek("scan", "hops") * bit.lshift(4, port_type) / 32)
    frame:take("scan", 4 + list_bytes * (1 + frame:peek("scan", "r")))
end

local function compact_network(kind, readers_by_nlp, has_icrc)
    return function(frame)
        take_nth(frame, kind)
        if has_icrc then
            frame:trim_icrc()
        end
        local read = readers_by_nlp[frame:get(kind, "nlp")]
        check(read, "RESERVED_NTH_NLP")
        read(frame)
    end
end

local function udp(frame)
    frame:take("udp")
    if frame:get("udp", "destination_port") == UB_PORT then
        check(frame:get("udp", "length") == 8 + frame.remaining, "BAD_UDP_LENGTH")
        frame:trim_icrc()
        rtp_or_utp(frame)
    end
end

local function ipv4(frame)
    take_nth(frame, "nth_ip")
    local length = 4 * frame:peek("ipv4", "ihl")
    frame:take("ipv4", math.max(length, 20))
    check(frame:get("ipv4", "version") == 4 and length >= 20, "BAD_IP_HEADER")
    check(frame:get("ipv4", "total_length") == length + frame.remaining, "BAD_IP_LENGTH")
    local is_fragment = frame:get("ipv4", "flags") % 2 == 1 or frame:get("ipv4", "fragment_offset") ~= 0
    if frame:get("ipv4", "protocol") == UDP and not is_fragment then
        udp(frame)
    end
end

local function ipv6(frame)
    take_nth(frame, "nth_ip")
    frame:take("ipv6")
    check(frame:get("ipv6", "version") == 6, "BAD_IP_HEADER")
    check(frame:get("ipv6", "payload_length") == frame.remaining, "BAD_IP_LENGTH")
    if frame:get("ipv6", "next_header") == UDP then
        udp(frame)
    end
end

local NETWORKS_BY_CFG = {
    [3] = ipv4,
    [4] = ipv6,
    [5] = function(frame) frame:take("neighbour") end,
    [6] = compact_network("nth16", { [0] = ctp, [1] = enumeration }, true),
    [7] = compact_network("nth24", { [0] = ctp, [2] = rtp_or_utp }, true),
    [9] = compact_network("nth16", { [0] = function(frame) transaction(frame, true) end }, false),
}

-- Link (section 4.3).

local EMPTY_BLOCKS = { [0x00] = true, [0x01] = true, [0x10] = true }
local BLOCKS_BY_TYPE = {
    [0x11] = "retry_req",
    [0x12] = "retry_ack",
    [0x24] = "crd_ack",
    [0x30] = "param_exchg",
    [0x41] = "lane_manage",
    [0x50] = "block_mode_chg",
    [0xC8] = "init",
}

local function control_block(frame)
    local data = frame.data
    frame:take("lch")
    check(bytes.bits(data, 0, 0, 1) == 0 and bytes.bits(data, 0, 6, 6) == 0x20, "BAD_CONTROL_BLOCK")
    frame.stated_length = bytes.block_length(data, 0)
    check(frame.stated_length == #data, "LENGTH_MISMATCH")
    local block_type = frame:get("lch", "type")
    local kind = BLOCKS_BY_TYPE[block_type]
    if kind then
        local spare = #data - layouts.headers[kind].length
        check(spare == 0 or spare > 0 and (kind == "param_exchg" or kind == "init"), "BAD_CONTROL_BLOCK")
        frame:mark(kind, 0, #data)
    else
        check(EMPTY_BLOCKS[block_type] and #data == 20, "BAD_CONTROL_BLOCK")
    end
    if kind == "crd_ack" then
        frame:mark("crd_num", 6)
    end
    frame:skip(frame.remaining - 4)
    frame:take("bcrc")
end

local function block_or_frame(frame)
    local cfg = frame:peek("lph", "cfg")
    if cfg == 0 then
        return control_block(frame)
    end
    frame:take("lph")
    check(NETWORKS_BY_CFG[cfg], "RESERVED_CFG")
    NETWORKS_BY_CFG[cfg](frame)
end

local function parse(data, read)
    local frame = setmetatable({ data = data, position = 0, remaining = #data, headers = {}, offsets = {} }, Frame)
    local is_sound, problem = pcall(read, frame)
    if not is_sound then
        frame.fault = type(problem) == "table" and problem.fault or error(problem, 0)
    end
    return frame
end

local parser = {}

-- A frame from its LPH on, or a control block.
function parser.frame(data)
    local frame = parse(data, block_or_frame)
    -- A wrong length is the first fault, but the headers behind it are worth showing.
    if frame.offsets.lph then
        frame.stated_length = bytes.frame_length(data, 0)
        if frame.stated_length ~= #data then
            frame.fault = frame.stated_length and "LENGTH_MISMATCH" or "RESERVED_PLENGTH"
        end
    end
    return frame
end

-- UB over Ethernet, from its IP header on.
function parser.uboe(data, ip_kind, ip_length)
    return parse(data, function(frame)
        frame:take(ip_kind, ip_length)
        udp(frame)
    end)
end

return parser
