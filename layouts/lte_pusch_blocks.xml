<?xml version="1.0" encoding="UTF-8"?>
<layouts>
  <table name="lte_pusch_blocks" since="0.3" kind="samples"
         description="One transmission on the LTE uplink, new or repeated.">
    <column name="sfn" possible="0..1023" description="The system frame in which it was sent."/>
    <column name="subframe" possible="0..9" description="The subframe of that frame."/>
    <column name="carrier" description="0 on the primary carrier, and more on secondary ones."/>
    <column name="bytes" unit="bytes"
            description="Its size without CRC; 0 if only a channel report was sent."/>
    <column name="resource_blocks" possible="0..110"
            description="How many resource blocks it was sent on."/>
    <column name="bits_per_symbol" possible="2 4 6 8" description="The order of its modulation."/>
    <column name="tx_power_dbm" possible="-60..63" unit="dBm" role="counter" worse="higher"
            plot-group="Uplink power"
            description="The power that was called for. A phone can give about 23 dBm at most."/>
    <column name="retransmission" description="1 if it repeats an earlier transmission."/>
    <column name="subscription"/>
  </table>

  <encoding name="power" type="i32" width="7"/>

  <layout table="lte_pusch_blocks" code="0xB139">
    <header name="subscription"/>
    <field name="version" type="u8"/>
    <switch field="version">
      <case value="23 24"><set name="record_size" number="48"/></case>
      <case value="26"><set name="record_size" number="52"/></case>
      <case value="43"><set name="record_size" number="64"/></case>
      <case value="102 122"><set name="record_size" number="68"/></case>
      <case value="124"><set name="record_size" number="84"/></case>
      <case value="144 145 161 162"><set name="record_size" number="100"/></case>
    </switch>
    <field name="records" type="u16" shift="9" width="5"/>
    <repeat count="records" at="8" stride="record_size">
      <row>
        <field name="time" type="u16"/>
        <set name="sfn" formula="time / 10"/>
        <set name="subframe" formula="time % 10"/>
        <switch field="version">
          <case value="23 24 26 43">
            <field name="resource_blocks" type="u32" at="8" shift="25" width="7"/>
            <field name="bytes" type="u16" at="12"/>
          </case>
          <default>
            <field name="carrier" type="u32" at="0" shift="16" width="2"/>
            <field name="bytes" type="u16" at="8"/>
            <switch field="version">
              <case value="122">
                <field name="resource_blocks" type="u32" at="4" shift="14" width="7"/>
              </case>
              <default>
                <field name="resource_blocks" type="u32" at="4" shift="15" width="7"/>
              </default>
            </switch>
          </default>
        </switch>
        <switch field="version">
          <case value="23 24 26">
            <field name="modulation" type="u32" at="16" shift="26" width="2"/>
            <field name="repeats" type="u32" at="20" shift="9" width="5"/>
            <field name="tx_power_dbm" encoding="power" at="24"/>
          </case>
          <case value="43">
            <field name="modulation" type="u32" at="20" shift="15" width="2"/>
            <field name="repeats" type="u32" at="20" shift="26" width="3"/>
            <field name="tx_power_dbm" encoding="power" at="24"/>
          </case>
          <case value="102 122 124">
            <field name="repeats" type="u32" at="0" shift="23" width="5"/>
            <field name="modulation" type="u32" at="20" width="2"/>
            <field name="tx_power_dbm" encoding="power" at="24"/>
          </case>
          <case value="144 145">
            <field name="repeats" type="u32" at="0" shift="23" width="5"/>
            <field name="modulation" type="u32" at="36" shift="2" width="3"/>
            <field name="tx_power_dbm" encoding="power" at="40"/>
          </case>
          <case value="161 162">
            <field name="repeats" type="u32" at="0" shift="23" width="5"/>
            <field name="modulation" type="u32" at="36" shift="2" width="3"/>
            <field name="tx_power_dbm" encoding="power" at="44" shift="18"/>
          </case>
        </switch>
        <set name="bits_per_symbol" formula="2 * modulation"/>
        <set name="retransmission" formula="repeats > 0"/>
      </row>
    </repeat>
    <skip/>
  </layout>
</layouts>
