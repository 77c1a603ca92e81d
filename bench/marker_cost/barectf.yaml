%YAML 1.2
--- !<tag:barectf.org,2020/3/config>
# A tracer with the fields of a marker that has packets and cycles.
trace:
  type:
    $include: [stdint.yaml]
    native-byte-order: little-endian
    clock-types:
      ticks:
        $c-type: uint64_t
    data-stream-types:
      default:
        $is-default: true
        $default-clock-type-name: ticks
        event-record-types:
          marker:
            payload-field-type:
              class: structure
              members:
                - event_id: uint32
                - type: uint8
                - clock_khz: uint32
                - value: uint32
                - packets: uint64
                - cycles: uint64
