-- Shows the datagrams of ubswitch's link protocol (docs/link-protocol.md) as the fields ublink.NAME.

local frames = require("ub_frames")
local Stream = require("ub_streams")

local links = {}

local VERSION, HELLO, DATA, STATUS, CLOSE, PROBE = 1, 1, 2, 3, 4, 5
local TYPE_NAMES = { "hello", "data", "status", "close", "probe" }
local MIN_LENGTHS = { 232, 25, 88, 16, 20 }
local SEALED, SEAL_BYTES, LANES = 0x80, 24, 16

local protocol, fields, experts

function links.declare(ublink)
    protocol, fields, experts = ublink, {}, {}
    local all_fields, all_experts = {}, {}
    local function field(field_type, name, ...)
        fields[name] = ProtoField[field_type]("ublink." .. name, name, ...)
        table.insert(all_fields, fields[name])
    end
    local function note(name, text, group, severity)
        experts[name] = ProtoExpert.new("ublink." .. name, text, expert.group[group], expert.severity[severity])
        table.insert(all_experts, experts[name])
    end
    field("uint8", "version")
    field("bool", "sealed", 8, nil, SEALED)
    field("uint8", "type", base.DEC, TYPE_NAMES, SEALED - 1)
    field("uint16", "length")
    field("uint32", "session", base.HEX)
    field("uint64", "sender_id", base.HEX)
    field("uint64", "echoed_id", base.HEX)
    field("uint32", "flags", base.HEX)
    field("bool", "poll", 32, nil, 1)
    field("bool", "draining", 32, nil, 2)
    field("bool", "clear", 32, nil, 4)
    field("uint8", "lane")
    field("uint24", "credit_limit")
    for name in ("stamp ack sequence newest_stamp arrived max_datagram socket_buffer retry_buffer probed_size"):gmatch("%S+") do
        field("uint32", name)
    end
    for lane = 0, LANES - 1 do
        field("uint24", "credit_limit_vl" .. lane)
    end
    for name in ("segment encrypted seal"):gmatch("%S+") do
        field("bytes", name)
    end
    note("malformed", "Malformed datagram", "MALFORMED", "ERROR")
    note("cut", "The capture holds only the datagram's start", "UNDECODED", "NOTE")
    note("repeat", "This segment was captured before", "SEQUENCE", "NOTE")
    note("early", "This segment overtook an earlier one; its frames are shown once that arrives", "SEQUENCE", "NOTE")
    note("gap", "The capture lacks an earlier segment, and so some frames", "SEQUENCE", "WARN")
    ublink.fields, ublink.experts = all_fields, all_experts
end

-- By direction; and, since Wireshark comes back to packets in any order, by packet and offset.
local streams, findings = {}, {}

function links.forget()
    streams, findings = {}, {}
end

local function stream_of(datagram, first_sequence)
    local stream, session = streams[datagram.direction], datagram.range(4, 4):uint()
    if not stream or stream.session ~= session then
        stream = Stream.new(session, first_sequence)
        streams[datagram.direction] = stream
    end
    return stream
end

-- Adds those of a list of {name, offset, length} that were captured.
local function add(datagram, list)
    for _, entry in ipairs(list) do
        if entry[2] + entry[3] <= datagram.range:len() then
            datagram.tree:add(fields[entry[1]], datagram.range(entry[2], entry[3]))
        end
    end
end

-- Each of these shows one type of datagram, and returns the frames in it as tvbs.
local bodies = {}

bodies[HELLO] = function(datagram)
    add(datagram, {
        { "sender_id", 4, 8 }, { "echoed_id", 12, 8 },
        { "max_datagram", 20, 4 }, { "socket_buffer", 24, 4 }, { "retry_buffer", 28, 4 },
    })
    return datagram.is_whole and { datagram.range(32, 100):tvb(), datagram.range(132, 100):tvb() }
end

bodies[DATA] = function(datagram)
    add(datagram, { { "sequence", 16, 4 }, { "lane", 20, 1 }, { "credit_limit", 21, 3 } })
    if not datagram.is_whole then
        return
    end
    local sequence, segment = datagram.range(16, 4):uint(), datagram.range(24)
    datagram.tree:add(fields.segment, segment)
    datagram.summary = datagram.summary .. " " .. sequence
    local found = findings[datagram.place] or stream_of(datagram, sequence):add(sequence, segment:raw())
    findings[datagram.place] = found
    for finding, name in pairs({ is_repeat = "repeat", is_early = "early", follows_gap = "gap", has_bad_length = "malformed" }) do
        if found[finding] then
            datagram.tree:add_proto_expert_info(experts[name])
            datagram.summary = datagram.summary .. " [" .. name .. "]"
        end
    end
    local tvbs = {}
    for index, frame in ipairs(found) do
        tvbs[index] = frame.data and ByteArray.new(frame.data, true):tvb("UB frame") or segment(frame.at, frame.length):tvb()
    end
    return tvbs
