-- Shows a frame's headers as the fields ub.KIND.NAME, with the names that `ubswitch decode` uses.

local bytes = require("ub_bytes")
local checksums = require("ub_checksums")
local layouts = require("ub_layouts")
local parser = require("ub_parser")

local frames = {}

local protocol, fields, experts

local function declare_field(kind, field)
    local filter = "ub." .. kind .. "." .. field.name
    if field.notation == "ip_address" then
        return ProtoField[field.width == 32 and "ipv4" or "ipv6"](filter, field.name)
    elseif not field.width or field.width > 64 or field.notation == "bytes" then
        return ProtoField.bytes(filter, field.name)
    end
    local size = field.width > 32 and 64 or 8 * math.ceil(field.width / 8)
    return ProtoField["uint" .. size](filter, field.name, field.notation == "decimal" and base.DEC or base.HEX, field.codes)
end

function frames.declare(ub)
    protocol = ub
    fields = {
        length = ProtoField.uint32("ub.length", "length"),
        payload_length = ProtoField.uint32("ub.payload_length", "payload_length"),
        payload = ProtoField.bytes("ub.payload", "payload"),
        icrc = ProtoField.uint32("ub.icrc", "icrc", base.HEX),
        icrc_ok = ProtoField.bool("ub.icrc_ok", "icrc_ok"),
        bcrc_ok = ProtoField.bool("ub.bcrc_ok", "bcrc_ok"),
        error = ProtoField.string("ub.error", "error"),
    }
    for kind, layout in pairs(layouts.headers) do
        fields[kind] = ProtoField.none("ub." .. kind, kind)
        for _, field in ipairs(layout) do
            fields[field] = declare_field(kind, field)
        end
    end
    local all = {}
    for _, field in pairs(fields) do
        table.insert(all, field)
    end
    ub.fields = all
    local group, severity = expert.group, expert.severity
    experts = {
        malformed = ProtoExpert.new("ub.malformed", "Malformed frame", group.MALFORMED, severity.ERROR),
        bad_checksum = ProtoExpert.new("ub.bad_checksum", "Wrong ICRC or BCRC", group.CHECKSUM, severity.ERROR),
        cut = ProtoExpert.new("ub.cut", "The capture holds only the frame's start", group.UNDECODED, severity.NOTE),
    }
    ub.experts = { experts.malformed, experts.bad_checksum, experts.cut }
end

local function show_field(tree, header, field)
    local first = math.floor(field.bit / 8)
    local last = field.width and math.ceil((field.bit + field.width) / 8) or header:len()
    if last > header:len() or last == first then
        return -- A Param_Exchg block has only as many words as it has flits, and a list may be empty.
    end
    local range = header(first, last - first)
    if field.notation == "aligned_address" then
        tree:add(fields[field], range, range:uint64():rshift(64 - field.width):lshift(64 - field.width))
    elseif field.width and field.width <= 32 and field.notation ~= "ip_address" then
        tree:add(fields[field], range, bytes.bits(range:raw(), 0, field.bit % 8, field.width))
    else
        tree:add(fields[field], range)
    end
end

-- The headers whose fields make up the Info column, each with the field that names the packet.
local NAMING_FIELDS = {
    lph = "cfg", lch = "type", rtph = "tp_opcode", utph = "tp_opcode", ctph = "tp_opcode",
    btah = "ta_opcode", btah_compact = "ta_opcode", atah = "ta_opcode", atah_compact = "ta_opcode",
}

local function summary(frame, headers, pinfo)
    local source, destination
    local name, psn = "frame", ""
    for _, header in ipairs(headers) do
        local kind = header.kind
        if kind == "nth16" or kind == "nth24" then
            local format = kind == "nth16" and "0x%04x" or "0x%06x"
            source, destination = format:format(frame:get(kind, "scna")), format:format(frame:get(kind, "dcna"))
        elseif kind == "rtph" then
            psn = " psn=" .. frame:get(kind, "psn")
        end
        name = NAMING_FIELDS[kind] and select(2, frame:get(kind, NAMING_FIELDS[kind])) or name
    end
    if source and pinfo.src_port == 0 then -- No lower layer has addresses for these columns.
        pinfo.cols.src, pinfo.cols.dst = source, destination
    elseif source then
        name = source .. " → " .. destination .. " " .. name
    end
    return name .. psn
end

