-- UnifiedBus for Wireshark. This file registers the protocols; those beside it only define
-- functions and tables, since Wireshark also runs each of them alone. See docs/wireshark.md.

local frames = require("ub_frames")
local links = require("ub_links")

local UBOE_PORT = 4792

local ub = Proto("ub", "UnifiedBus")
local uboe = Proto("uboe", "UnifiedBus over Ethernet")
local ublink = Proto("ublink", "ubswitch link")

frames.declare(ub)
links.declare(ublink)

local function start_columns(pinfo, protocol)
    pinfo.cols.protocol = protocol
    pinfo.cols.info:clear()
end

function ub.dissector(tvb, pinfo, tree)
    start_columns(pinfo, "UB")
    -- Only a UDP packet can hold several frames.
    local is_udp = pinfo.src_port ~= 0
    for _, frame in ipairs(is_udp and frames.split(tvb) or { tvb }) do
        frames.show(frame, pinfo, tree)
    end
    return tvb:len()
end

local outer_headers = { ipv4 = Field.new("ip"), ipv6 = Field.new("ipv6"), udp = Field.new("udp") }

local function innermost(kind)
    local found = { outer_headers[kind]() }
    return found[#found]
end

function uboe.dissector(tvb, pinfo, tree)
    local ipv4, ipv6, udp = innermost("ipv4"), innermost("ipv6"), innermost("udp")
    if pinfo.dst_port ~= UBOE_PORT or not (udp and (ipv4 or ipv6)) then
        return 0
    end
    start_columns(pinfo, "UBoE")
    local is_ipv4 = ipv4 and not (ipv6 and ipv6.offset > ipv4.offset)
    local ip = is_ipv4 and ipv4 or ipv6
    frames.show_uboe(tvb, pinfo, tree, is_ipv4 and "ipv4" or "ipv6", ip.range:raw(), udp.range:raw())
    return tvb:len()
end

function ublink.dissector(tvb, pinfo, tree)
    start_columns(pinfo, "UB link")
    links.show(tvb, pinfo, tree)
    return tvb:len()
end

ublink.init = links.forget

-- Ports have no fixed numbers. Once one datagram is recognised, the rest of its conversation is
-- dissected too, however malformed.
local function find_on_udp(protocol, is_recognised)
    DissectorTable.get("udp.port"):add_for_decode_as(protocol)
    protocol:register_heuristic("udp", function(tvb, pinfo, tree)
        if not is_recognised(tvb) then
            return false
        end
        pinfo.conversation = protocol
        protocol.dissector:call(tvb, pinfo, tree)
        return true
    end)
end

find_on_udp(ub, frames.recognise)
find_on_udp(ublink, links.recognise)
DissectorTable.get("udp.port"):add(UBOE_PORT, uboe)
DissectorTable.get("wtap_encap"):add((wtap_encaps or wtap).USER0, ub)
