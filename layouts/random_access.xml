<?xml version="1.0" encoding="UTF-8"?>
<!-- In both packets, the version that counts is the subpacket's. -->
<layouts>
  <table name="random_access" description="An attempt to get access to an LTE cell.">
    <column name="attempts" worse="higher" description="The number of this attempt, from 1."/>
    <column name="result" role="label" headline="true" description="How it ended."/>
    <column name="contention_based" possible="0 1"
            description="1 if other modems could use the same preamble."/>
    <column name="has_message_1" description="1 if the preamble is logged."/>
    <column name="has_message_2" description="1 if the cell's answer is logged."/>
    <column name="has_message_3" description="1 if the modem's reply to that is logged."/>
    <column name="preamble" possible="0..63" description="The index of the preamble."/>
    <column name="preamble_power_dbm" possible="-160..60" unit="dBm"
            description="The preamble's power, as logged."/>
    <column name="backoff_ms" unit="ms" description="The backoff that the cell asked for."/>
    <column name="temporary_c_rnti" title="temporary C-RNTI" possible="1..65523"
            description="The identity that the cell gave the modem."/>
    <column name="timing_advance" possible="0..1536"
            description="The timing advance, in steps of about 78 m."/>
    <column name="subscription"/>
  </table>

  <table name="random_access_triggers" description="The start of random access to an LTE cell.">
    <column name="reason" role="label" headline="true" description="Why the modem needs access."/>
    <column name="subscription"/>
  </table>

  <layout table="random_access" code="0xB062">
    <header name="subscription"/>
    <field name="version" type="u8"/>
    <switch field="version"><case value="1"/></switch>
    <field name="subpackets" type="u8"/>
    <repeat count="subpackets" at="4">
      <field name="id" type="u8"/>
      <field name="version" type="u8"/>
      <field name="size" type="u16"/>
      <block length="size" less="4">
        <switch field="id">
          <case value="6">
            <switch field="version">
              <case value="2">
                <set name="first" number="0"/><set name="answer" number="8"/>
              </case>
              <case value="4">
                <set name="first" number="0"/><set name="answer" number="9"/>
              </case>
              <case value="3 49">
                <set name="first" number="2"/><set name="answer" number="10"/>
              </case>
              <case value="50">
                <set name="first" number="2"/><set name="answer" number="13"/>
              </case>
            </switch>
            <row>
              <field name="attempts" type="u8" at="first"/>
              <field name="result" type="u8">
                <enum value="0" name="success"/>
                <enum value="1" name="failed_at_message_2"/>
                <enum value="4" name="aborted"/>
              </field>
              <field name="contention_based" type="u8"/>
              <bits type="u8">
                <field name="has_message_1" width="1"/>
                <field name="has_message_2" width="1"/>
                <field name="has_message_3" width="1"/>
              </bits>
              <field name="preamble" type="u8"/>
              <skip length="1"/>
              <field name="preamble_power_dbm" type="i16"/>
              <switch field="has_message_2">
                <case value="1">
                  <field name="backoff_ms" type="u16" at="answer"/>
                  <!-- The flag is also set if no answer came, and these two then hold junk. -->
                  <switch field="result">
                    <case value="1"/>
                    <default>
                      <skip length="1"/>
                      <field name="temporary_c_rnti" type="u16"/>
                      <field name="timing_advance" type="u16"/>
                    </default>
                  </switch>
                </case>
                <default/>
              </switch>
            </row>
          </case>
          <default/>
        </switch>
      </block>
    </repeat>
    <skip/>
  </layout>

  <layout table="random_access_triggers" code="0xB061">
    <header name="subscription"/>
    <field name="version" type="u8"/>
    <switch field="version"><case value="1"/></switch>
    <field name="subpackets" type="u8"/>
    <repeat count="subpackets" at="4">
      <field name="id" type="u8"/>
      <field name="version" type="u8"/>
      <field name="size" type="u16"/>
      <block length="size" less="4">
        <switch field="id">
          <case value="5">
            <switch field="version">
              <case value="1 3"/>
              <case value="2"><skip length="2"/></case>
            </switch>
            <row>
              <field name="reason" type="u8">
                <enum value="0" name="connection"/>
                <enum value="1" name="link_failure"/>
                <enum value="2" name="uplink_data"/>
                <enum value="3" name="downlink_data"/>
                <enum value="4" name="handover"/>
              </field>
            </row>
          </case>
          <default/>
        </switch>
      </block>
    </repeat>
    <skip/>
  </layout>
</layouts>
