<?xml version="1.0" encoding="UTF-8"?>
<layouts>
  <table name="nr_serving_cell" description="The 5G cell that the modem has camped on.">
    <column name="version" description="The version of the packet, as major.minor."/>
    <column name="pci" possible="0..1007" description="The physical cell id." headline="true"/>
    <column name="downlink_arfcn" possible="0..3279165"
            description="The downlink channel." headline="true"/>
    <column name="uplink_arfcn" possible="0..3279165" description="The uplink channel."/>
    <column name="downlink_bandwidth_mhz" possible="3..2000" unit="MHz"
            description="The downlink width."/>
    <column name="uplink_bandwidth_mhz" possible="3..2000" unit="MHz"
            description="The uplink width."/>
    <column name="cell_id" possible="0..0xFFFFFFFFF"
            description="The cell's identity in its network." headline="true"/>
    <column name="tac" possible="0..0xFFFFFF" description="The tracking area code."/>
    <column name="band" possible="1..1024" description="The frequency band." headline="true"/>
    <column name="mcc" possible="0..999" description="The mobile country code."/>
    <column name="mnc_digits" possible="2 3" description="How many digits the network code has."/>
    <column name="mnc" possible="0..999"
            description="The mobile network code, without leading zeros."/>
    <column name="access" description="The access that the cell allows, as the modem codes it."/>
    <column name="plmn" description="The network, as MCC-MNC." headline="true"/>
    <column name="global_id" description="The cell's global identity, from version 3.0."/>
    <column name="subscription"/>
  </table>

  <layout table="nr_serving_cell" code="0xB823">
    <header name="subscription"/>
    <field name="minor" type="u16"/>
    <field name="major" type="u16"/>
    <set name="version" text="{major}.{minor}"/>
    <field name="both" type="u32" at="0"/>
    <switch field="both">
      <case value="0x00000004">
        <field name="pci" type="u16"/>
      </case>
      <case value="0x00030000">
        <field name="pci" type="u16"/>
        <field name="global_id" type="u64"/>
      </case>
      <case value="0x00030002 0x00030003">
        <field name="pci" type="u16" at="7"/>
        <field name="global_id" type="u64"/>
      </case>
    </switch>
    <field name="downlink_arfcn" type="u32"/>
    <field name="uplink_arfcn" type="u32"/>
    <field name="downlink_bandwidth_mhz" type="u16"/>
    <field name="uplink_bandwidth_mhz" type="u16"/>
    <field name="cell_id" type="u64"/>
    <field name="mcc" type="u16"/>
    <field name="mnc_digits" type="u8"/>
    <field name="mnc" type="u16"/>
    <field name="access" type="u8"/>
    <field name="tac" type="u32"/>
    <field name="band" type="u16"/>
    <switch field="mnc_digits">
      <case value="2 3"><set name="plmn" text="{mcc:3}-{mnc:mnc_digits}"/></case>
      <default/>
    </switch>
    <skip/>
  </layout>
</layouts>
