<?xml version="1.0" encoding="UTF-8"?>
<layouts>
  <table name="lte_serving_cell" description="The LTE cell that the modem has camped on.">
    <column name="version" description="The version of the packet."/>
    <column name="pci" possible="0..503" description="The physical cell id." headline="true"/>
    <column name="downlink_earfcn" possible="0..262143"
            description="The downlink channel." headline="true"/>
    <column name="uplink_earfcn" possible="0..262143" description="The uplink channel."/>
    <column name="downlink_bandwidth" possible="6 15 25 50 75 100"
            description="The downlink width in resource blocks."/>
    <column name="uplink_bandwidth" possible="6 15 25 50 75 100"
            description="The uplink width in resource blocks."/>
    <column name="cell_id" possible="0..0xFFFFFFF"
            description="The cell's identity in its network." headline="true"/>
    <column name="tac" description="The tracking area code."/>
    <column name="band" possible="1..256" description="The frequency band." headline="true"/>
    <column name="mcc" possible="0..999" description="The mobile country code."/>
    <column name="mnc_digits" possible="2 3" description="How many digits the network code has."/>
    <column name="mnc" possible="0..999"
            description="The mobile network code, without leading zeros."/>
    <column name="access" description="The access that the cell allows, as the modem codes it."/>
    <column name="plmn" description="The network, as MCC-MNC." headline="true"/>
    <column name="subscription"/>
  </table>

  <layout table="lte_serving_cell" code="0xB0C2">
    <header name="subscription"/>
    <field name="version" type="u8"/>
    <switch field="version">
      <case value="2">
        <field name="pci" type="u16"/>
        <field name="downlink_earfcn" type="u16"/>
        <field name="uplink_earfcn" type="u16"/>
      </case>
      <case value="3">
        <field name="pci" type="u16"/>
        <field name="downlink_earfcn" type="u32"/>
        <field name="uplink_earfcn" type="u32"/>
      </case>
    </switch>
    <field name="downlink_bandwidth" type="u8"/>
    <field name="uplink_bandwidth" type="u8"/>
    <field name="cell_id" type="u32"/>
    <field name="tac" type="u16"/>
    <field name="band" type="u32"/>
    <field name="mcc" type="u16"/>
    <field name="mnc_digits" type="u8"/>
    <field name="mnc" type="u16"/>
    <field name="access" type="u8"/>
    <switch field="mnc_digits">
      <case value="2 3"><set name="plmn" text="{mcc:3}-{mnc:mnc_digits}"/></case>
      <default/>
    </switch>
    <skip/>
  </layout>
</layouts>