end

bodies[STATUS] = function(datagram)
    add(datagram, {
        { "newest_stamp", 16, 4 },
        { "flags", 20, 4 }, { "poll", 20, 4 }, { "draining", 20, 4 }, { "clear", 20, 4 },
    })
    for lane = 0, LANES - 1 do
        add(datagram, { { "credit_limit_vl" .. lane, 25 + 4 * lane, 3 } })
    end
    local range = datagram.range
    for at = MIN_LENGTHS[STATUS], range:len() - 1 do
        for place = 0, 7 do
            if range(at, 1):bitfield(7 - place) == 1 then
                local distance = (at - MIN_LENGTHS[STATUS]) * 8 + place
                datagram.tree:add(fields.arrived, range(at, 1), (range(12, 4):uint() + distance) % 0x100000000)
            end
        end
    end
end

bodies[CLOSE] = function() end

bodies[PROBE] = function(datagram)
    add(datagram, { { "probed_size", 16, 4 } })
    if datagram.is_whole and datagram.is_new then
        stream_of(datagram, 0) -- Probes come before all data.
    end
end

-- The type and length of the datagram that starts at `at`, if it is one of version 1.
local function read_start(tvb, at)
    if at + 4 > tvb:len() then
        return
    end
    local type_byte, length = tvb(at + 1, 1):uint(), tvb(at + 2, 2):uint()
    local datagram_type, is_sealed = type_byte % SEALED, type_byte >= SEALED
    local least = MIN_LENGTHS[datagram_type]
    if tvb(at, 1):uint() == VERSION and least and length >= least + (is_sealed and SEAL_BYTES or 0)
        and at + length <= tvb:reported_len() then
        return datagram_type, length, is_sealed
    end
end

local function show_body(datagram, datagram_type, length, is_sealed)
    if datagram_type ~= HELLO then
        add(datagram, { { "session", 4, 4 } })
    end
    if is_sealed then
        datagram.summary = datagram.summary .. " [sealed]"
        if datagram_type ~= HELLO then
            return add(datagram, { { "encrypted", 8, length - 8 - SEAL_BYTES }, { "seal", length - SEAL_BYTES, SEAL_BYTES } })
        end
        add(datagram, { { "seal", length - SEAL_BYTES, SEAL_BYTES } })
    elseif datagram_type ~= HELLO then
        add(datagram, { { "stamp", 8, 4 }, { "ack", 12, 4 } })
        local answered = streams[datagram.reverse]
        if answered and datagram.is_new and datagram.range:len() >= 16 and datagram_type ~= PROBE then
            answered.acked = datagram.range(12, 4):uint()
        end
    end
    return bodies[datagram_type](datagram)
end

-- A packet captured ahead of UDP segmentation offload, or behind receive offload, has several datagrams.
function links.show(tvb, pinfo, root)
    local source, destination = tostring(pinfo.src) .. " " .. pinfo.src_port, tostring(pinfo.dst) .. " " .. pinfo.dst_port
    local at = 0
    while at < tvb:len() do
        local datagram_type, length, is_sealed = read_start(tvb, at)
        local range = tvb(at, math.min(length or math.huge, tvb:len() - at))
        local datagram = {
            range = range,
            tree = root:add(protocol, range),
            is_whole = range:len() == length,
            is_new = not pinfo.visited,
            place = pinfo.number .. " " .. source .. " " .. at,
            direction = source .. " " .. destination,
            reverse = destination .. " " .. source,
            summary = TYPE_NAMES[datagram_type] or "datagram",
        }
        add(datagram, { { "version", 0, 1 }, { "sealed", 1, 1 }, { "type", 1, 1 }, { "length", 2, 2 } })
        local carried = length and show_body(datagram, datagram_type, length, is_sealed)
        if not datagram.is_whole then
            local is_cut = length or range:len() < 4 and tvb:len() < tvb:reported_len()
            datagram.tree:add_proto_expert_info(is_cut and experts.cut or experts.malformed)
        end
        datagram.tree:append_text(", " .. datagram.summary)
        frames.add_info(pinfo, datagram.summary)
        for _, frame in ipairs(carried or {}) do
            frames.show(frame, pinfo, root)
        end
        at = at + range:len()
    end
end

function links.recognise(tvb)
    local _, length = read_start(tvb, 0)
    return length and (length == tvb:reported_len() or length + 4 > tvb:len() and tvb:len() < tvb:reported_len() or read_start(tvb, length))
end

return links
