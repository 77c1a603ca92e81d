<?xml version="1.0" encoding="UTF-8"?>
<layouts>
  <table name="lte_pdsch_blocks"
         description="A downlink transport block, as the LTE physical layer received it.">
    <column name="sfn" possible="0..1023" description="The system frame in which it came."/>
    <column name="subframe" possible="0..9" description="The subframe of that frame."/>
    <column name="layers" possible="1..8" description="How many spatial layers were in use."/>
    <column name="carrier" description="0 on the primary carrier, and more on secondary ones."/>
    <column name="harq" description="The HARQ process."/>
    <column name="redundancy_version" description="The redundancy version, 0 to 3."/>
    <column name="new_data" description="The new data indicator, which toggles."/>
    <column name="crc_passed" description="1 if the block was received whole."/>
    <column name="rnti_type" description="Whom it is for: c is this modem's own data; others are
            sps, p (paging), ra (random access), temporary_c and si (system information)."/>
    <column name="discarded" description="1 if it was dropped as a repeat."/>
    <column name="size_bytes" title="size" unit="bytes"
            description="Its size as logged, with any CRC."/>
    <column name="crc_bytes" unit="bytes"
            description="How much of that size is CRC; empty where that is not known."/>
    <column name="mcs" possible="0..31" description="The modulation and coding scheme."/>
    <column name="resource_blocks" possible="0..110"
            description="How many resource blocks it was sent on."/>
    <column name="bits_per_symbol" possible="2 4 6 8 10"
            description="The order of its modulation."/>
    <column name="subscription"/>
  </table>

  <table name="lte_mac_blocks" description="A transport block, as the LTE MAC layer handled it.">
    <column name="code"/>
    <column name="direction" description="downlink or uplink."/>
    <column name="sfn" possible="0..1023" description="The system frame in which it was sent."/>
    <column name="subframe" possible="0..9" description="The subframe of that frame."/>
    <column name="sim" description="The SIM, as the packet itself numbers it."/>
    <column name="carrier" possible="0..31" description="0 on the primary carrier, and
    more on secondary ones."/>
    <column name="harq" possible="0..15" description="The HARQ process."/>
    <column name="rnti_type" description="Whom it is for: c is this modem's own data; others are
            sps, p (paging), ra (random access), temporary_c and si (system information)."/>
    <column name="size_bytes" title="size" possible="0..65535" unit="bytes"
            description="Its size, with header and padding."/>
    <column name="rlc_pdus" description="How many RLC PDUs it holds."/>
    <column name="padding_bytes" possible="0..65535" unit="bytes"
            description="How much of it is padding."/>
    <column name="header_bytes" unit="bytes" description="How much of it is MAC header."/>
    <column name="subscription"/>
  </table>

  <encoding name="rnti_type" type="u8">
    <enum value="0" name="c"/>
    <enum value="1" name="sps"/>
    <enum value="2" name="p"/>
    <enum value="3" name="ra"/>
    <enum value="4" name="temporary_c"/>
    <enum value="5" name="si"/>
  </encoding>

  <layout table="lte_pdsch_blocks" code="0xB173">
    <header name="subscription"/>
    <field name="version" type="u8"/>
    <switch field="version">
      <case value="5 16">
        <set name="record_size" number="20"/>
        <set name="first_block" number="6"/><set name="block_size" number="6"/>
        <set name="size_at" number="2"/>
      </case>
      <case value="24 32">
        <set name="record_size" number="24"/>
        <set name="first_block" number="6"/><set name="block_size" number="8"/>
        <set name="size_at" number="2"/>
      </case>
      <case value="36 40 48 50">
        <set name="record_size" number="40"/>
        <set name="first_block" number="12"/><set name="block_size" number="12"/>
        <set name="size_at" number="4"/>
      </case>
    </switch>
    <switch field="version">
      <case value="16 24"><set name="crc_bytes" number="3"/></case>
      <case value="48 50"><set name="crc_bytes" number="0"/></case>
      <default/>
    </switch>
    <set name="layers_at" formula="3 - (version = 50)"/>
    <field name="records" type="u8"/>
    <repeat count="records" at="4" stride="record_size">
      <bits type="u16"><field name="subframe" width="4"/><field name="sfn" width="12"/></bits>
      <field name="layers" type="u8" at="layers_at"/>
      <field name="blocks" type="u8"/>
      <field name="carrier" type="u8" width="3"/>
      <repeat count="blocks" at="first_block" stride="block_size">
        <row>
          <bits type="u8" at="0">
            <field name="harq" width="4"/>
            <field name="redundancy_version" width="2"/>
            <field name="new_data" width="1"/>
            <field name="crc_passed" width="1"/>
          </bits>
          <field name="rnti_type" encoding="rnti_type" width="4"/>
          <field name="discarded" type="u8" at="1" shift="5" width="1"/>
          <field name="size_bytes" type="u16" at="size_at"/>
          <field name="mcs" type="u8"/>
          <field name="resource_blocks" type="u8"/>
          <switch field="version">
            <case value="5 16"/>
            <default><field name="bits_per_symbol" type="u8"/></default>
          </switch>
        </row>
      </repeat>
    </repeat>
    <skip/>
  </layout>

  <!-- Where these two have subpackets, the version that counts is the subpacket's. -->
  <layout table="lte_mac_blocks" code="0xB063">
    <header name="code"/>
    <header name="subscription"/>
    <set name="direction" text="downlink"/>
    <field name="version" type="u8"/>
    <switch field="version">
      <case value="1">
        <field name="subpackets" type="u8"/>
        <repeat count="subpackets" at="4">
          <field name="id" type="u8"/>
          <field name="version" type="u8"/>
          <field name="size" type="u16"/>
          <block length="size" less="4">
            <switch field="id">
              <case value="7">
                <switch field="version"><case value="2 4"/></switch>
                <field name="samples" type="u8"/>
                <repeat count="samples">
                  <row>
                    <switch field="version">
                      <case value="2"/>
                      <default>
                        <field name="sim" type="u8"/><field name="carrier" type="u8"/>
                      </default>
                    </switch>
                    <bits type="u16">
                      <field name="subframe" width="4"/><field name="sfn" width="12"/>
                    </bits>
                    <field name="rnti_type" encoding="rnti_type"/>
                    <field name="harq" type="u8"/>
                    <skip length="2"/>
                    <field name="size_bytes" type="u16"/>
                    <field name="rlc_pdus" type="u8"/>
                    <field name="padding_bytes" type="u16"/>
                    <field name="header_bytes" type="u8"/>
                    <skip length="header_bytes"/>
                  </row>
                </repeat>
              </case>
              <default/>
            </switch>
          </block>
        </repeat>
      </case>
      <!-- These have no subpackets. Each block is followed by its SDUs, the pieces that it carried.
           Large SDUs may be laid out otherwise, so the walk stops at a block that cannot
           be one. -->
      <case value="49 50">
        <field name="blocks" type="u16" at="4"/>
        <set name="first_block" formula="8 + 532 * (version = 49)"/>
        <partial>
          <repeat count="blocks" at="first_block">
            <field name="size_bytes" type="u32"/>
            <field name="padding_bytes" type="u32"/>
            <bits type="u16"><field name="sfn" width="10"/><field name="subframe" width="4"/></bits>
            <field name="rnti_type" encoding="rnti_type" type="u32" at="8" shift="15" width="4"/>
            <field name="harq" type="u8" shift="4"/>
            <field name="sdus" type="u8"/>
            <field name="header_bytes" type="u16" width="12"/>
            <set name="is_block" formula="size_bytes > 0 and size_bytes >= padding_bytes
                                          and 9 >= subframe and 5 >= rnti_type"/>
            <switch field="is_block"><case value="1"><row/></case></switch>
            <repeat count="sdus">
              <field name="is_control" type="u8" at="0" width="1"/>
              <field name="groups" type="u8" at="8"/>
              <field name="words" type="u16"/>
              <skip length="1"/>
              <switch field="is_control">
                <case value="1"/>
                <case value="0">
                  <repeat count="words" stride="4"/>
                  <repeat count="groups">
                    <set name="more" number="1"/>
                    <repeat while="more"><field name="more" type="u32" width="1"/></repeat>
                  </repeat>
                </case>
              </switch>
            </repeat>
          </repeat>
        </partial>
      </case>
    </switch>
    <skip/>
  </layout>

  <layout table="lte_mac_blocks" code="0xB064">
    <header name="code"/>
    <header name="subscription"/>
    <set name="direction" text="uplink"/>
    <field name="version" type="u8"/>
    <switch field="version"><case value="1"/></switch>
    <field name="subpackets" type="u8"/>
    <repeat count="subpackets" at="4">
      <field name="id" type="u8"/>
      <field name="version" type="u8"/>
      <field name="size" type="u16"/>
      <block length="size" less="4">
        <switch field="id">
          <case value="8">
            <switch field="version"><case value="1 2 3 5 7 8"/></switch>
            <field name="samples" type="u8"/>
            <repeat count="samples">
              <row>
                <switch field="version">
                  <case value="1"/>
                  <case value="7"><field name="carrier" type="u8"/></case>
                  <default><field name="sim" type="u8"/><field name="carrier" type="u8"/></default>
                </switch>
                <field name="harq" type="u8"/>
                <field name="rnti_type" encoding="rnti_type"/>
                <bits type="u16">
                  <field name="subframe" width="4"/><field name="sfn" width="12"/>
                </bits>
                <field name="size_bytes" type="u16"/>
                <field name="rlc_pdus" type="u8"/>
                <field name="padding_bytes" type="u16"/>
                <skip length="2"/>
                <field name="header_bytes" type="u8"/>
                <skip length="header_bytes"/>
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
