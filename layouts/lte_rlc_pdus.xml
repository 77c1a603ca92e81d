<?xml version="1.0" encoding="UTF-8"?>
<layouts>
  <table name="lte_rlc_pdus" since="0.3"
         description="A PDU of an LTE radio bearer in acknowledged mode.">
    <column name="direction" description="downlink or uplink."/>
    <column name="sfn" possible="0..1023" description="The system frame in which it was sent."/>
    <column name="subframe" possible="0..9" description="The subframe of that frame."/>
    <column name="radio_bearer"
            description="The modem's own index of the bearer; above 32 it is for signalling."/>
    <column name="bytes" unit="bytes" description="Its size, with its header."/>
    <column name="control" description="1 for a status report, and 0 for data."/>
    <column name="sn" description="The sequence number of a data PDU."/>
    <column name="nacks" worse="higher"
            description="How many PDUs of the opposite direction a status report lists as
            missing."/>
    <column name="retransmission"
            description="1 if the data was sent before, as estimated from the sequence numbers."/>
    <column name="duplicate" description="1 if the data had also been received before."/>
    <column name="subscription"/>
  </table>

  <!-- The version that counts is the subpacket's. -->
  <layout table="lte_rlc_pdus" code="0xB082 0xB092">
    <header name="code"/>
    <header name="subscription"/>
    <switch field="code">
      <case value="0xB082">
        <set name="direction" text="downlink"/><set name="own_id" number="0x41"/>
        <set name="high_at" number="10"/><set name="pdus_at" number="14"/>
      </case>
      <case value="0xB092">
        <set name="direction" text="uplink"/><set name="own_id" number="0x46"/>
        <set name="high_at" number="8"/><set name="pdus_at" number="18"/>
      </case>
    </switch>
    <field name="version" type="u8"/>
    <switch field="version"><case value="1"/></switch>
    <field name="subpackets" type="u8"/>
    <repeat count="subpackets" at="4">
      <field name="id" type="u8"/>
      <field name="version" type="u8"/>
      <field name="size" type="u16"/>
      <block length="size" less="4">
        <switch field="id">
          <case equals="own_id">
            <switch field="version"><case value="3 4"/></switch>
            <field name="radio_bearer" type="u8" at="0"/>
            <field name="sn_bits" type="u8" at="2"/>
            <switch field="sn_bits"><case value="10"/></switch>
            <!-- The PDUs from low up to high await repair or acknowledgement. If one of them is in
                 the bearer's next subpacket, it is a retransmission. NB-IoT writes junk here. -->
            <field name="low" type="u16" at="6"/>
            <field name="high" type="u16" at="high_at"/>
            <set name="awaited"
                 formula="(1024 > low and 1024 > high) * (high + 1024 - low) % 1024"/>
            <previous name="low_before" of="low" per="radio_bearer" first="0"/>
            <previous name="awaited_before" of="awaited" per="radio_bearer" first="0"/>
            <field name="pdus" type="u16" at="pdus_at"/>
            <repeat count="pdus">
              <row>
                <bits type="u16">
                  <field name="subframe" width="4"/><field name="sfn" width="12"/>
                </bits>
                <field name="bytes" type="u16"/>
                <field name="logged_bytes" type="u16"/>
                <field name="status" type="u8"/>
                <!-- The PDU's first bytes, as on the air: 3GPP TS 36.322, section 6.2.1. -->
                <block length="logged_bytes">
                  <field name="is_data" type="packed" width="1"/>
                  <switch field="is_data">
                    <case value="1">
                      <bits type="u16" at="0" byte-order="big">
                        <field name="sn" width="10"/><skip width="4"/>
                        <field name="is_segment" width="1"/>
                      </bits>
                      <set name="control" number="0"/>
                      <set name="duplicate" formula="status = 3"/>
                      <set name="retransmission" formula="is_segment or duplicate or
                           awaited_before > (sn + 65536 - low_before) % 1024"/>
                    </case>
                    <case value="0">
                      <set name="control" number="1"/>
                      <set name="duplicate" number="0"/>
                      <set name="retransmission" number="0"/>
                      <skip width="13"/>
                      <field name="more" type="packed" width="1"/>
                      <repeat while="more" rounds="nacks">
                        <skip width="10"/>
                        <field name="more" type="packed" width="1"/>
                        <field name="has_offsets" type="packed" width="1"/>
                        <repeat count="has_offsets"><skip width="30"/></repeat>
                      </repeat>
                    </case>
                  </switch>
                </block>
              </row>
            </repeat>
          </case>
          <default/>
        </switch>
      </block>
    </repeat>
    <skip/>
  </layout>
</layouts>