local function error_text(frame)
    if frame.fault == "LENGTH_MISMATCH" then
        local field = frame.offsets.lch and "CLENGTH" or "PLENGTH"
        return ("the frame has %d bytes, but %s says %d"):format(#frame.data, field, frame.stated_length)
    end
    return frame.fault ~= "ENCRYPTED" and layouts.faults[frame.fault] or nil
end

-- Shows what follows the headers, and returns what is wrong with the frame, if anything.
local function show_rest(frame, tvb, skipped, tree)
    tree:add(fields.payload_length, frame.remaining):set_generated()
    if frame.remaining > 0 then
        tree:add(fields.payload, tvb(frame.position - skipped, frame.remaining))
    end
    local verdict, is_intact
    if frame.has_icrc then
        tree:add_le(fields.icrc, tvb(tvb:len() - 4))
        verdict, is_intact = fields.icrc_ok, checksums.icrc_ok(frame)
    elseif frame.offsets.bcrc then
        verdict, is_intact = fields.bcrc_ok, checksums.bcrc_ok(frame.data)
    end
    local item = verdict and tree:add(verdict, tvb(tvb:len() - 4), is_intact):set_generated()
    if is_intact == false then
        item:add_proto_expert_info(experts.bad_checksum)
    end
    local text = error_text(frame)
    if text then
        tree:add(fields.error, text):set_generated():add_proto_expert_info(experts.malformed, text)
    end
    return text and "malformed" or is_intact == false and "wrong checksum"
end

-- The first `skipped` bytes of the parsed frame lie before the tvb.
local function show_parsed(frame, tvb, skipped, pinfo, root)
    local tree = root:add(protocol, tvb())
    tree:add(fields.length, #frame.data - skipped):set_generated()
    local shown = {}
    for _, header in ipairs(frame.headers) do
        local at = header.at - skipped
        if at >= 0 and at + header.length <= tvb:len() then
            local range = tvb(at, header.length)
            local subtree = tree:add(fields[header.kind], range)
            for _, field in ipairs(layouts.headers[header.kind]) do
                show_field(subtree, range, field)
            end
            table.insert(shown, header)
        end
    end
    local text = summary(frame, shown, pinfo)
    if tvb:len() < tvb:reported_len() then
        tree:add_proto_expert_info(experts.cut)
    else
        local problem = show_rest(frame, tvb, skipped, tree)
        text = problem and text .. " [" .. problem .. "]" or text
    end
    tree:append_text(", " .. text)
    frames.add_info(pinfo, text)
end

-- Each call of a dissector gets a new pinfo, so this tells a packet's first entry from its others.
local last_pinfo

function frames.add_info(pinfo, text)
    pinfo.cols.info:append(last_pinfo == pinfo and "; " .. text or text)
    last_pinfo = pinfo
end

-- Zeros stand in for bytes that were not captured. No header that lies in them is shown.
local function contents(tvb)
    local captured = tvb:len() > 0 and tvb:raw() or ""
    return captured .. ("\0"):rep(math.min(tvb:reported_len(), 0x10000) - #captured)
end

function frames.show(tvb, pinfo, tree)
    local frame = parser.frame(contents(tvb))
    show_parsed(frame, tvb, 0, pinfo, tree)
    local ip = frame.offsets.ipv4 or frame.offsets.ipv6
    if ip and ip < tvb:len() and not frame.fault and not frame.has_icrc then
        -- The host's own traffic. Wireshark has shown any fault in it by the time this returns.
        pcall(Dissector.call, Dissector.get("ip"), tvb(ip):tvb(), pinfo, tree)
    end
end

function frames.show_uboe(tvb, pinfo, tree, ip_kind, ip_header, udp_header)
    local outer = ip_header .. udp_header
    show_parsed(parser.uboe(outer .. contents(tvb), ip_kind, #ip_header), tvb, #outer, pinfo, tree)
end

-- The frames in a raw port's datagram. There is one, unless it was captured ahead of UDP
-- segmentation offload: then all have one length, but for a shorter last one.
function frames.split(tvb)
    local data, parts = contents(tvb), {}
    local size = #data >= 4 and bytes.frame_length(data, 0)
    if not size or size >= #data then
        return { tvb }
    end
    for at = 0, tvb:len() - 1, size do
        local length = math.min(size, #data - at)
        if at + 4 <= tvb:len() and bytes.frame_length(data, at) ~= length or length < 4 then
            return { tvb }
        end
        table.insert(parts, (at + length <= tvb:len() and tvb(at, length) or tvb(at)):tvb())
    end
    return parts
end

-- Whether a datagram starts with a well-formed frame.
function frames.recognise(tvb)
    return tvb:len() >= 4 and not parser.frame(contents(frames.split(tvb)[1])).fault
end

return frames
