<?xml version="1.0" encoding="UTF-8"?>
<layouts>
  <table name="channel_quality" since="0.3" kind="samples"
         description="A report to the LTE cell of what rate the phone could receive.">
    <column name="code"/>
    <column name="sfn" possible="0..1023" description="The system frame in which it was sent."/>
    <column name="subframe" possible="0..9" description="The subframe of that frame."/>
    <column name="carrier" role="lane"
            description="0 on the primary carrier, and more on secondary ones."/>
    <column name="cqi" role="counter" worse="lower" plot-group="Channel quality"
            description="The quality over the whole band, from 0 (out of range) to 15."/>
    <column name="rank" description="How many spatial layers the phone could receive."/>
    <column name="subscription"/>
  </table>

  <encoding name="nibble" type="u32" width="4"/>

  <!-- A report that the network asked for. -->
  <layout table="channel_quality" code="0xB14E">
    <header name="code"/>
    <header name="subscription"/>
    <field name="version" type="u8"/>
    <switch field="version">
      <case value="23 42">
        <field name="further_layers" type="u32" at="1" shift="17" width="1"/>
        <field name="cqi" encoding="nibble" at="4" shift="5"/>
        <field name="carrier" encoding="nibble" at="32" shift="24"/>
      </case>
      <case value="101 102">
        <field name="further_layers" type="u32" at="1" shift="18" width="2"/>
        <field name="cqi" encoding="nibble" at="4" shift="5"/>
        <field name="carrier" encoding="nibble" at="32" shift="24"/>
      </case>
      <case value="142 164">
        <field name="carrier" encoding="nibble" at="1" shift="14"/>
        <field name="further_layers" type="u32" at="1" shift="28" width="2"/>
        <field name="cqi" encoding="nibble" at="5" shift="7"/>
      </case>
    </switch>
    <bits type="u16" at="1"><field name="subframe" width="4"/><field name="sfn" width="10"/></bits>
    <set name="rank" formula="further_layers + 1"/>
    <skip/>
  </layout>

  <!-- A periodic report. Its type says which value it has, and the other field then holds 0. -->
  <layout table="channel_quality" code="0xB14D">
    <header name="code"/>
    <header name="subscription"/>
    <field name="version" type="u8"/>
    <switch field="version">
      <case value="24 43">
        <field name="type" encoding="nibble" at="1" shift="17"/>
        <field name="further_layers" type="u32" at="4" shift="7" width="1"/>
        <field name="quality" encoding="nibble" at="4" shift="10"/>
        <field name="carrier" encoding="nibble" at="4" shift="22"/>
      </case>
      <case value="101 102 103">
        <field name="type" encoding="nibble" at="1" shift="17"/>
        <field name="quality" encoding="nibble" at="4" shift="10"/>
        <field name="carrier" encoding="nibble" at="4" shift="22"/>
        <field name="further_layers" type="u16" at="8" shift="10" width="2"/>
      </case>
      <case value="142">
        <field name="carrier" encoding="nibble" at="1" shift="14"/>
        <field name="type" encoding="nibble" at="1" shift="26"/>
        <field name="quality" encoding="nibble" at="4" shift="19"/>
        <field name="further_layers" type="u32" at="8" shift="16" width="2"/>
      </case>
      <case value="162 164">
        <field name="carrier" encoding="nibble" at="1" shift="14"/>
        <field name="type" encoding="nibble" at="1" shift="26"/>
        <field name="quality" encoding="nibble" at="4" shift="20"/>
        <field name="further_layers" type="u32" at="8" shift="24" width="2"/>
      </case>
    </switch>
    <bits type="u16" at="1"><field name="subframe" width="4"/><field name="sfn" width="10"/></bits>
    <switch field="type">
      <case value="2 4"><row><set name="cqi" formula="quality"/></row></case>
      <case value="3"><row><set name="rank" formula="further_layers + 1"/></row></case>
      <default/>
    </switch>
    <skip/>
  </layout>
</layouts>
